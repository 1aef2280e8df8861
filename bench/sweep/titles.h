#pragma once

#include "sweep/sweep.h"

/* Such as "f32 sum of 1 Mi uniform, rows 32", "f32 max of 64x3 ones, axes 0" and "onepass, block
 * 256". The caller frees them. */
char *rb_input_title(const rb_sweep_input *input);
char *rb_launch_title(const rb_strategy *strategy, rb_launch launch);
