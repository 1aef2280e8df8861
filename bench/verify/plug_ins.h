/* The battery that `run` puts plug-ins through. A kernel's times say nothing of the values and the
 * shapes that a run leaves out. */
#pragma once

#include "cases/request.h"

#include <stdio.h>

/* The quick battery, for the run's types, operators and launch shapes. A pass is remembered by the
 * plug-in's build. Sets `battery` in the registry's entries, and is false if any failed. */
bool rb_plug_ins_pass_battery(const rb_request *request, FILE *report);
