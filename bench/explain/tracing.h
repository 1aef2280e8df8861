#pragma once

#include "explain/subject.h"
#include "run/sweep.h"

/* Gives each subject its launches, or the reason that it has none. The sweep has one input. */
void rb_trace_subjects(const rb_sweep *sweep, const rb_subjects *subjects);
