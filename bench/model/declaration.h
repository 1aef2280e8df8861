/* An operation that a plug-in declares. Its reference is a function of the user's, in doubles. */
#pragma once

#include <stdint.h>

/* Each operand is dense: [rows][length], [rows] or [length]. An output for each column is a sum
 * over the rows. */
typedef void rb_declared_formula(int64_t rows, int64_t length, const double *attributes,
                                 double *const *inputs, double *const *outputs);

/* It has no pointers, so a worker can send it. Lists are of words. */
typedef struct rb_declaration {
    char name[64];
    char types[64];                 /* "bf16 f32" */
    char inputs[512], outputs[256]; /* "x:element:case scale:row:f32 loss:row:accumulator" */
    char attributes[64];            /* "eps=1e-05", sorted by name */
    char patterns[128];             /* of the battery, besides the usual ones */
} rb_declaration;
