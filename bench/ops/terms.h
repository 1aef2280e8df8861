/* What the operations that add a term for each element share. */
#pragma once

#include "reference/batch.h"
#include "reference/fold.h"

#define RB_ONE_INPUT .inputs = {{"x", RB_EACH_ELEMENT}}

/* In its place, for an operation that --keys can turn into a reduction by key. */
extern const rb_attribute rb_attributes_by_key[];
#define RB_INPUT_AND_KEYS                                                                          \
    .inputs = {{"x", RB_EACH_ELEMENT}, {"keys", RB_EACH_COLUMN, .holds_keys = true}},              \
    .attributes = rb_attributes_by_key

/* Add each element of the first input, or its product with that of input `other`, exactly. They
 * return about the sum of the terms' magnitudes. */
double rb_add_elements(rb_superaccumulator *sum, const rb_batch *batch);
double rb_add_products(rb_superaccumulator *sum, const rb_batch *batch, int other);
double rb_add_magnitudes(rb_superaccumulator *sum, const rb_batch *batch);
void rb_merge_sums(rb_fold *fold, const rb_fold *later);

/* Above 0, and up to 1. */
static inline double rb_fraction(uint64_t random) {
    return (double)((random >> 40) + 1) * 0x1p-24;
}

static inline double rb_largest_finite(rb_type type) {
    return rb_real_of(type, rb_highest_bits(type));
}

/* The size of a new term. */
typedef struct rb_weight {
    double most;     /* in mean terms of its row */
    double fraction; /* of that, or of whatever else limits it */
} rb_weight;
rb_weight rb_weigh(const rb_change *change);

/* For rb_test_data. */
uint64_t rb_heavy_term(const rb_change *change);
uint64_t rb_marker_term(const rb_problem *background, int terms, bool wins, uint64_t random);

/* A result that always rounds. */
typedef struct rb_real_result {
    long double value, scale;
    long double least_change; /* that losing or repeating one step of a proof makes */
} rb_real_result;

/* Its scale, or in a proof the error that is allowed. */
double rb_scale_of(const rb_problem *problem, rb_real_result result);
void rb_give_real(const rb_fold *fold, rb_real_result result, int field, void *value,
                  double *scales);

extern const char rb_exponentials_overflow[];

/* What every such operation may get wrong with no elements or an infinity, or NULL. */
const char *rb_cause_in_limits(const rb_problem *problem, uint32_t holds, double got);
