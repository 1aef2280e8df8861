/* One round of a sweep, inside a worker process. */
#pragma once

#include "sweep/sweep.h"

/* What the worker sends after each step of a case. Its place is the case's number, a size_t. */
typedef struct rb_case_news {
    size_t number;
    rb_outcome outcome;
    bool has_timings;
    rb_timing timings[RB_MODE_COUNT];
} rb_case_news;

/* Measures the cases that are due, and proves those that are not yet proved. */
void rb_work_round(rb_sweep *sweep);
