#include "check/formula_edits.h"

#include "reference/formula_answers.h"
#include "support/memory.h"

#include <stdlib.h>

enum { FEWEST_VERSIONS = 3, MOST_VERSIONS = 16, ELEMENTS_FOR_VERSIONS = 1 << 17 };

typedef struct planner {
    rb_edits *edits;
    uint64_t random;
    rb_position places[RB_MOST_PLACES];
    int64_t row_count, rows[RB_MOST_PLACES]; /* that each edit works out, rising */
    int version;                             /* the edit that is being worked out */
    rb_bounded right[RB_MOST_OUTPUTS][RB_MOST_PLACES];
    /* Of each summed output: over the rows of this walk, and over those without places. */
    rb_total *totals[RB_MOST_OUTPUTS], *unedited[RB_MOST_OUTPUTS];
} planner;

static const rb_operand *edited_input(const rb_edits *edits) {
    return &edits->problem.operation->inputs[0];
}

/* Few outputs are all checked, so all their rows are worked out. */
static void choose_places(planner *self) {
    rb_edits *edits = self->edits;
    const rb_geometry *shape = &edits->problem.shape;
    rb_choose_places(edits, self->places, &self->random);
    for (int64_t k = 0; k < edits->place_count; k++) {
        if (k == 0 || self->places[k].row != self->places[k - 1].row) {
            self->rows[self->row_count++] = self->places[k].row;
        }
    }
    if (rb_has_few_outputs(&edits->problem) && shape->rows <= RB_MOST_PLACES) {
        for (self->row_count = 0; self->row_count < shape->rows; self->row_count++) {
            self->rows[self->row_count] = self->row_count;
        }
    }
    if (rb_is_held_by_row(edited_input(edits))) {
        edits->place_count = self->row_count;
        for (int64_t k = 0; k < self->row_count; k++) {
            edits->places[k] = self->rows[k];
            self->places[k] = (rb_position){
                self->rows[k], (int64_t)(rb_random_next(&self->random) % (uint64_t)shape->length)};
        }
    }
}

static void choose_checked(const planner *self, int output) {
    const rb_problem *problem = &self->edits->problem;
    const rb_operand *operand = &problem->operation->outputs[output];
    const rb_geometry written = rb_written_geometry(&problem->shape);
    const bool takes_all = rb_has_few_outputs(problem);
    rb_checked *checked = &self->edits->checked[output];
    checked->count = takes_all ? rb_output_count(problem, output) : self->edits->place_count;
    for (int64_t k = 0; k < checked->count; k++) {
        if (takes_all) {
            checked->outputs[k] = k;
        } else if (operand->span == RB_EACH_ELEMENT) {
            checked->outputs[k] = rb_shape_element(&written, self->places[k]);
        } else {
            checked->outputs[k] =
                rb_value_at(rb_span_map_of(&problem->shape, operand->span), self->places[k]);
        }
    }
    checked->answers = rb_room_for_answers(problem, output, (RB_EDITS + 1) * checked->count);
}

/* Which of the block's rows it is, or -1. */
static int64_t row_in_block(const rb_block *block, int64_t row) {
    int64_t found = block->rows - 1;
    while (found >= 0 && block->row_numbers[found] != row) {
        found--;
    }
    return found;
}

/* Every other version has a lone marker in each row, which the rounding of a narrow type can't
 * hide. */
static uint64_t new_bits(planner *self, int64_t place, const double *row, int64_t length,
                         uint64_t old) {
    const rb_problem *problem = &self->edits->problem;
    const rb_type type = rb_type_of_input(problem, 0);
    const uint64_t random = rb_random_next(&self->random);
    int64_t first = place, end = place + 1;
    while (first > 0 && self->places[first - 1].row == self->places[place].row) {
        first--;
    }
    while (end < self->edits->place_count && self->places[end].row == self->places[place].row) {
        end++;
    }
    const uint64_t turn = rb_random_at((uint64_t)first, (uint64_t)self->version);
    const bool is_main = place == first + (int64_t)(turn % (uint64_t)(end - first));
    if (problem->is_proof) {
        const uint64_t marker = problem->operation->data->marker(problem, 1, false, random);
        return is_main || self->version % 2 ? rb_converted(type, problem->recipe.type, marker)
                                            : old;
    }
    double largest = 0;
    for (int64_t j = 0; is_main && j < length; j++) {
        largest = isfinite(row[j]) && fabs(row[j]) > largest ? fabs(row[j]) : largest;
    }
    const double outlier =
        problem->operation->data->outlier(largest, length, ldexp((double)(random >> 11), -53));
    const uint64_t bits = rb_bits_of(type, fmin(outlier, rb_real_of(type, rb_highest_bits(type))));
    /* The strategy was planned for what the input holds. */
    return is_main && !(rb_scalar_holds(type, bits) & ~rb_problem_holds(problem)) ? bits : old;
}

static void edit_block(const rb_block *block, void *context) {
    planner *self = context;
    rb_edits *edits = self->edits;
    const rb_type type = rb_type_of_input(block->problem, 0);
    const rb_source source = rb_source_of_input(block->problem, 0);
    const bool by_row = rb_is_held_by_row(edited_input(edits));
    const int64_t length = by_row ? 1 : block->length;
    for (int64_t k = 0; k < edits->place_count; k++) {
        const int64_t row = row_in_block(block, self->places[k].row);
        if (row >= 0) {
            double *values = block->inputs[0] + row * length;
            uint64_t bits = rb_source_scalar(&source, edits->places[k]);
            bits = self->version ? new_bits(self, k, values, length, bits) : bits;
            rb_store_bits(type, edits->elements, self->version * edits->place_count + k, bits);
            values[by_row ? 0 : self->places[k].j] = rb_real_of(type, bits);
        }
    }
}

static void add_terms(const rb_block *block, void *context) {
    const planner *self = context;
    for (int k = 0; k < RB_MOST_OUTPUTS; k++) {
        if (self->totals[k]) {
            rb_add_terms(self->totals[k], block, k);
        }
    }
}

static void note_answers(const rb_block *block, void *context) {
    planner *self = context;
    const bool takes_all = rb_has_few_outputs(block->problem);
    add_terms(block, context);
    for (int k = 0; k < rb_output_set_count(block->problem); k++) {
        const bool by_row = rb_is_held_by_row(&block->problem->operation->outputs[k]);
        const int64_t length = by_row ? 1 : block->length;
        for (int64_t i = 0; !self->totals[k] && takes_all && i < block->rows * length; i++) {
            self->right[k][by_row ? block->row_numbers[i] : block->written[i]] =
                block->outputs[k][i];
        }
        for (int64_t i = 0; !self->totals[k] && !takes_all && i < self->edits->place_count; i++) {
            const int64_t row = row_in_block(block, self->places[i].row);
            if (row >= 0) {
                self->right[k][i] =
                    block->outputs[k][row * length + (by_row ? 0 : self->places[i].j)];
            }
        }
    }
}

static bool start_totals(planner *self) {
    const rb_problem *problem = &self->edits->problem;
    bool has_any = false;
    for (int k = 0; k < RB_MOST_OUTPUTS; k++) {
        const bool is_summed = problem->operation->outputs[k].is_summed;
        self->totals[k] =
            is_summed ? rb_allocate((size_t)rb_output_count(problem, k), sizeof(rb_total)) : NULL;
        has_any |= is_summed;
    }
    return has_any;
}

static void total_unedited_rows(planner *self) {
    const rb_problem *problem = &self->edits->problem;
    if (start_totals(self)) {
        int64_t *rows = rb_allocate((size_t)problem->shape.rows, sizeof *rows);
        int64_t count = 0;
        for (int64_t row = 0, next = 0; row < problem->shape.rows; row++) {
            const bool is_edited = next < self->row_count && self->rows[next] == row;
            next += is_edited;
            rows[count] = row;
            count += !is_edited;
        }
        rb_walk_rows(&(rb_walk){problem, rows, count, .visit = add_terms, .context = self});
        free(rows);
    }
    memcpy((void *)self->unedited, (void *)self->totals, sizeof self->unedited);
}

/* Fills the tables' rows for this version, and for the later edits that repeat it. */
static void answer_version(planner *self, int versions) {
    rb_edits *edits = self->edits;
    const rb_problem *problem = &edits->problem;
    start_totals(self);
    rb_walk_rows(&(rb_walk){problem, self->rows, self->row_count, edit_block, note_answers, self});
    const size_t row_bytes = (size_t)(edits->place_count * edits->element_bytes);
    const int step = self->version ? versions : RB_EDITS + 1;
    for (int k = 0; k < rb_output_set_count(problem); k++) {
        const rb_checked *checked = &edits->checked[k];
        for (int64_t i = 0; self->totals[k] && i < checked->count; i++) {
            const int64_t at = checked->outputs[i];
            self->right[k][i] = rb_bounded_total(&self->totals[k][at], &self->unedited[k][at]);
        }
        free(self->totals[k]);
        for (int edit = self->version; edit <= RB_EDITS; edit += step) {
            int64_t places[RB_MOST_PLACES];
            for (int64_t i = 0; i < checked->count; i++) {
                places[i] = edit * checked->count + i;
            }
            rb_put_answers(problem, self->right[k], places, checked->count, &checked->answers);
        }
    }
    for (int edit = self->version + step; edit <= RB_EDITS; edit += step) {
        memcpy(edits->elements + (size_t)edit * row_bytes,
               edits->elements + (size_t)self->version * row_bytes, row_bytes);
    }
}

void rb_plan_formula_edits(rb_edits *edits, const rb_problem *problem, uint64_t seed) {
    rb_edits_free(edits);
    edits->problem = *problem;
    planner *self = rb_allocate(1, sizeof *self);
    self->edits = edits;
    self->random = seed;
    choose_places(self);
    for (int k = 0; k < rb_output_set_count(problem); k++) {
        choose_checked(self, k);
    }
    edits->element_bytes = (int64_t)rb_type_size(rb_type_of_input(problem, 0));
    edits->elements =
        rb_allocate((RB_EDITS + 1) * (size_t)edits->place_count, (size_t)edits->element_bytes);
    total_unedited_rows(self);
    const int64_t affordable =
        ELEMENTS_FOR_VERSIONS / (self->row_count * rb_shape_longest_row(&problem->shape) + 1);
    const int versions = (int)rb_least(FEWEST_VERSIONS + affordable, MOST_VERSIONS);
    for (; self->version <= versions; self->version++) {
        answer_version(self, versions);
    }
    for (int k = 0; k < RB_MOST_OUTPUTS; k++) {
        free(self->unedited[k]);
    }
    free(self);
}
