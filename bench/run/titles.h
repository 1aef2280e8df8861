#pragma once

#include "run/sweep.h"

/* Such as "f32 sum of 1 Mi uniform, rows 32" and "mine TILE=128, block 256". The
 * caller frees them. */
char *rb_input_title(const rb_sweep_input *input);
char *rb_launch_title(const rb_strategy *strategy, rb_launch launch);

/* What profilers call a case, from those two. The caller frees it. */
char *rb_range_title(const char *launch_title, const char *input_title);
