#include "reference/fold.h"

#include "reference/batch.h"

static void forget_elements(rb_fold *fold) {
    memset(&fold->count, 0, offsetof(rb_fold, user) - offsetof(rb_fold, count));
    fold->index = -1;
    rb_exact_clear(&fold->sum);
    rb_exact_clear(&fold->squares);
}

void rb_fold_start(rb_fold *fold, const rb_problem *problem) {
    fold->problem = problem;
    fold->steps = problem->operation->reference;
    fold->result_type = rb_accumulator_type(problem);
    forget_elements(fold);
    if (!fold->steps->take) {
        memset(&fold->user, 0, sizeof fold->user);
        memset(fold->largest_fields, 0, sizeof fold->largest_fields);
        problem->operation->user->hooks->identity(&fold->user);
    }
}

static void combine_user(rb_fold *fold, const rb_value *next) {
    const rb_user_op *user = fold->problem->operation->user;
    rb_value result;
    user->hooks->combine(&fold->user, next);
    user->hooks->finish(&result, &fold->user);
    for (int64_t field = 0; field < user->result.fields; field++) {
        const rb_type type = user->result.type[field];
        const uint64_t bits = rb_load_bits(type, result.bytes + user->result.offset[field], 0);
        const double magnitude = fabs(rb_real_of(type, bits));
        if (magnitude > fold->largest_fields[field] && isfinite(magnitude)) {
            fold->largest_fields[field] = magnitude;
        }
    }
}

void rb_fold_one(rb_fold *fold, const void *element) {
    if (!fold->steps->take) {
        rb_value next;
        fold->problem->operation->user->hooks->transform(&next, element);
        combine_user(fold, &next);
    } else {
        const rb_type type = fold->problem->recipe.type;
        uint64_t bits[RB_MOST_PARTS] = {0};
        double reals[RB_MOST_PARTS] = {0};
        for (int input = 0; input < rb_element_parts(fold->problem); input++) {
            bits[input] = rb_load_bits(type, element, input);
            rb_widen_for_batch(type, &bits[input], &reals[input]);
        }
        fold->steps->take(fold, &(rb_batch){type, 1, 1, {bits, bits + 1}, {reals, reals + 1}});
    }
    fold->count++;
}

static void fold_user_elements(rb_fold *fold, rb_slice slice) {
    for (int64_t k = 0; k < slice.count; k++) {
        rb_value element;
        rb_read_element(fold->problem, slice.first + k * slice.stride, &element);
        rb_fold_one(fold, &element);
    }
}

/* Collects the places of elements until a batch is full, so that short slices cost no more than
 * long ones. */
typedef struct reader {
    int inputs;
    rb_source sources[RB_MOST_PARTS];
    rb_places places;
    rb_batch_memory memory[RB_MOST_PARTS];
} reader;

/* A slice shorter than this is not worth skipping through. */
enum { SHORT_SLICE = 16 };

static void open_reader(reader *self, const rb_problem *problem) {
    self->inputs = rb_element_parts(problem);
    self->places.count = 0;
    for (int input = 0; input < self->inputs; input++) {
        self->sources[input] = rb_source_of(problem, input);
    }
}

/* Notes as much of the slice as fits, and returns the rest. */
static rb_slice note(reader *self, rb_slice slice) {
    const int count = (int)rb_least(slice.count, RB_BATCH - self->places.count);
    int64_t *at = self->places.at + self->places.count;
    for (int k = 0; k < count; k++, slice.first += slice.stride) {
        at[k] = slice.first;
    }
    self->places.count += count;
    slice.count -= count;
    return slice;
}

/* Loads the elements that were noted, and returns how many they are. */
static int load(reader *self) {
    const int count = self->places.count;
    for (int input = 0; input < self->inputs; input++) {
        rb_load_batch(&self->sources[input], &self->places, &self->memory[input]);
    }
    self->places.count = 0;
    return count;
}

static rb_batch batch_of(const reader *from, int first, int count, int64_t times) {
    const rb_batch_memory *memory = from->memory;
    return (rb_batch){from->sources[0].recipe.type,
                      count,
                      times,
                      {memory[0].bits + first, memory[1].bits + first},
                      {memory[0].reals + first, memory[1].reals + first}};
}

static void take(rb_fold *fold, const reader *from, int first, int count, int64_t times) {
    const rb_batch batch = batch_of(from, first, count, times);
    if (count > 0) {
        fold->steps->take(fold, &batch);
        fold->count += count * times;
    }
}

static void take_noted(rb_fold *fold, reader *from) {
    if (from->places.count > 0) {
        take(fold, from, 0, load(from), 1);
    }
}

/* Leaves its last elements noted. */
static void take_each(rb_fold *fold, reader *from, rb_slice slice) {
    for (slice = note(from, slice); slice.count > 0; slice = note(from, slice)) {
        take_noted(fold, from);
    }
}

static void take_repeated(rb_fold *fold, reader *from, int64_t element, int64_t times) {
    take_noted(fold, from);
    if (times > 0) {
        note(from, (rb_slice){element, 1, 1});
        take(fold, from, 0, load(from), times);
    }
}

/* How many of the slice's elements lie before element `end` of the input. */
static int64_t count_before(rb_slice slice, int64_t end) {
    return end <= slice.first ? 0
                              : rb_least((end - slice.first - 1) / slice.stride + 1, slice.count);
}

static rb_slice part_of(rb_slice slice, int64_t first, int64_t end) {
    return (rb_slice){slice.first + first * slice.stride, slice.stride, end - first};
}

/* One value with a few others planted in it, which costs nothing at any size. */
static void take_constant(rb_fold *fold, reader *from, rb_slice slice) {
    while (slice.count > 0) {
        const int64_t alike = rb_recipe_repeats(&from->sources[0].recipe, slice.first);
        const int64_t times = count_before(slice, slice.first + alike);
        take_repeated(fold, from, slice.first, times);
        slice = part_of(slice, times, slice.count);
    }
}

/* The steps that a slice meets between the dense ends are evenly spaced too. */
static rb_slice steps_of(const rb_recipe *recipe, rb_slice slice) {
    const int64_t step = slice.stride % recipe->stride;
    const int64_t period = recipe->stride / rb_common_factor(recipe->stride, step);
    int64_t past_step = (slice.first + recipe->stride - recipe->phase) % recipe->stride;
    for (int64_t k = 0; k < rb_least(period, slice.count); k++) {
        if (past_step == 0) {
            return (rb_slice){slice.first + k * slice.stride, slice.stride * period,
                              (slice.count - k - 1) / period + 1};
        }
        past_step += step - (past_step + step < recipe->stride ? 0 : recipe->stride);
    }
    return (rb_slice){0};
}

/* Out of order: the ends and the steps, and then all that lies between as one value. */
static void take_spaced_steps(rb_fold *fold, rb_slice slice) {
    reader own;
    reader *from = &own;
    open_reader(from, fold->problem);
    const rb_recipe *recipe = &fold->problem->recipe;
    const int64_t head = count_before(slice, RB_DENSE_EDGE);
    const int64_t before_tail = count_before(slice, recipe->count - RB_DENSE_EDGE);
    const int64_t tail = before_tail > head ? before_tail : head;
    const rb_slice steps = steps_of(recipe, part_of(slice, head, tail));
    for (int input = 0; input < from->inputs; input++) {
        from->sources[input].recipe.stride = 1;
    }
    take_each(fold, from, part_of(slice, 0, head));
    take_each(fold, from, steps);
    take_each(fold, from, part_of(slice, tail, slice.count));
    take_noted(fold, from);
    for (int input = 0; input < from->inputs; input++) {
        from->sources[input].recipe.kind = RB_CONSTANT;
    }
    take_repeated(fold, from, 0, tail - head - steps.count);
}

static void take_slice(rb_fold *fold, reader *from, rb_slice slice) {
    const rb_problem *problem = fold->problem;
    const rb_recipe *recipe = &problem->recipe;
    const bool may_skip = !problem->file && slice.count >= SHORT_SLICE && slice.stride > 0;
    if (!fold->steps->take) {
        fold_user_elements(fold, slice);
    } else if (may_skip && rb_is_nearly_constant(problem)) {
        take_constant(fold, from, slice);
    } else if (may_skip && recipe->kind == RB_SPACED_STEPS && recipe->stride > 1 &&
               !recipe->planted && !rb_gives_index(problem)) {
        take_spaced_steps(fold, slice);
    } else {
        take_each(fold, from, slice);
    }
}

/* Slices of one element would each cost the arithmetic of their row. */
static void take_unsorted_bin(rb_fold *fold, reader *from, rb_position first, int64_t end) {
    const rb_geometry *shape = &fold->problem->shape;
    const int64_t bin = rb_bin_of_row(shape, first.row);
    const int64_t step = rb_shape_step(shape);
    const int64_t start =
        rb_shape_element(shape, first) - step * rb_position_in_bin(shape->keys, bin, first.j);
    for (int64_t j = first.j; j < end; j++) {
        from->places.at[from->places.count++] =
            start + step * rb_position_in_bin(shape->keys, bin, j);
        if (from->places.count == RB_BATCH) {
            take_noted(fold, from);
        }
    }
}

void rb_fold_elements(rb_fold *fold, rb_position from, int64_t end) {
    const rb_keys *keys = fold->problem->shape.keys;
    if (from.j == end || rb_element_parts(fold->problem) == 0) {
        fold->count += end - from.j;
        return;
    }
    reader elements;
    open_reader(&elements, fold->problem);
    if (keys && keys->order) {
        take_unsorted_bin(fold, &elements, from, end);
        from.j = end;
    }
    while (from.j < end) {
        const rb_slice slice = rb_shape_slice(&fold->problem->shape, from, end);
        take_slice(fold, &elements, slice);
        from.j += slice.count;
    }
    take_noted(fold, &elements);
}

void rb_fold_short_rows(const rb_problem *problem, int64_t first, int64_t count, char *values,
                        int64_t *indices, double *scales) {
    const rb_geometry *shape = &problem->shape;
    const rb_layout layout = rb_output_layout(problem);
    const int length = (int)rb_shape_row_length(shape, first);
    int64_t within[RB_SHORT_ROW];
    for (int j = 0; j < length; j++) {
        within[j] = rb_shape_element(shape, (rb_position){first, j}) -
                    rb_shape_element(shape, (rb_position){first, 0});
    }
    reader elements;
    open_reader(&elements, problem);
    rb_fold fold;
    rb_fold_start(&fold, problem);
    for (int64_t done = 0; done < count;) {
        const int rows = (int)rb_least(count - done, RB_BATCH / length);
        for (int row = 0; row < rows; row++) {
            const int64_t start = rb_shape_element(shape, (rb_position){first + done + row, 0});
            for (int j = 0; j < length; j++) {
                elements.places.at[row * length + j] = start + within[j];
            }
        }
        elements.places.count = rows * length;
        load(&elements);
        for (int row = 0; row < rows; row++, done++) {
            forget_elements(&fold);
            take(&fold, &elements, row * length, length, 1);
            fold.steps->result(&fold, values + done * layout.size, scales + done * layout.fields);
            indices[done] = fold.index;
        }
    }
}

void rb_fold_prefixes(rb_fold *fold, rb_position from, int64_t end, char *values, double *scales) {
    const rb_layout layout = rb_output_layout(fold->problem);
    reader elements;
    open_reader(&elements, fold->problem);
    while (from.j < end) {
        rb_slice slice = rb_shape_slice(&fold->problem->shape, from, end);
        slice.count = rb_least(slice.count, RB_BATCH);
        int k = 0;
        if (fold->steps->take) {
            note(&elements, slice);
            const rb_batch batch = batch_of(&elements, 0, load(&elements), 1);
            k = fold->steps->prefixes ? fold->steps->prefixes(fold, &batch, values, scales) : 0;
            take(fold, &elements, 0, k, 1);
        }
        for (; k < slice.count; k++) {
            if (fold->steps->take) {
                take(fold, &elements, k, 1, 1);
            } else {
                fold_user_elements(fold, part_of(slice, k, k + 1));
            }
            rb_fold_result(fold, values + k * layout.size, scales + k * layout.fields);
        }
        values += slice.count * layout.size;
        scales += slice.count * layout.fields;
        from.j += slice.count;
    }
}

void rb_fold_merge(rb_fold *fold, const rb_fold *later) {
    if (!fold->steps->take) {
        combine_user(fold, &later->user);
        for (int field = 0; field < RB_MAX_FIELDS; field++) {
            fold->largest_fields[field] =
                fmax(fold->largest_fields[field], later->largest_fields[field]);
        }
    } else if (later->count > 0) {
        fold->steps->merge(fold, later);
    }
    fold->count += later->count;
}

void rb_fold_result(const rb_fold *fold, void *value, double *scales) {
    const rb_user_op *user = fold->problem->operation->user;
    if (fold->steps->take) {
        fold->steps->result(fold, value, scales);
    } else {
        user->hooks->finish(value, &fold->user);
        memcpy(scales, fold->largest_fields, (size_t)user->result.fields * sizeof *scales);
    }
}
