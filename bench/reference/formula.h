/* Works out a formula on whole rows, a block of them at a time. */
#pragma once

#include "model/operands.h"

/* No right answer is due, as where PyTorch and others differ for good reasons. */
#define RB_ANY_VALUE (-1.0)

/* A right value, and how far from it a result may be. */
typedef struct rb_bounded {
    double value;
    double scale;  /* errors count in the accumulator's roundings of this; or RB_ANY_VALUE */
    double narrow; /* the size of the terms that a kernel may round to a narrow input's type */
} rb_bounded;

/* A sum with what its additions have rounded away, so that it has twice a double's digits. */
typedef struct rb_long_sum {
    double sum, lost;
} rb_long_sum;

static inline void rb_add_to(rb_long_sum *total, double term) {
    const double sum = total->sum + term;
    const double taken = sum - total->sum;
    total->lost += (total->sum - (sum - taken)) + (term - taken);
    total->sum = sum;
}

static inline double rb_sum_of(rb_long_sum total) {
    return isfinite(total.sum) ? total.sum + total.lost : total.sum;
}

enum { RB_MOST_ATTRIBUTES = 4 };

/* Rows of one length, one after the other. An operand has a value for each row if it spans rows,
 * and otherwise one for each element. So have parameters and summed outputs of any span. */
typedef struct rb_block {
    const rb_problem *problem;
    double attributes[RB_MOST_ATTRIBUTES]; /* in the operation's order */
    int64_t rows, length;
    int64_t first;                  /* how many rows the walk took before these */
    int64_t *row_numbers;           /* in the problem */
    int64_t *read, *written;        /* where each element lies in the inputs, and in the outputs */
    double *inputs[RB_MOST_INPUTS]; /* NULL for those that are optional */
    rb_bounded *outputs[RB_MOST_OUTPUTS];
} rb_block;

static inline bool rb_is_held_by_row(const rb_operand *operand) {
    return operand->span == RB_EACH_ROW && operand->role != RB_PARAMETER && !operand->is_summed;
}

typedef struct rb_walk {
    const rb_problem *problem;
    const int64_t *rows; /* NULL for all */
    int64_t count;
    void (*adjust)(const rb_block *block, void *context); /* optional: changes the inputs */
    void (*visit)(const rb_block *block, void *context);
    void *context;
} rb_walk;

void rb_walk_rows(const rb_walk *walk);

/* The host memory that a walk over all rows takes, with room for its answers. */
double rb_walk_bytes(const rb_problem *problem);

/* One value of a summed output. It starts zeroed. */
typedef struct rb_total {
    rb_long_sum value;
    double scale, narrow_squares;
} rb_total;

/* `totals` has all the values of that output. */
void rb_add_terms(rb_total *totals, const rb_block *block, int output);

/* The sum of two parts. */
rb_bounded rb_bounded_total(const rb_total *total, const rb_total *more);
