#include "reference/formula.h"

#include "reference/batch.h"
#include "support/float_state.h"
#include "support/memory.h"

#include <omp.h>
#include <stdlib.h>

/* A block of the first size stays in the cache. Long rows take more, to keep the threads busy. */
enum { USUAL_ELEMENTS = 1 << 16, MOST_ELEMENTS = 1 << 24, WORTH_THREADS = 1 << 12 };

static int64_t elements_in_block(const rb_problem *problem) {
    const int64_t longest = rb_shape_longest_row(&problem->shape);
    const int64_t threads = omp_get_max_threads();
    const int64_t wanted = threads * (longest > USUAL_ELEMENTS ? longest : USUAL_ELEMENTS);
    return rb_least(longest > MOST_ELEMENTS ? longest : rb_least(wanted, MOST_ELEMENTS),
                    problem->shape.n);
}

double rb_walk_bytes(const rb_problem *problem) {
    const rb_operation *operation = problem->operation;
    size_t each = 2 * sizeof(int64_t);
    for (int k = 0; k < RB_MOST_INPUTS; k++) {
        each += operation->inputs[k].name ? sizeof(double) : 0;
    }
    const size_t answer = 2 * sizeof(double) + sizeof(float);
    each += (size_t)rb_output_set_count(problem) * (sizeof(rb_bounded) + answer);
    const bool holds_all = !rb_shape_is_contiguous(&problem->shape);
    return (double)each * (double)elements_in_block(problem) +
           (double)(holds_all * answer) * (double)problem->shape.n;
}

static rb_block open_block(const rb_problem *problem, int64_t most_rows, int64_t most_elements) {
    const rb_operation *operation = problem->operation;
    const size_t rows = (size_t)most_rows, elements = (size_t)most_elements;
    rb_block block = {problem, .row_numbers = rb_allocate(rows, sizeof(int64_t)),
                      .read = rb_allocate(elements, sizeof(int64_t)),
                      .written = rb_allocate(elements, sizeof(int64_t))};
    for (int k = 0; operation->attributes && operation->attributes[k].name; k++) {
        block.attributes[k] =
            rb_attribute_number(problem->attributes.text, operation->attributes[k].name);
    }
    for (int k = 0; k < RB_MOST_INPUTS; k++) {
        const rb_operand *input = &operation->inputs[k];
        if (input->name && !input->is_optional) {
            block.inputs[k] =
                rb_allocate(rb_is_held_by_row(input) ? rows : elements, sizeof(double));
        }
    }
    for (int k = 0; k < rb_output_set_count(problem); k++) {
        block.outputs[k] = rb_allocate(rb_is_held_by_row(&operation->outputs[k]) ? rows : elements,
                                       sizeof(rb_bounded));
    }
    return block;
}

static void free_block(const rb_block *block) {
    free(block->row_numbers);
    free(block->read);
    free(block->written);
    for (int k = 0; k < RB_MOST_INPUTS; k++) {
        free(block->inputs[k]);
    }
    for (int k = 0; k < RB_MOST_OUTPUTS; k++) {
        free(block->outputs[k]);
    }
}

/* Where the block's elements from `first` on lie in a tensor of this shape. */
static void locate(const rb_block *block, const rb_geometry *shape, int64_t first, int count,
                   int64_t *places) {
    int64_t row = first / block->length, j = first % block->length;
    for (int done = 0; done < count;) {
        const rb_position at = {block->row_numbers[row], j};
        const rb_slice slice = rb_shape_slice(shape, at, rb_least(block->length, j + count - done));
        for (int64_t k = 0; k < slice.count; k++) {
            places[done++] = slice.first + k * slice.stride;
        }
        j += slice.count;
        row += j == block->length;
        j = j == block->length ? 0 : j;
    }
}

static void locate_shared(const rb_block *block, rb_span span, int64_t first, rb_places *places) {
    const rb_span_map map = rb_span_map_of(&block->problem->shape, span);
    int64_t row = first / block->length, j = first % block->length;
    for (int done = 0; done < places->count; row++, j = 0) {
        int64_t value = rb_value_at(map, (rb_position){block->row_numbers[row], j});
        for (int64_t shared = j % map.sharing; j < block->length && done < places->count; j++) {
            places->at[done++] = value;
            value += ++shared == map.sharing;
            shared = shared == map.sharing ? 0 : shared;
        }
    }
}

static void load(const rb_block *block, const rb_geometry *written, const rb_source *sources) {
    const rb_operand *inputs = block->problem->operation->inputs;
    const int64_t elements = block->rows * block->length;
#pragma omp parallel for if (elements > WORTH_THREADS)
    for (int64_t first = 0; first < elements; first += RB_BATCH) {
        const int count = (int)rb_least(RB_BATCH, elements - first);
        locate(block, &block->problem->shape, first, count, block->read + first);
        locate(block, written, first, count, block->written + first);
        for (int k = 0; k < RB_MOST_INPUTS; k++) {
            const bool by_row = rb_is_held_by_row(&inputs[k]);
            if (!block->inputs[k] || (by_row && first >= block->rows)) {
                continue;
            }
            rb_places places;
            rb_batch_memory batch;
            places.count = by_row ? (int)rb_least(RB_BATCH, block->rows - first) : count;
            if (by_row || inputs[k].span == RB_EACH_ELEMENT) {
                memcpy(places.at, (by_row ? block->row_numbers : block->read) + first,
                       (size_t)places.count * sizeof(int64_t));
            } else {
                locate_shared(block, inputs[k].span, first, &places);
            }
            rb_load_batch(&sources[k], &places, &batch);
            memcpy(block->inputs[k] + first, batch.reals, (size_t)places.count * sizeof(double));
        }
    }
}

static void evaluate(const rb_block *block) {
    const rb_operation *operation = block->problem->operation;
    if (operation->declared) {
        operation->formula(block);
        return;
    }
#pragma omp parallel for if (block->rows > 1 && block->rows * block->length > WORTH_THREADS)
    for (int64_t row = 0; row < block->rows; row++) {
        rb_block one = *block;
        one.rows = 1;
        for (int k = 0; k < RB_MOST_INPUTS; k++) {
            if (one.inputs[k]) {
                one.inputs[k] += rb_is_held_by_row(&operation->inputs[k]) ? row : row * one.length;
            }
        }
        for (int k = 0; k < RB_MOST_OUTPUTS && one.outputs[k]; k++) {
            one.outputs[k] += rb_is_held_by_row(&operation->outputs[k]) ? row : row * one.length;
        }
        operation->formula(&one);
    }
}

void rb_walk_rows(const rb_walk *walk) {
    const rb_problem *problem = walk->problem;
    const rb_geometry *shape = &problem->shape;
    const int64_t count = walk->rows ? walk->count : shape->rows;
    if (shape->n == 0 || count == 0) {
        return;
    }
    const int64_t longest = rb_shape_longest_row(shape);
    const int64_t room =
        elements_in_block(problem) / longest < count ? elements_in_block(problem) : count * longest;
    const rb_geometry written = rb_written_geometry(shape);
    rb_block block = open_block(problem, rb_least(count, room), room);
    rb_source sources[RB_MOST_INPUTS];
    for (int k = 0; k < RB_MOST_INPUTS; k++) {
        sources[k] = block.inputs[k] ? rb_source_of_input(problem, k) : (rb_source){0};
    }
#pragma omp parallel if (room > WORTH_THREADS)
    rb_reset_thread_floats();
    for (; block.first < count; block.first += block.rows) {
        for (block.rows = 0; block.first + block.rows < count; block.rows++) {
            const int64_t next = block.first + block.rows;
            const int64_t row = walk->rows ? walk->rows[next] : next;
            const int64_t length = rb_shape_row_length(shape, row);
            if (block.rows > 0 &&
                (length != block.length || !length || (block.rows + 1) * length > room)) {
                break;
            }
            block.length = length;
            block.row_numbers[block.rows] = row;
        }
        if (block.length > 0) {
            load(&block, &written, sources);
            if (walk->adjust) {
                walk->adjust(&block, walk->context);
            }
            evaluate(&block);
            walk->visit(&block, walk->context);
        }
    }
    free_block(&block);
}

/* A thread owns some of the totals, so each is added up in the order of the rows. */
void rb_add_terms(rb_total *totals, const rb_block *block, int output) {
    const rb_span span = block->problem->operation->outputs[output].span;
    const rb_span_map map = rb_span_map_of(&block->problem->shape, span);
    int64_t low = INT64_MAX, high = 0;
    for (int64_t row = 0; row < block->rows; row++) {
        const int64_t first = rb_value_at(map, (rb_position){block->row_numbers[row], 0});
        low = rb_least(low, first);
        high = first + map.each > high ? first + map.each : high;
    }
    const int64_t parts = block->rows * block->length > WORTH_THREADS ? omp_get_max_threads() : 1;
#pragma omp parallel for if (parts > 1)
    for (int64_t part = 0; part < parts; part++) {
        const int64_t from = low + (high - low) * part / parts;
        const int64_t end = low + (high - low) * (part + 1) / parts;
        for (int64_t row = 0; row < block->rows; row++) {
            const int64_t first = rb_value_at(map, (rb_position){block->row_numbers[row], 0});
            for (int64_t at = from > first ? from : first; at < rb_least(end, first + map.each);
                 at++) {
                const rb_bounded *terms =
                    block->outputs[output] + row * block->length + (at - first) * map.sharing;
                rb_total total = totals[at];
                for (int64_t j = 0; j < map.sharing; j++) {
                    rb_add_to(&total.value, terms[j].value);
                    total.scale += terms[j].scale < 0 ? -INFINITY : terms[j].scale;
                    total.narrow_squares += terms[j].narrow * terms[j].narrow;
                }
                totals[at] = total;
            }
        }
    }
}

/* The terms' roundings are independent, or else all lean one way, as the sum's own does. */
rb_bounded rb_bounded_total(const rb_total *total, const rb_total *more) {
    rb_long_sum both = {total->value.sum, total->value.lost + more->value.lost};
    rb_add_to(&both, more->value.sum);
    return (rb_bounded){rb_sum_of(both), total->scale + more->scale,
                        sqrt(total->narrow_squares + more->narrow_squares)};
}
