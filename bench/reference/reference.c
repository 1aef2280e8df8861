#include "reference/reference.h"

#include "reference/formula_answers.h"
#include "reference/own_reference.h"
#include "support/float_state.h"
#include "support/memory.h"

#include <stdlib.h>

/* A long stretch is cut into the same pieces for any number of threads, because the fold of a
 * user's operator rounds. */
enum { BATCH = 1 << 20, PIECES = 64, LONGEST_UNCUT = 1 << 13 };
/* Columns of a file are read side by side, a tile at a time, so that they share its cache lines. */
enum { TILE_WIDTH = 16, TILE_DEPTH = 64 };
/* The most scans down columns that are under way at once. */
enum { MOST_COLUMNS = 1 << 13, TRANSPOSED_LINES = 8 };

typedef struct reference {
    const rb_problem *problem;
    rb_layout layout;
    rb_answers batch;
    void (*deliver)(const rb_answers *answers, void *context);
    void *context;
} reference;

/* Places in a batch. */
typedef struct row_list {
    int64_t *items;
    size_t count;
} row_list;

static int64_t piece_start(int64_t first, int64_t end, int piece) {
    return first + (end - first) * piece / PIECES;
}

// NOLINTNEXTLINE(misc-no-recursion): each level is 64 times shorter
void rb_fold_stretch(rb_fold *fold, rb_position from, int64_t end, bool may_fork) {
    /* Cutting a user's fold also keeps its floats from stalling. */
    if (end - from.j <= LONGEST_UNCUT || !(may_fork || !fold->steps->take)) {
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

static void hand_over(const reference *self, const rb_answers *answers) {
    if (self->problem->operation->user && self->problem->operation->user->has_reference) {
        rb_apply_own_reference(self->problem, answers);
    }
    self->deliver(answers, self->context);
}

static void put_answer(const reference *self, const rb_fold *fold, int64_t at) {
    rb_fold_result(fold, self->batch.values + at * self->layout.size,
                   self->batch.scales + at * self->layout.fields);
}

/* Up to twice the range of exact whole numbers, only the last addition of a balanced tree can
 * round, and it doesn't when the total is representable. */
static bool is_count(const rb_fold *fold) {
    const rb_problem *problem = fold->problem;
    if (!problem->operation->adds || !rb_may_round(problem) || fold->has_fraction) {
        return false;
    }
    const rb_type type = fold->result_type;
    const double total = rb_real_of(type, rb_exact_round(&fold->sum, type));
    return total == fold->magnitudes && total <= ldexp(2, rb_precision(type));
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
            rb_fold_stretch(&folds[k], (rb_position){row + k, j}, rb_least(j + depth, length),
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

/* But for the last, which may be shorter. */
static bool has_equal_rows(const rb_geometry *shape) {
    return !shape->ragged && !shape->keys;
}

/* Whether rows are alike, but for the last and those that something is planted in. */
static bool has_alike_rows(const rb_problem *problem) {
    return problem->operation->reference->take && rb_is_nearly_constant(problem) &&
           has_equal_rows(&problem->shape) && problem->shape.span == problem->shape.n &&
           !rb_shape_is_broadcast(&problem->shape);
}

/* How many rows from this one have its answer. */
static int64_t rows_alike(const rb_problem *problem, int64_t row) {
    int64_t unlike = problem->shape.rows - 1;
    for (int64_t k = 0; k < problem->recipe.planted; k++) {
        const int64_t planted =
            rb_shape_position(&problem->shape, problem->recipe.planted_at[k]).row;
        unlike = planted >= row ? rb_least(unlike, planted) : unlike;
    }
    return unlike > row ? unlike - row : 1;
}

/* How many rows from this one are laid out as it is. By key, those are a bin's columns. */
static int64_t rows_of_one_layout(const rb_geometry *shape, int64_t row) {
    if (shape->keys) {
        return shape->width - row % shape->width;
    }
    const int64_t full = shape->ragged || !shape->length ? 0 : shape->n / shape->length;
    return full > row ? full - row : 1;
}

/* Leaves rows past that length to the caller, in `long_rows`. */
static void answer_each(reference *self, int64_t at, int64_t end, int64_t longest,
                        row_list *long_rows) {
    const rb_problem *problem = self->problem;
    const rb_answers *batch = &self->batch;
    const size_t size = (size_t)self->layout.size;
    const size_t fields = (size_t)self->layout.fields;
    const bool repeats = has_alike_rows(problem);
    for (int64_t count; at < end; at += count) {
        const int64_t row = batch->first + at;
        const int64_t length = rb_shape_row_length(&problem->shape, row);
        count = rb_least(rows_of_one_layout(&problem->shape, row), end - at);
        if (length > longest) {
#pragma omp critical
            RB_APPEND(long_rows, at);
            count = 1;
        } else if (!repeats && problem->operation->reference->take && count > 1 && length > 0 &&
                   length <= RB_SHORT_ROW) {
            rb_fold_short_rows(problem, row, count, batch->values + (size_t)at * size,
                               batch->indices + at, batch->scales + (size_t)at * fields);
        } else {
            answer_neighbours(self, at, 1, batch->count < PIECES);
            count = repeats ? rb_least(rows_alike(problem, row), end - at) : (length ? 1 : count);
            rb_repeat(batch->values + (size_t)at * size, (size_t)count, size);
            rb_repeat(batch->indices + at, (size_t)count, sizeof(int64_t));
            rb_repeat(batch->scales + (size_t)at * fields, (size_t)count, fields * sizeof(double));
        }
    }
}

/* A thread takes one at a time, and all of them share each of the very longest. */
static void answer_long_rows(reference *self, row_list rows) {
    const rb_geometry *shape = &self->problem->shape;
    for (int shares = 0; shares <= 1 && rows.count > 0; shares++) {
#pragma omp parallel for schedule(dynamic) if (!shares)
        for (size_t i = 0; i < rows.count; i++) {
            const int64_t length = rb_shape_row_length(shape, self->batch.first + rows.items[i]);
            if ((length > shape->n / PIECES) == shares) {
                answer_neighbours(self, rows.items[i], 1, shares);
            }
        }
    }
}

static void answer_rows(reference *self) {
    const rb_problem *problem = self->problem;
    const int64_t count = self->batch.count;
    const bool many = count >= PIECES;
    const bool in_tiles = many && problem->file && problem->operation->reference->take &&
                          has_equal_rows(&problem->shape) && rb_shape_step(&problem->shape) > 1 &&
                          problem->shape.length > RB_SHORT_ROW;
    const int64_t width = in_tiles ? TILE_WIDTH : count / 1024 + 1;
    /* Among unequal rows, a hot bin would keep one thread at work long after the others. */
    const int64_t longest = many && !has_equal_rows(&problem->shape) ? LONGEST_UNCUT : INT64_MAX;
    row_list long_rows = {0};
#pragma omp parallel if (many && problem->shape.n + count > LONGEST_UNCUT)
    {
        rb_reset_thread_floats();
#pragma omp for schedule(dynamic, count / width / 1024 + 1)
        for (int64_t at = 0; at < count; at += width) {
            if (in_tiles) {
                answer_neighbours(self, at, rb_least(width, count - at), false);
            } else {
                answer_each(self, at, rb_least(at + width, count), longest, &long_rows);
            }
        }
    }
    answer_long_rows(self, long_rows);
    free(long_rows.items);
}

/* Answers the next `count` prefixes of one row, from place `at` of the answers. */
static void scan_stretch(const reference *self, rb_fold *running, rb_position from, int64_t count,
                         const rb_answers *into, int64_t at) {
    if (from.j == 0) {
        rb_fold_start(running, self->problem);
    }
    rb_fold_prefixes(running, from, from.j + count, into->values + at * self->layout.size,
                     into->scales + at * self->layout.fields);
}

/* Folds those of the outputs' elements that are in the last one's row. True if they start it. */
static bool fold_tail(rb_fold *fold, int64_t first, int64_t end) {
    if (first == end) {
        return false;
    }
    const rb_position last = rb_shape_prefix_end(&fold->problem->shape, end - 1);
    const int64_t j = last.j + 1 - rb_least(last.j + 1, end - first);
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
                rb_least(rb_shape_row_length(shape, from.row) - from.j, piece_end - output);
            scan_stretch(self, &pieces[piece], from, count, &self->batch, output - first);
            output += count;
        }
    }
    free(pieces);
}

/* A rectangle of the matrix of outputs that rb_shape_scan_columns() describes. */
typedef struct rectangle {
    int64_t top, depth, left, width;
} rectangle;

/* `before` holds what the column's scan has above the rectangle, and is moved past it. The
 * answers of a column lie together, so that no two threads write to one cache line. */
static void answer_column(const reference *self, rectangle part, int64_t column, rb_fold *before,
                          const rb_answers *by_column) {
    const rb_geometry *shape = &self->problem->shape;
    const int64_t columns = rb_shape_scan_columns(shape);
    for (int64_t down = 0, count; down < part.depth; down += count) {
        const int64_t line = part.top + down;
        const rb_position from = {line / shape->length * columns + part.left + column,
                                  line % shape->length};
        count = rb_least(shape->length - from.j, part.depth - down);
        const int64_t at = column * part.depth + down;
        if (self->problem->operation->reference->take || from.j == 0) {
            scan_stretch(self, before, from, count, by_column, at);
            continue;
        }
        /* A user's floats would stall if they only ever took one element at a time. */
        rb_fold other = *before;
        scan_stretch(self, &other, from, count, by_column, at);
        rb_fold_start(&other, self->problem);
        rb_fold_elements(&other, from, from.j + count);
        rb_fold_merge(before, &other);
    }
}

static inline void copy_item(void *to, const void *from, size_t bytes) {
    switch (bytes) { /* a constant size makes it one move */
    case 4: memcpy(to, from, 4); break;
    case 8: memcpy(to, from, 8); break;
    default: memcpy(to, from, bytes);
    }
}

static void transpose(void *to, const void *by_column, rectangle part, int64_t item_bytes) {
#pragma omp parallel for if (part.depth * part.width > LONGEST_UNCUT)
    for (int64_t top = 0; top < part.depth; top += TRANSPOSED_LINES) {
        for (int64_t column = 0; column < part.width; column++) {
            for (int64_t line = top; line < rb_least(top + TRANSPOSED_LINES, part.depth); line++) {
                copy_item((char *)to + (line * part.width + column) * item_bytes,
                          (const char *)by_column + (column * part.depth + line) * item_bytes,
                          (size_t)item_bytes);
            }
        }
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
        hand_over(self, &answers);
    }
}

static rb_answers make_room(const rb_problem *problem) {
    const rb_layout layout = rb_output_layout(problem);
    const size_t room = (size_t)rb_least(rb_shape_outputs(&problem->shape), BATCH);
    return (rb_answers){.values = rb_allocate(room, (size_t)layout.size),
                        .indices = rb_allocate(room, sizeof(int64_t)),
                        .scales = rb_allocate(room * (size_t)layout.fields, sizeof(double))};
}

static void answer_columns(const reference *self, int64_t columns) {
    const rb_answers by_column = make_room(self->problem);
    const int64_t lines = self->problem->shape.n / columns;
    rb_fold *folds = rb_allocate((size_t)rb_least(columns, MOST_COLUMNS), sizeof *folds);
    for (rectangle part = {0}; part.left < columns; part.left += part.width) {
        part.width = rb_least(columns - part.left, MOST_COLUMNS);
        for (part.top = 0; part.top < lines; part.top += part.depth) {
            part.depth = rb_least(lines - part.top, rb_least(BATCH / part.width, LONGEST_UNCUT));
#pragma omp parallel for if (part.depth * part.width > LONGEST_UNCUT)
            for (int64_t column = 0; column < part.width; column++) {
                rb_reset_thread_floats();
                answer_column(self, part, column, &folds[column], &by_column);
            }
            transpose(self->batch.values, by_column.values, part, self->layout.size);
            if (rb_may_round(self->problem)) {
                transpose(self->batch.scales, by_column.scales, part,
                          self->layout.fields * (int64_t)sizeof(double));
            }
            deliver_rectangle(self, part, columns);
        }
    }
    free(folds);
    rb_free_answers(&by_column);
}

static void answer_in_order(reference *self) {
    const int64_t outputs = rb_shape_outputs(&self->problem->shape);
    rb_fold before;
    rb_fold_start(&before, self->problem);
    for (rb_answers *batch = &self->batch; batch->first < outputs; batch->first += BATCH) {
        batch->count = rb_least(outputs - batch->first, BATCH);
        if (self->problem->shape.scans) {
            answer_prefixes(self, &before);
        } else {
            answer_rows(self);
        }
        hand_over(self, batch);
    }
}

void rb_reference(const rb_problem *problem,
                  void (*deliver)(const rb_answers *answers, void *context), void *context) {
    if (problem->operation->formula) {
        rb_formula_answers(problem, deliver, context);
        return;
    }
    reference self = {problem, rb_output_layout(problem), make_room(problem), deliver, context};
    if (problem->shape.scans && rb_shape_scan_columns(&problem->shape) > 1) {
        answer_columns(&self, rb_shape_scan_columns(&problem->shape));
    } else {
        answer_in_order(&self);
    }
    rb_free_answers(&self.batch);
}
