/* A comparison for people and for programs, worst first. */
#pragma once

#include "analyze/gate/compare.h"

#include <stdio.h>

typedef void rb_comparison_writer(FILE *stream, const rb_comparison *comparison);

rb_comparison_writer rb_write_comparison_text, rb_write_comparison_markdown,
    rb_write_comparison_json, rb_write_comparison_junit;

/* "PASS", "FAIL" or "UNDECIDED". */
const char *rb_outcome_name(const rb_comparison *comparison);

/* "3 slower, 5 same". */
const char *rb_verdict_counts_text(const rb_comparison *comparison);

/* What happened to the case, or what would settle it; "" if the ratio says it all. */
const char *rb_explain_verdict(const rb_compared_case *item);
