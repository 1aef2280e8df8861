/* The values of the battery. Each pattern has a name for `verify --data`. */
#pragma once

#include "verify/formula_patterns.h"
#include "verify/specials.h"

/* The first patterns are the kinds of generated data, in their own order. */
enum {
    RB_PATTERN_PROOF = RB_DATA_COUNT,
    RB_PATTERN_SIGNED_PROOF,
    RB_PATTERN_NEEDLE,      /* see row_data.h */
    RB_PATTERN_BALANCED,    /* the same */
    RB_PATTERN_LAST_BIT,    /* a winner by one bit, or a lone term that needs all of its own */
    RB_PATTERN_LARGE_TOTAL, /* bytes, or a count, whose total outgrows 32 bits */
    RB_PATTERN_SPARSE,      /* its reference costs nothing at any size */
    RB_PATTERN_CHANGING,    /* new data for each call, which shows up stale state */
    RB_FIRST_SPECIAL_PATTERN,
    RB_PATTERNS_FOR_FOLDS = RB_FIRST_SPECIAL_PATTERN + RB_SPECIAL_COUNT,
    RB_PATTERNS_WITHOUT_KEYS = RB_PATTERNS_FOR_FOLDS - RB_SPECIALS_FOR_KEYS,
    RB_PATTERN_COUNT = RB_PATTERNS_FOR_FOLDS + RB_FORMULA_PATTERN_COUNT
};

const char *rb_pattern_name(int pattern);

/* It stands for its kind of value where an input is too large for all of them. */
bool rb_pattern_leads_its_kind(int pattern);

/* Its passes each put one value in every row or column, at new places. */
bool rb_pattern_has_needles(int pattern);

/* How many inputs the pattern makes of the problem: 0 if it has no meaning for it. A pass is the
 * same input whether or not the battery is `quick`. */
int64_t rb_pattern_passes(int pattern, const rb_problem *problem, bool quick);

/* A strategy whose results have the type that is due can do without that pass. */
bool rb_is_only_for_narrow_results(int pattern, const rb_problem *problem, int64_t pass);

/* The result may point at `storage`, whose `data` the caller frees. */
rb_problem rb_apply_pattern(int pattern, const rb_problem *problem, rb_array *storage,
                            int64_t pass);
