#include "check/reference.h"

#include "support/float_state.h"
#include "support/memory.h"

#include <stdlib.h>

/* A long stretch is cut into the same pieces for any number of threads, because the fold of a
 * user's operator rounds. */
enum { BATCH = 1 << 20, PIECES = 64, LONGEST_UNCUT = 1 << 13 };
/* Columns of a file are read side by side, a tile at a time, so that they share its cache lines. */
enum { TILE_WIDTH = 16, TILE_DEPTH = 64 };
/* The most scans down columns that are under way at once. */
enum { MOST_COLUMNS = 1 << 14 };

typedef struct reference {
    const rb_problem *problem;
    rb_layout layout;
    rb_answers batch;
    void (*deliver)(const rb_answers *answers, void *context);
    void *context;
} reference;

static int64_t least(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static int64_t piece_start(int64_t first, int64_t end, int piece) {
    return first + (end - first) * piece / PIECES;
}

// NOLINTNEXTLINE(misc-no-recursion): each level is 64 times shorter
void rb_fold_stretch(rb_fold *fold, rb_position from, int64_t end, bool may_fork) {
    /* Cutting a user's fold also keeps its floats from stalling. */
    if (end - from.j <= LONGEST_UNCUT || !(may_fork || fold->problem->user)) {
        rb_fold_elements(fold, from, end);
        return;
    }
    rb_fold *pieces = rb_allocate(PIECES, sizeof *pieces);
#pragma omp parallel for schedule(dynamic) if (may_fork)
    for (int piece = 0; piece < PIECES; piece++) {
        rb_reset_thread_floats();
        rb_fold_start(&pieces[piece], fold->problem);
        rb_fold_stretch(&pieces[piece], (rb_position){from.row, piece_start(from.j, end, piece)},
                        piece_start(from.j, end, piece + 1), false);
    }
    for (int piece = 0; piece < PIECES; piece++) {
        rb_fold_merge(fold, &pieces[piece]);
    }
    free(pieces);
}

static void put_answer(const reference *self, const rb_fold *fold, int64_t at) {
    rb_fold_result(fold, self->batch.values + at * self->layout.size,
                   self->batch.scales + at * self->layout.fields);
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

/* Several rows must be of one length. */
static void answer_neighbours(reference *self, int64_t at, int64_t count, bool may_fork) {
    const int64_t row = self->batch.first + at;
    const int64_t length = rb_shape_row_length(&self->problem->shape, row);
    const int64_t depth = count > 1 ? TILE_DEPTH : length;
    rb_fold folds[TILE_WIDTH];
    for (int64_t k = 0; k < count; k++) {
        rb_fold_start(&folds[k], self->problem);
    }
    for (int64_t j = 0; j < length; j += depth) {
        for (int64_t k = 0; k < count; k++) {
            rb_fold_stretch(&folds[k], (rb_position){row + k, j}, least(j + depth, length),
                            may_fork);
        }
    }
    for (int64_t k = 0; k < count; k++) {
        put_answer(self, &folds[k], at + k);
        self->batch.indices[at + k] = folds[k].index;
        if (rb_shape_is_whole(&self->problem->shape)) {
            self->batch.is_count = is_count(&folds[k]);
        }
    }
}

static void answer_rows(reference *self) {
    const rb_problem *problem = self->problem;
    const int64_t count = self->batch.count;
    const bool many = count >= PIECES;
    const bool in_tiles =
        many && problem->file && !problem->user && rb_shape_step(&problem->shape) > 1;
    const int64_t width = in_tiles ? TILE_WIDTH : 1;
#pragma omp parallel if (many && problem->shape.n > LONGEST_UNCUT)
    {
        rb_reset_thread_floats();
#pragma omp for schedule(dynamic, count / width / 1024 + 1)
        for (int64_t at = 0; at < count; at += width) {
            answer_neighbours(self, at, least(width, count - at), !many);
        }
    }
}

/* Answers the next `count` prefixes of one row, at every `step` places of the batch from `at`. */
static void scan_stretch(const reference *self, rb_fold *running, rb_position from, int64_t count,
                         int64_t at, int64_t step) {
    if (from.j == 0) {
        rb_fold_start(running, self->problem);
    }
    for (int64_t k = 0; k < count; k++, from.j++) {
        rb_fold_elements(running, from, from.j + 1);
        put_answer(self, running, at + k * step);
    }
}

/* Folds those of the outputs' elements that are in the last one's row. True if they start it. */
static bool fold_tail(rb_fold *fold, int64_t first, int64_t end) {
    if (first == end) {
        return false;
    }
    const rb_position last = rb_shape_prefix_end(&fold->problem->shape, end - 1);
    const int64_t j = last.j + 1 - least(last.j + 1, end - first);
    rb_fold_stretch(fold, (rb_position){last.row, j}, last.j + 1, false);
    return j == 0;
}

/* For scans whose prefixes follow each other. `before` holds what the batch's first row has ahead
 * of it, and is moved past the batch. */
static void answer_prefixes(const reference *self, rb_fold *before) {
    const rb_geometry *shape = &self->problem->shape;
    const int64_t first = self->batch.first;
    const int64_t end = first + self->batch.count;
    rb_fold *pieces = rb_allocate(PIECES, sizeof *pieces);
    bool restarts[PIECES];
#pragma omp parallel for schedule(dynamic) if (end - first > LONGEST_UNCUT)
    for (int piece = 0; piece < PIECES; piece++) {
        rb_reset_thread_floats();
        rb_fold_start(&pieces[piece], self->problem);
        restarts[piece] = fold_tail(&pieces[piece], piece_start(first, end, piece),
                                    piece_start(first, end, piece + 1));
    }
    for (int piece = 0; piece < PIECES; piece++) {
        const rb_fold own = pieces[piece];
        pieces[piece] = *before;
        if (restarts[piece]) {
            rb_fold_start(before, self->problem);
        }
        rb_fold_merge(before, &own);
    }
#pragma omp parallel for schedule(dynamic) if (end - first > LONGEST_UNCUT)
    for (int piece = 0; piece < PIECES; piece++) {
        rb_reset_thread_floats();
        const int64_t piece_end = piece_start(first, end, piece + 1);
        int64_t output = piece_start(first, end, piece);
        for (rb_position from = rb_shape_prefix_end(shape, output); output < piece_end;
             from = (rb_position){from.row + 1, 0}) {
            const int64_t count =
                least(rb_shape_row_length(shape, from.row) - from.j, piece_end - output);
            scan_stretch(self, &pieces[piece], from, count, output - first, 1);
            output += count;
        }
    }
    free(pieces);
}

/* A rectangle of the matrix of outputs that rb_shape_scan_columns() describes. */
typedef struct rectangle {
    int64_t top, depth, left, width;
} rectangle;

/* `before` holds what the column's scan has above the rectangle, and is moved past it. */
static void answer_column(const reference *self, rectangle part, int64_t column, rb_fold *before) {
    const rb_geometry *shape = &self->problem->shape;
    const int64_t columns = rb_shape_scan_columns(shape);
    for (int64_t down = 0, count; down < part.depth; down += count) {
        const int64_t line = part.top + down;
        const rb_position from = {line / shape->length * columns + part.left + column,
                                  line % shape->length};
        count = least(shape->length - from.j, part.depth - down);
        const int64_t at = down * part.width + column;
        if (!self->problem->user || from.j == 0) {
            scan_stretch(self, before, from, count, at, part.width);
            continue;
        }
        /* A user's floats would stall if they only ever took one element at a time. */
        rb_fold other = *before;
        scan_stretch(self, &other, from, count, at, part.width);
        rb_fold_start(&other, self->problem);
        rb_fold_elements(&other, from, from.j + count);
        rb_fold_merge(before, &other);
    }
}

static void deliver_rectangle(const reference *self, rectangle part, int64_t columns) {
    const int64_t lines_at_once = part.width == columns ? part.depth : 1;
    for (int64_t down = 0; down < part.depth; down += lines_at_once) {
        const int64_t at = down * part.width;
        const rb_answers answers = {.first = (part.top + down) * columns + part.left,
                                    .count = lines_at_once * part.width,
                                    .values = self->batch.values + at * self->layout.size,
                                    .indices = self->batch.indices + at,
                                    .scales = self->batch.scales + at * self->layout.fields};
        self->deliver(&answers, self->context);
    }
}

static void answer_columns(const reference *self, int64_t columns) {
    const int64_t lines = self->problem->shape.n / columns;
    rb_fold *folds = rb_allocate((size_t)least(columns, MOST_COLUMNS), sizeof *folds);
    for (rectangle part = {0}; part.left < columns; part.left += part.width) {
        part.width = least(columns - part.left, MOST_COLUMNS);
        for (part.top = 0; part.top < lines; part.top += part.depth) {
            part.depth = least(lines - part.top, least(BATCH / part.width, LONGEST_UNCUT));
#pragma omp parallel for if (part.depth * part.width > LONGEST_UNCUT)
            for (int64_t column = 0; column < part.width; column++) {
                rb_reset_thread_floats();
                answer_column(self, part, column, &folds[column]);
            }
            deliver_rectangle(self, part, columns);
        }
    }
    free(folds);
}

static void answer_in_order(reference *self) {
    const int64_t outputs = rb_shape_outputs(&self->problem->shape);
    rb_fold before;
    rb_fold_start(&before, self->problem);
    for (rb_answers *batch = &self->batch; batch->first < outputs; batch->first += BATCH) {
        batch->count = least(outputs - batch->first, BATCH);
        if (self->problem->shape.scans) {
            answer_prefixes(self, &before);
        } else {
            answer_rows(self);
        }
        self->deliver(batch, self->context);
    }
}

void rb_reference(const rb_problem *problem,
                  void (*deliver)(const rb_answers *answers, void *context), void *context) {
    const rb_layout layout = rb_output_layout(problem);
    const size_t room = (size_t)least(rb_shape_outputs(&problem->shape), BATCH);
    reference self = {problem,
                      layout,
                      {.values = rb_allocate(room, (size_t)layout.size),
                       .indices = rb_allocate(room, sizeof(int64_t)),
                       .scales = rb_allocate(room * (size_t)layout.fields, sizeof(double))},
                      deliver,
                      context};
    if (problem->shape.scans && rb_shape_scan_columns(&problem->shape) > 1) {
        answer_columns(&self, rb_shape_scan_columns(&problem->shape));
    } else {
        answer_in_order(&self);
    }
    free(self.batch.values);
    free(self.batch.indices);
    free(self.batch.scales);
}
