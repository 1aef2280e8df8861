/* Elements for the reference, some at a time, so that its loops are short and have no branches on
 * the type. */
#pragma once

#include "model/problem.h"

enum { RB_BATCH = 256 };

typedef struct rb_batch_memory {
    uint64_t bits[RB_BATCH]; /* integers are extended to 64 */
    double reals[RB_BATCH];  /* as rb_real_of() gives them */
} rb_batch_memory;

typedef struct rb_batch {
    rb_type type;
    int count;
    int64_t times; /* that the element repeats; 1 unless there is only one */
    const uint64_t *bits[RB_MOST_PARTS];
    const double *reals[RB_MOST_PARTS];
} rb_batch;

static inline void rb_widen_for_batch(rb_type type, uint64_t *bits, double *real) {
    *real = rb_real_of(type, *bits);
    *bits = rb_is_float(type) ? *bits : rb_extended(type, *bits);
}

/* Where some elements lie in the input. */
typedef struct rb_places {
    int count;
    int64_t at[RB_BATCH];
} rb_places;

void rb_load_batch(const rb_source *source, const rb_places *places, rb_batch_memory *to);
