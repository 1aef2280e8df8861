/* The inputs that a strategy is given, each with its own type and span, and where they lie in one
 * allocation. */
#pragma once

#include "model/operands.h"

typedef struct rb_placed_input {
    const rb_operand *operand;
    rb_source source;
    int64_t item_bytes; /* of one element, or one key */
    int64_t items;      /* that are read: gaps are left out, and a broadcast element counts once */
    size_t start, end;  /* in bytes, from a boundary of RB_ALIGNMENT */
} rb_placed_input;

typedef struct rb_placed_inputs {
    int32_t count;
    size_t end, required_end; /* of all, and of those that are not optional */
    rb_placed_input items[RB_MOST_INPUTS];
} rb_placed_inputs;

/* Copies of an input share their offset from this, on which a kernel's bits may depend. */
enum { RB_ALIGNMENT = 512 };

static inline size_t rb_aligned(size_t bytes) {
    return (bytes + RB_ALIGNMENT - 1) / RB_ALIGNMENT * RB_ALIGNMENT;
}

rb_placed_inputs rb_place_inputs(const rb_problem *problem);

int64_t rb_bytes_read(const rb_problem *problem);
/* What one call must read and write. A single result is too small to count. */
int64_t rb_traffic_bytes(const rb_problem *problem);

/* Whether its inputs, its results, the right ones and their bounds take no more. It needs no rows
 * to be generated. */
bool rb_may_fit(const rb_problem *problem, int64_t bytes);
