#pragma once

#include "run/worker_state.h"

/* Runs the input's cases that await it on each pass of proof data. */
void rb_prove_input(rb_worker *self, const rb_sweep_input *input, const rb_problem *problem);
