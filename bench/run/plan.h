/* From the request to the cases of a run. */
#pragma once

#include "run/sweep.h"

/* Fills in the inputs and cases. Exits if the request makes no case at all, or none for a
 * plug-in. */
void rb_plan_sweep(rb_sweep *sweep);

/* Gets the instances of every shard's inputs, so that no shard compiles while another measures. */
void rb_compile_for_sweep(const rb_sweep *sweep);
