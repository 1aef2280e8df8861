#include "check/returned.h"

#include "reference/fold.h"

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

void rb_collect(const rb_stage *stage, const rb_returned *returned, const int64_t *places,
                int64_t count, rb_outputs to) {
    if (!rb_has_returned(returned) || count == 0) {
        return;
    }
    const rb_problem *problem = &stage->problem;
    rb_collection collection = {
        .from = {returned->views[0], returned->views[1]},
        .to = {to.values, to.second},
        .types = {rb_type_of_output(problem, 0), rb_type_of_output(problem, 1)},
        .places = places,
        .count = count};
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
    int64_t each = 0;
    for (int array = 0; array < 2; array++) {
        const rb_view *view = &returned->views[array];
        const int64_t due = rb_output_bytes(problem, array);
        const int64_t written = view->data ? (int64_t)rb_type_size(view->type) : 0;
        const bool is_left_out = array == 0 && rb_gives_index(problem);
        each += (view->data || is_left_out) && written < due ? due - written : 0;
    }
    return each * rb_shape_outputs(&problem->shape);
}

bool rb_share_memory(const rb_returned *calls, int64_t count) {
    for (int array = 0; array < 2; array++) {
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
    const rb_buffer *buffers[] = {&stage->output, &stage->second_output};
    for (int array = 0; array < 2; array++) {
        const rb_view *view = &returned->views[array];
        if (view->data) {
            stage->device->download(NULL, view->data, bytes_to_download(view));
        } else if (!rb_has_returned(returned) && (array == 0 || buffers[array]->bytes)) {
            stage->device->download(NULL, buffers[array]->start, buffers[array]->bytes);
        }
    }
}

rb_own_precision rb_own_precision_of(const rb_problem *problem, const rb_returned *returned) {
    const rb_type type = problem->recipe.type;
    const rb_operand *output = &problem->operation->outputs[0];
    const bool came_back_narrow = returned->views[0].data && returned->views[0].type == type;
    if (!(came_back_narrow || output->has_input_type) || !rb_may_come_back_narrow(problem)) {
        return (rb_own_precision){0};
    }
    const double length = (double)rb_shape_longest_row(&problem->shape);
    return (rb_own_precision){.applies = true,
                              .type = type,
                              .counts_scale = !problem->is_proof && !output->has_input_type &&
                                              !output->bound.may_leave_range,
                              .least_scale = output->bound.has_logarithm ? 1 + log1p(length) : 0};
}
