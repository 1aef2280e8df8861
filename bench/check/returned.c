#include "check/returned.h"

#include "reference/fold.h"
#include "reference/formula_answers.h"

/* Rows of a fixed length are a matrix whose last row may be short. */
static rb_tensor tensor_of(const rb_geometry *shape) {
    if (!shape->is_cut) {
        return shape->tensor;
    }
    return (rb_tensor){.rank = 2,
                       .axes = RB_BIT(1),
                       .extents = {shape->rows, shape->length},
                       .strides = {shape->length, 1}};
}

static uint64_t result_of_nothing(const rb_problem *problem) {
    rb_fold fold;
    rb_value value;
    double scales[RB_MAX_FIELDS];
    rb_fold_start(&fold, problem);
    rb_fold_result(&fold, &value, scales);
    return rb_load_bits(fold.result_type, &value, 0);
}

/* See rb_collection. */
static rb_tensor order_of_elements(const rb_geometry *shape) {
    const rb_tensor packed = rb_packed_tensor(&shape->tensor);
    const rb_tensor counted = rb_laid_out(packed, RB_C_ORDER);
    rb_tensor order = {.rank = packed.rank};
    for (int axis = 0; axis < packed.rank; axis++) {
        int place = 0;
        for (int other = 0; other < packed.rank; other++) {
            place += packed.strides[other] > packed.strides[axis];
        }
        order.extents[place] = packed.extents[axis];
        order.strides[place] = counted.strides[axis];
    }
    return order;
}

void rb_collect(const rb_stage *stage, const rb_returned *returned, int set, const int64_t *places,
                int64_t count, rb_outputs to) {
    if (!rb_has_returned(returned) || count == 0) {
        return;
    }
    const rb_problem *problem = &stage->problem;
    rb_collection collection = {.places = places, .count = count};
    for (int array = 0; array < 2 && array < rb_output_set_at(problem, set).arrays; array++) {
        collection.from[array] = returned->views[set + array];
        collection.to[array] = to.arrays[set + array];
        collection.types[array] = rb_type_of_output(problem, set + array);
    }
    if (problem->operation->outputs[set].span == RB_EACH_ELEMENT) {
        collection.order = order_of_elements(&problem->shape);
    }
    if (rb_gives_index(problem) && !returned->views[0].data) {
        collection.input = returned->input;
        collection.span =
            problem->shape.span > problem->shape.n ? problem->shape.span : problem->shape.n;
        collection.tensor = tensor_of(&problem->shape);
        collection.row_offsets =
            problem->shape.ragged ? (const int64_t *)stage->row_offsets.start : NULL;
        collection.of_nothing = result_of_nothing(problem);
    }
    stage->device->collect(&collection);
}

int64_t rb_bytes_not_written(const rb_problem *problem, const rb_returned *returned) {
    if (!rb_has_returned(returned) || rb_shape_is_whole(&problem->shape)) {
        return 0;
    }
    int64_t bytes = 0;
    for (int array = 0; array < RB_MOST_OUTPUTS; array++) {
        const rb_view *view = &returned->views[array];
        const int64_t due = rb_output_bytes(problem, array);
        const int64_t written = view->data ? (int64_t)rb_type_size(view->type) : 0;
        const bool is_left_out = array == 0 && rb_gives_index(problem);
        if ((view->data || is_left_out) && written < due &&
            !problem->operation->outputs[array].is_optional) {
            bytes += (due - written) * rb_output_count(problem, array);
        }
    }
    return bytes;
}

bool rb_share_memory(const rb_returned *calls, int64_t count) {
    for (int array = 0; array < RB_MOST_OUTPUTS; array++) {
        for (int64_t call = 0; call < count; call++) {
            const void *data = calls[call].views[array].data;
            for (int64_t earlier = 0; data && earlier < call; earlier++) {
                if (calls[earlier].views[array].data == data) {
                    return true;
                }
            }
        }
    }
    return false;
}

/* As many as it has, but a view that repeats its elements or runs backwards may span fewer. */
static size_t bytes_to_download(const rb_view *view) {
    int64_t count = 1;
    int64_t span = 1;
    for (int axis = 0; axis < view->rank; axis++) {
        count *= view->extents[axis];
        span += view->strides[axis] > 0 ? (view->extents[axis] - 1) * view->strides[axis] : 0;
    }
    return count == 0 ? 0 : (size_t)(count < span ? count : span) * rb_type_size(view->type);
}

void rb_download_results(const rb_stage *stage, const rb_returned *returned) {
    for (int array = 0; array < rb_output_array_count(&stage->problem); array++) {
        const rb_view *view = &returned->views[array];
        const rb_buffer *own = &stage->outputs[array];
        if (stage->problem.operation->outputs[array].is_optional) {
            continue;
        }
        if (view->data) {
            stage->device->download(NULL, view->data, bytes_to_download(view));
        } else if (!rb_has_returned(returned) && (array == 0 || own->bytes)) {
            stage->device->download(NULL, own->start, own->bytes);
        }
    }
}

static bool came_back_narrow(const rb_problem *problem, const rb_view *view) {
    return view->data && view->type == problem->recipe.type;
}

static rb_own_precision own_precision_of(const rb_problem *problem, const rb_returned *returned) {
    const rb_bound *bound = &problem->operation->outputs[0].bound;
    if (!came_back_narrow(problem, returned->views) || !rb_may_come_back_narrow(problem)) {
        return (rb_own_precision){0};
    }
    const double length = (double)rb_shape_longest_row(&problem->shape);
    return (rb_own_precision){.applies = true,
                              .type = problem->recipe.type,
                              .counts_scale = !problem->is_proof && !bound->may_leave_range,
                              .least_scale = bound->has_logarithm ? 1 + log1p(length) : 0};
}

rb_giving rb_giving_of(const rb_problem *problem, const rb_strategy *strategy,
                       const rb_returned *returned) {
    if (!problem->operation->formula) {
        return (rb_giving){own_precision_of(problem, returned)};
    }
    rb_giving giving = {0};
    for (int k = 0; k < rb_output_array_count(problem); k++) {
        const bool is_given = !problem->operation->outputs[k].is_optional ||
                              returned->views[k].data || (strategy->flags & RB_OPTIONAL_OUTPUTS);
        const bool is_narrow = rb_type_of_output(problem, k) == problem->recipe.type ||
                               came_back_narrow(problem, &returned->views[k]);
        giving.left_out |= is_given ? 0 : RB_BIT(k);
        giving.narrow |= is_narrow && rb_has_slacks(problem, k) ? RB_BIT(k) : 0;
    }
    return giving;
}
