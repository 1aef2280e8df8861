/* From a sweep's cases to rows. */
#pragma once

#include "sweep/sweep.h"

#include <stdio.h>

/* A case has rows once it has failed or been skipped, or has been both timed and proved. */
bool rb_case_is_reportable(const rb_sweep_case *one);

/* The median over the rounds; NaN for a case with no time to report. */
double rb_case_time_us(const rb_sweep_case *one, rb_mode mode);

/* Writes the reportable cases, each row starting as a copy of `provenance`. Returns how many. */
size_t rb_write_results(FILE *stream, const rb_sweep *sweep, const rb_row *provenance);
