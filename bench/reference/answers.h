/* A batch of right answers. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct rb_answers {
    int set; /* of outputs: see model/operands.h */
    int64_t first, count;
    char *values;     /* in the set's layout */
    int64_t *indices; /* within each row */
    double *scales;   /* one for each field: see rb_fold_result(). Unset where nothing rounds */
    float *slacks;    /* for a formula on a narrow type: see rb_is_excused() */
    /* A single sum of whole numbers, which any balanced order of addition gets exactly. */
    bool is_count;
} rb_answers;
