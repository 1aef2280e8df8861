/* A comparison for people and for programs, worst first. */
#pragma once

#include "analyze/gate/compare.h"

#include <stdio.h>

/* With `all`, the formats for people also list the cases that are the same. */
typedef void rb_comparison_writer(FILE *stream, const rb_comparison *comparison, bool all);

rb_comparison_writer rb_write_comparison_text, rb_write_comparison_markdown,
    rb_write_comparison_json, rb_write_comparison_junit;

/* "PASS", "FAIL" or "UNDECIDED". */
const char *rb_outcome_name(const rb_comparison *comparison);

/* "The baseline" and "The new run". */
extern const char *const rb_side_names[2];

/* What happened to the case, or what would settle it; "" if the ratio says it all. The caller
 * frees it. */
char *rb_explain_verdict(const rb_compared_case *item);
