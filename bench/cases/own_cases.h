/* A gate on the user's strategies: their own types, operators and shapes, without built-in rivals.
 */
#pragma once

#include "cases/request.h"

/* Replaces the options that the command line left to the suite. Does nothing without a plug-in
 * strategy, or with a user's operator, which only built-in strategies can run. */
void rb_fit_axes_to_plug_ins(rb_request *request);
