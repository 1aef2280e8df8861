/* What the answers for sizes and for tensors both say of a recommended strategy. */
#pragma once

#include "report/figures/choice.h"

/* Of tables, or of one table's lines. */
enum { RB_MOST_LISTED = 500 };
#define RB_REST_IS_LEFT_OUT "<p class=\"aside\"><code>reducebench best</code> has the rest.</p>\n"

/* Consecutive ranges with one pick, as one range. */
rb_best_range rb_joined_ranges(const rb_best_range *ranges, size_t count);

/* Finishes a table's row with the pick, its speed-up and its share of the ceiling. The ranges
 * follow each other with one pick, and so differ only in its rivals. The speed-up is over `next`,
 * or without that over the baseline. */
void rb_write_pick(FILE *body, const rb_best_range *ranges, size_t count, const rb_row *next);

typedef struct rb_reals {
    double *items;
    size_t count;
} rb_reals;

/* The pick's speed against the fastest other strategy on its input. */
void rb_add_lead(rb_reals *leads, const rb_input *input, const rb_row *pick);

/* As a sentence, if there are any. Frees them. */
void rb_write_leads(FILE *body, rb_reals leads);
