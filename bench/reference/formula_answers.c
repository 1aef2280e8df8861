#include "reference/formula_answers.h"

#include "support/memory.h"

#include <stdlib.h>

enum { WORTH_THREADS = 1 << 12 };
/* No long chain rounds in a proof, so an error past this many tolerances is one of logic. */
enum { TOLERANCES_IN_A_PROOF = 2 };

/* Statistics that are saved for a backward pass must keep the accumulator's precision. */
bool rb_has_slacks(const rb_problem *problem, int output) {
    return rb_may_come_back_narrow(problem) && !problem->operation->outputs[output].is_optional;
}

rb_answers rb_room_for_answers(const rb_problem *problem, int output, int64_t count) {
    const size_t room = (size_t)count;
    return (rb_answers){
        .set = output,
        .count = count,
        .values = rb_allocate(room, rb_type_size(rb_type_of_output(problem, output))),
        .scales = rb_allocate(room, sizeof(double)),
        .slacks = rb_has_slacks(problem, output) ? rb_allocate(room, sizeof(float)) : NULL};
}

void rb_free_answers(const rb_answers *answers) {
    free(answers->values);
    free(answers->indices);
    free(answers->scales);
    free(answers->slacks);
}

static inline void put(rb_type type, const rb_problem *problem, const rb_bounded *right,
                       const int64_t *places, int64_t count, const rb_answers *into) {
    const double tolerance = RB_TOLERATED_ROUNDINGS * rb_rounding_of(problem);
    const double unit = problem->is_proof ? TOLERANCES_IN_A_PROOF * tolerance : 1;
    /* Fast code flushes what is not normal. */
    const double flushed = rb_least_normal(rb_accumulator_type(problem)) / rb_rounding_of(problem);
    const double narrow_roundings = ldexp(RB_OWN_ROUNDINGS, -rb_precision(problem->recipe.type));
    const double least_narrow = rb_least_normal(problem->recipe.type);
    for (int64_t i = 0; i < count; i++) {
        const int64_t at = places[i] - into->first;
        const rb_bounded one = right[i];
        const double scale = isfinite(one.value) && one.scale >= 0 ? one.scale + flushed : 0;
        rb_store_bits(type, into->values, at, rb_nearest_bits(type, one.value));
        into->scales[at] = one.scale < 0 ? RB_ANY_VALUE : scale * unit;
        if (into->slacks) {
            const double size = fabs(one.value) + one.narrow + least_narrow;
            into->slacks[at] = scale > 0 ? (float)(narrow_roundings * size + tolerance * scale) : 0;
        }
    }
}

__attribute__((flatten)) static void put_some(const rb_problem *problem, const rb_bounded *right,
                                              const int64_t *places, int64_t count,
                                              const rb_answers *into) {
    RB_WITH_CONSTANT_TYPE(rb_type_of_output(problem, into->set), put, problem, right, places, count,
                          into);
}

void rb_put_answers(const rb_problem *problem, const rb_bounded *right, const int64_t *places,
                    int64_t count, const rb_answers *into) {
#pragma omp parallel for if (count > WORTH_THREADS)
    for (int64_t first = 0; first < count; first += WORTH_THREADS) {
        put_some(problem, right + first, places + first, rb_least(WORTH_THREADS, count - first),
                 into);
    }
}

typedef struct answering {
    void (*deliver)(const rb_answers *answers, void *context);
    void *context;
    int outputs;
    rb_answers answers[RB_MOST_OUTPUTS];
    int64_t room[RB_MOST_OUTPUTS];
    rb_total *totals[RB_MOST_OUTPUTS];
} answering;

/* Otherwise its answers are held until the end. */
static bool goes_block_by_block(const rb_problem *problem, int output) {
    const rb_operand *operand = &problem->operation->outputs[output];
    return rb_is_held_by_row(operand) ||
           (operand->span == RB_EACH_ELEMENT && rb_shape_is_contiguous(&problem->shape));
}

static void take_block(const rb_block *block, void *context) {
    answering *self = context;
    const rb_problem *problem = block->problem;
    for (int k = 0; k < self->outputs; k++) {
        const bool by_row = rb_is_held_by_row(&problem->operation->outputs[k]);
        const int64_t count = by_row ? block->rows : block->rows * block->length;
        const int64_t *places = by_row ? block->row_numbers : block->written;
        rb_answers *answers = &self->answers[k];
        if (self->totals[k]) {
            rb_add_terms(self->totals[k], block, k);
        } else if (goes_block_by_block(problem, k)) {
            if (count > self->room[k]) {
                rb_free_answers(answers);
                *answers = rb_room_for_answers(problem, k, self->room[k] = count);
            }
            answers->first = places[0];
            answers->count = count;
            rb_put_answers(problem, block->outputs[k], places, count, answers);
            self->deliver(answers, self->context);
        } else {
            rb_put_answers(problem, block->outputs[k], places, count, answers);
        }
    }
}

void rb_formula_answers(const rb_problem *problem,
                        void (*deliver)(const rb_answers *answers, void *context), void *context) {
    answering self = {deliver, context, rb_output_set_count(problem)};
    for (int k = 0; k < self.outputs; k++) {
        const int64_t count = rb_output_count(problem, k);
        if (!goes_block_by_block(problem, k)) {
            self.answers[k] = rb_room_for_answers(problem, k, count);
        }
        if (problem->operation->outputs[k].is_summed) {
            self.totals[k] = rb_allocate((size_t)count, sizeof(rb_total));
        }
    }
    rb_walk_rows(&(rb_walk){problem, .visit = take_block, .context = &self});
    for (int k = 0; k < self.outputs; k++) {
        for (int64_t at = 0; self.totals[k] && at < self.answers[k].count; at++) {
            const rb_bounded total = rb_bounded_total(&self.totals[k][at], &(rb_total){0});
            put_some(problem, &total, &at, 1, &self.answers[k]);
        }
        if (!goes_block_by_block(problem, k) && self.answers[k].count > 0) {
            deliver(&self.answers[k], context);
        }
        rb_free_answers(&self.answers[k]);
        free(self.totals[k]);
    }
}
