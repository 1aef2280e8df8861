/* The attributes of a reduction by key, and `histogram`, which counts the keys alone. */
#include "ops/table.h"
#include "ops/terms.h"

#define BINS {"bins", .most = RB_MOST_BINS, .is_of_keys = true}
const rb_attribute rb_attributes_by_key[] = {
    BINS, {"key", "i32", "i32 i64", .is_of_keys = true}, {0}};
static const rb_attribute of_histogram[] = {BINS, {0}};

static void take_nothing(rb_fold *fold, const rb_batch *batch) {
    (void)fold;
    (void)batch;
}

static void give_count(const rb_fold *fold, void *value, double *scale) {
    *scale = 0;
    rb_store_bits(RB_I64, value, 0, (uint64_t)fold->count);
}

static const rb_reference_steps reference = {take_nothing, rb_merge_sums, give_count};

/* There are no values to choose, so every input is a proof as it is. */
static int64_t no_passes(const rb_problem *problem) {
    (void)problem;
    return 0;
}

static const rb_test_data data = {no_passes};

const rb_operation rb_operation_histogram = {
    "histogram",
    RB_COUNT,
    .types = RB_EVERY_INTEGER & ~RB_BIT(RB_BOOL),
    .is_claimed_by_name = true,
    .inputs = {{"keys", RB_EACH_COLUMN, .holds_keys = true}},
    .outputs = {{"count"}},
    .attributes = of_histogram,
    .reference = &reference,
    .data = &data};
