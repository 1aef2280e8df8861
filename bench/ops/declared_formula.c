#include "ops/declared_formula.h"

#include "ops/formulas.h"
#include "support/memory.h"

#include <stdlib.h>

/* With few values, their mean is no stand-in for one that happens not to move. */
enum { USUAL_DRAWS = 2, DRAWS_FOR_FEW = 8, FEW = 1 << 12, WORTH_THREADS = 1 << 14 };
static const double disturbance = 0x1p-30;

typedef struct arrays {
    const rb_operation *operation;
    int64_t rows, length;
    double *inputs[RB_MOST_INPUTS], *outputs[RB_MOST_OUTPUTS];
} arrays;

static int64_t count_of(const arrays *self, const rb_operand *operand) {
    if (!operand->name) {
        return 0;
    }
    return (operand->span == RB_EACH_COLUMN ? 1 : self->rows) *
           (operand->span == RB_EACH_ROW ? 1 : self->length);
}

static arrays make_arrays(const rb_operation *operation, int64_t rows, int64_t length) {
    arrays self = {operation, rows, length};
    for (int k = 0; k < RB_MOST_INPUTS; k++) {
        self.inputs[k] =
            rb_allocate((size_t)count_of(&self, &operation->inputs[k]), sizeof(double));
    }
    for (int k = 0; k < RB_MOST_OUTPUTS; k++) {
        self.outputs[k] =
            rb_allocate((size_t)count_of(&self, &operation->outputs[k]), sizeof(double));
    }
    return self;
}

static void free_arrays(const arrays *self) {
    for (int k = 0; k < RB_MOST_INPUTS; k++) {
        free(self->inputs[k]);
    }
    for (int k = 0; k < RB_MOST_OUTPUTS; k++) {
        free(self->outputs[k]);
    }
}

static void call(const arrays *self, const double *attributes) {
    self->operation->declared->formula(self->rows, self->length, attributes, self->inputs,
                                       self->outputs);
}

/* From -2 to 2. */
static double noise(int draw, int input, int64_t i) {
    const uint64_t seed = (uint64_t)draw * RB_MOST_INPUTS + (uint64_t)input;
    return (double)(int64_t)rb_random_at(seed, (uint64_t)i) * 0x1p-62;
}

/* Draw 0 has the inputs as they are. */
static void take_inputs(const arrays *self, const rb_block *block, int draw) {
    for (int k = 0; k < RB_MOST_INPUTS; k++) {
        const rb_operand *input = &self->operation->inputs[k];
        const int64_t count = count_of(self, input);
        const int64_t step =
            input->span == RB_EACH_ROW && !rb_is_held_by_row(input) ? block->length : 1;
        const double size = draw && input->role != RB_TARGET ? disturbance : 0;
#pragma omp parallel for if (count > WORTH_THREADS)
        for (int64_t i = 0; i < count; i++) {
            self->inputs[k][i] = block->inputs[k][i * step] * (1 + size * noise(draw, k, i));
        }
    }
}

/* `narrow` holds the furthest that each value has moved, in units of the disturbance. */
static void take_outputs(const arrays *self, const rb_block *block, int draw) {
    for (int k = 0; k < RB_MOST_OUTPUTS; k++) {
        const int64_t count = count_of(self, &self->operation->outputs[k]);
#pragma omp parallel for if (count > WORTH_THREADS)
        for (int64_t i = 0; i < count; i++) {
            rb_bounded *right = &block->outputs[k][i];
            *right = draw ? *right : (rb_bounded){self->outputs[k][i]};
            const double moved = fabs(self->outputs[k][i] - right->value) / disturbance;
            right->narrow =
                moved <= right->narrow ? right->narrow : (moved >= 0 ? moved : INFINITY);
        }
    }
}

/* A row's result may be a small difference of terms as large as its elements, as a loss is. */
static double least_scale_of_row(const rb_block *block, int64_t row) {
    double sum = 0;
    for (int64_t j = 0; j < block->length; j++) {
        const double size = fabs(block->inputs[0][row * block->length + j]);
        sum += isfinite(size) ? size : 0;
    }
    return sum / (double)block->length / 16;
}

static void set_bounds(const rb_block *block, int output, int64_t count) {
    const rb_operand *operand = &block->problem->operation->outputs[output];
    rb_bounded *right = block->outputs[output];
    double usual = 0;
    for (int64_t i = 0; i < count; i++) {
        usual += isfinite(right[i].narrow) ? fabs(right[i].value) + right[i].narrow : 0;
    }
    const double drift = rb_drift_in_proof(block);
    for (int64_t i = 0; i < count; i++) {
        const bool is_stable = isfinite(right[i].narrow) || isnan(right[i].value);
        right[i].narrow += usual / (double)count;
        const double least = operand->span == RB_EACH_ROW ? least_scale_of_row(block, i) : 0;
        const double scale = (fabs(right[i].value) + right[i].narrow + least) * (1 + drift);
        right[i].scale = is_stable ? (isnan(scale) ? 0 : scale) : RB_ANY_VALUE;
    }
    /* The first row has the whole block's terms of a sum. */
    if (operand->is_summed) {
        memset(right + count, 0, (size_t)((block->rows - 1) * count) * sizeof *right);
    }
}

void rb_bound_declared(const rb_block *block) {
    const rb_operation *operation = block->problem->operation;
    const arrays self = make_arrays(operation, block->rows, block->length);
    const int draws = block->rows * block->length < FEW ? DRAWS_FOR_FEW : USUAL_DRAWS;
    for (int draw = 0; draw <= draws; draw++) {
        take_inputs(&self, block, draw);
        call(&self, block->attributes);
        take_outputs(&self, block, draw);
    }
    for (int k = 0; k < RB_MOST_OUTPUTS && operation->outputs[k].name; k++) {
        set_bounds(block, k, count_of(&self, &operation->outputs[k]));
    }
    free_arrays(&self);
}

/* Positive, as any function takes those. */
static void fill_inputs(const arrays *self, int64_t first_row) {
    for (int k = 0; k < RB_MOST_INPUTS; k++) {
        const rb_operand *input = &self->operation->inputs[k];
        const int64_t count = count_of(self, input);
        const int64_t before = input->span == RB_EACH_COLUMN ? 0 : first_row * count / self->rows;
        for (int64_t i = 0; i < count; i++) {
            const double value = 2.5 + noise(0, k, before + i);
            self->inputs[k][i] = input->role == RB_TARGET ? floor(value) : value;
        }
    }
}

bool rb_takes_rows_apart(const rb_operation *operation) {
    enum { ROWS = 3, LENGTH = 8 };
    double attributes[RB_MOST_ATTRIBUTES] = {0};
    for (int k = 0; operation->attributes[k].name; k++) {
        attributes[k] = strtod(operation->attributes[k].usual, NULL);
    }
    const arrays all = make_arrays(operation, ROWS, LENGTH),
                 one = make_arrays(operation, 1, LENGTH);
    double apart[RB_MOST_OUTPUTS][ROWS * LENGTH] = {0};
    fill_inputs(&all, 0);
    call(&all, attributes);
    for (int64_t row = 0; row < ROWS; row++) {
        fill_inputs(&one, row);
        call(&one, attributes);
        for (int k = 0; k < RB_MOST_OUTPUTS; k++) {
            const int64_t count = count_of(&one, &operation->outputs[k]);
            for (int64_t i = 0; i < count; i++) {
                apart[k][(operation->outputs[k].is_summed ? 0 : row * count) + i] +=
                    one.outputs[k][i];
            }
        }
    }
    bool agrees = true;
    for (int k = 0; k < RB_MOST_OUTPUTS; k++) {
        for (int64_t i = 0; i < count_of(&all, &operation->outputs[k]); i++) {
            agrees &= !(fabs(apart[k][i] - all.outputs[k][i]) > 1e-9 * (1 + fabs(apart[k][i])));
        }
    }
    free_arrays(&all);
    free_arrays(&one);
    return agrees;
}
