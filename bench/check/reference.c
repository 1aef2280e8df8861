#include "check/reference.h"

#include "support/float_state.h"
#include "support/memory.h"

#include <stdlib.h>

/* A long stretch is cut into the same pieces for any number of threads, because the fold of a
 * user's operator rounds. */
enum { BATCH = 1 << 20, PIECES = 64, LONGEST_UNCUT = 1 << 13 };

static int64_t piece_start(int64_t first, int64_t end, int piece) {
    return first + (end - first) * piece / PIECES;
}

/* The caller frees the result. */
// NOLINTNEXTLINE(misc-no-recursion): each level is 64 times shorter
static rb_fold *fold_pieces(const rb_problem *problem, int64_t first, int64_t end, bool may_fork) {
    rb_fold *pieces = rb_allocate(PIECES, sizeof *pieces);
#pragma omp parallel for schedule(dynamic) if (may_fork && end - first > LONGEST_UNCUT)
    for (int piece = 0; piece < PIECES; piece++) {
        rb_reset_thread_floats();
        rb_fold_start(&pieces[piece], problem);
        rb_fold_stretch(&pieces[piece], piece_start(first, end, piece),
                        piece_start(first, end, piece + 1), false);
    }
    return pieces;
}

// NOLINTNEXTLINE(misc-no-recursion)
void rb_fold_stretch(rb_fold *fold, int64_t first, int64_t end, bool may_fork) {
    /* Cutting a user's fold also keeps its floats from stalling. */
    if (end - first <= LONGEST_UNCUT || !(may_fork || fold->problem->user)) {
        rb_fold_elements(fold, first, end);
        return;
    }
    rb_fold *pieces = fold_pieces(fold->problem, first, end, may_fork);
    for (int piece = 0; piece < PIECES; piece++) {
        rb_fold_merge(fold, &pieces[piece]);
    }
    free(pieces);
}

static void put_answer(const rb_fold *fold, const rb_layout *layout, rb_answers *batch,
                       int64_t output) {
    const int64_t at = output - batch->first;
    rb_fold_result(fold, batch->values + at * layout->size, batch->scales + at * layout->fields);
}

/* Up to twice the range of exact whole numbers, only the last addition of a balanced tree can
 * round, and it doesn't when the total is representable. */
static bool is_count(const rb_fold *fold) {
    const rb_problem *problem = fold->problem;
    if (problem->user || !rb_may_round(problem) || fold->has_fraction) {
        return false;
    }
    const rb_type type = rb_result_type(problem->recipe.type, problem->op);
    const double total = rb_real_of(type, rb_exact_round(&fold->exact, type));
    return total == fold->scales[0] && total <= ldexp(2, rb_precision(type));
}

static void answer_rows(const rb_problem *problem, const rb_layout *layout, rb_answers *batch) {
    const bool many = batch->count >= PIECES;
#pragma omp parallel if (many && problem->n > LONGEST_UNCUT)
    {
        rb_reset_thread_floats();
#pragma omp for schedule(dynamic, batch->count / 1024 + 1)
        for (int64_t at = 0; at < batch->count; at++) {
            const int64_t start = rb_row_start(problem, batch->first + at);
            rb_fold fold;
            rb_fold_start(&fold, problem);
            rb_fold_stretch(&fold, start, rb_row_start(problem, batch->first + at + 1), !many);
            put_answer(&fold, layout, batch, batch->first + at);
            batch->indices[at] = fold.index < 0 ? -1 : fold.index - start;
            if (problem->shape == RB_WHOLE) {
                batch->is_count = is_count(&fold);
            }
        }
    }
}

/* `before` holds the elements ahead of the batch, and is moved past it. */
static void answer_prefixes(rb_fold *before, const rb_layout *layout, rb_answers *batch) {
    const int64_t first = batch->first;
    const int64_t end = first + batch->count;
    rb_fold *pieces = fold_pieces(before->problem, first, end, true);
    for (int piece = 0; piece < PIECES; piece++) {
        const rb_fold own = pieces[piece];
        pieces[piece] = *before;
        rb_fold_merge(before, &own);
    }
#pragma omp parallel for schedule(dynamic) if (batch->count > LONGEST_UNCUT)
    for (int piece = 0; piece < PIECES; piece++) {
        rb_reset_thread_floats();
        const int64_t piece_end = piece_start(first, end, piece + 1);
        for (int64_t i = piece_start(first, end, piece); i < piece_end; i++) {
            rb_fold_elements(&pieces[piece], i, i + 1);
            put_answer(&pieces[piece], layout, batch, i);
        }
    }
    free(pieces);
}

void rb_reference(const rb_problem *problem,
                  void (*deliver)(const rb_answers *answers, void *context), void *context) {
    const rb_layout layout = rb_output_layout(problem);
    const int64_t outputs = rb_output_count(problem);
    const size_t room = (size_t)(outputs < BATCH ? outputs : BATCH);
    rb_answers batch = {.values = rb_allocate(room, (size_t)layout.size),
                        .indices = rb_allocate(room, sizeof(int64_t)),
                        .scales = rb_allocate(room * (size_t)layout.fields, sizeof(double))};
    rb_fold before;
    rb_fold_start(&before, problem);
    for (; batch.first < outputs; batch.first += BATCH) {
        batch.count = outputs - batch.first < BATCH ? outputs - batch.first : BATCH;
        if (problem->shape == RB_SCAN) {
            answer_prefixes(&before, &layout, &batch);
        } else {
            answer_rows(problem, &layout, &batch);
        }
        deliver(&batch, context);
    }
    free(batch.values);
    free(batch.indices);
    free(batch.scales);
}
