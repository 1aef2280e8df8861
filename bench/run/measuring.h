#pragma once

#include "run/worker_state.h"

/* Checks, times and audits the input's cases that are due, in shuffled order. */
void rb_measure_input(rb_worker *self, const rb_sweep_input *input, const rb_problem *problem);
