/* One round of a sweep, inside a worker process. */
#pragma once

#include "run/worker_state.h"

/* Measures the cases that are due, and proves those that are not yet proved. */
void rb_work_round(rb_sweep *sweep);
