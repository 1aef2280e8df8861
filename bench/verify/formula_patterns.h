/* The patterns that only formulas get. They are numbered from 0, and patterns.h says what each
 * function means. */
#pragma once

#include "model/problem.h"

typedef enum rb_formula_pattern {
    RB_NEEDLE_IN_X,   /* of a backward pass, whose other needles are in its gradient */
    RB_COLUMN_NEEDLE, /* one term of each value of a summed output */
    RB_NAN_IN_DY,     /* of a backward pass, whose other special values are in x */
    RB_MASKED_BLOCKS, /* each row starts or ends with a stretch of -inf */
    RB_LARGE_VALUES,  /* about 10^4, of both signs */
    RB_MINUS_LARGE,   /* close together, near -10^4 */
    RB_SMALL_VALUES,  /* with squares near the usual `eps` */
    RB_CONSTANT_ROWS, /* of a value whose sums round */
    RB_NEAR_OFFSET,   /* a mean as far beyond the spread as a narrow type can hold */
    RB_FORMULA_PATTERN_COUNT
} rb_formula_pattern;

extern const char *const rb_formula_pattern_names[RB_FORMULA_PATTERN_COUNT];

/* Of one with needles, all that there could be. */
int64_t rb_formula_pattern_passes(rb_formula_pattern pattern, const rb_problem *problem);
rb_problem rb_formula_pattern_problem(rb_formula_pattern pattern, const rb_problem *plain,
                                      rb_array *storage, int64_t pass);
