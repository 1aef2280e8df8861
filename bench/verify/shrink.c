#include "verify/shrink.h"

#include "support/clock.h"
#include "verify/patterns.h"

enum { TRIES_FOR_A_RACE = 3 };
static const double longest_search_s = 1.5;

/* Takes the candidate if it fails too. */
static bool keep_if_failing(rb_examiner *examiner, rb_verify_case *one, rb_verify_input candidate) {
    rb_verify_case next = *one;
    next.input = candidate;
    if (rb_misfit(examiner->request, one->operation, &candidate.shape,
                  candidate.segment.name ? &candidate.segment : NULL)) {
        return false;
    }
    const rb_problem problem = rb_case_problem(examiner, &next);
    next.input.shape.tensor.axes = one->operation->formula && !candidate.segment.name
                                       ? problem.shape.given.axes
                                       : candidate.shape.tensor.axes;
    const int64_t passes = rb_pattern_passes(candidate.pattern, &problem, false);
    if (passes == 0 ||
        !rb_entry_supports(&examiner->request->registry.items[one->entry], &problem)) {
        return false;
    }
    for (int try = 0; try < (rb_is_past_int32(&candidate) ? 1 : TRIES_FOR_A_RACE); try++) {
        next.pass = (one->pass + try) % passes;
        if (rb_examine(examiner, &next).kind == RB_FAILED) {
            *one = next;
            return true;
        }
    }
    return false;
}

/* With the strides that its extents now call for. */
static rb_verify_input laid_out(rb_verify_input input, rb_order order) {
    input.shape.tensor = rb_laid_out(input.shape.tensor, order);
    return input;
}

static bool shrink_extent(rb_examiner *examiner, rb_verify_case *one, int axis, double deadline) {
    const rb_tensor *tensor = &one->input.shape.tensor;
    const int64_t at_first = tensor->extents[axis];
    int64_t passing = -1;
    while (tensor->extents[axis] - passing > 1 && rb_seconds() < deadline) {
        /* Small extents one by one, then by halves. */
        const int64_t extent =
            passing < 8 ? passing + 1 : passing + (tensor->extents[axis] - passing) / 2;
        rb_verify_input smaller = one->input;
        smaller.shape.tensor.extents[axis] = extent;
        if (!keep_if_failing(examiner, one, laid_out(smaller, rb_order_of(tensor)))) {
            passing = extent;
        }
    }
    return tensor->extents[axis] < at_first;
}

static rb_verify_input without_axis(rb_verify_input input, int axis) {
    rb_tensor *tensor = &input.shape.tensor;
    const rb_order order = rb_order_of(tensor);
    tensor->rank--;
    memmove(&tensor->extents[axis], &tensor->extents[axis + 1],
            (size_t)(tensor->rank - axis) * sizeof *tensor->extents);
    tensor->axes = (tensor->axes & (RB_BIT(axis) - 1)) | tensor->axes >> (axis + 1) << axis;
    return laid_out(input, order);
}

static void shrink_shape(rb_examiner *examiner, rb_verify_case *one) {
    const double deadline = rb_seconds() + longest_search_s;
    const rb_tensor *tensor = &one->input.shape.tensor;
    /* One extent may let another shrink, so go round until none does. */
    for (int axis = 0, unchanged = 0; unchanged < tensor->rank; axis = (axis + 1) % tensor->rank) {
        unchanged = shrink_extent(examiner, one, axis, deadline) ? 1 : unchanged + 1;
    }
    if (rb_is_past_int32(&one->input)) {
        return;
    }
    for (int axis = tensor->rank - 1; axis >= 0; axis--) {
        /* NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): a rank is not negative */
        if (tensor->extents[axis] == 1 && tensor->axes != RB_BIT(axis)) {
            keep_if_failing(examiner, one, without_axis(one->input, axis));
        }
    }
    if (rb_order_of(tensor) != RB_C_ORDER) {
        keep_if_failing(examiner, one, laid_out(one->input, RB_C_ORDER));
    }
}

/* Fewer bins, and then the plainest keys. */
static void shrink_keys(rb_examiner *examiner, rb_verify_case *one) {
    const rb_key_source *keys = &one->input.shape.keys;
    rb_verify_input plainer = one->input;
    for (plainer.shape.keys.range = 1;
         plainer.shape.keys.range < keys->range && !keep_if_failing(examiner, one, plainer);) {
        plainer.shape.keys.range *= 2;
    }
    plainer = one->input;
    plainer.shape.keys.kind = RB_UNIFORM_KEYS;
    keep_if_failing(examiner, one, plainer);
}

void rb_shrink(rb_examiner *examiner, rb_verify_case *one) {
    for (int part = 0; part < 4 && !rb_is_past_int32(&one->input); part++) {
        rb_verify_input plainer = one->input;
        plainer.offset = part == 0 ? 0 : plainer.offset;
        plainer.launch.items = part == 1 ? 0 : plainer.launch.items;
        plainer.launch.grid = part == 2 ? 0 : plainer.launch.grid;
        plainer.launch.block = part == 3 ? 0 : plainer.launch.block;
        keep_if_failing(examiner, one, plainer);
    }
    const rb_key_source *keys = &one->input.shape.keys;
    if (keys->range && !keys->file && !rb_is_past_int32(&one->input)) {
        shrink_keys(examiner, one);
    }
    if (!examiner->request->file && !one->input.segment.listed && !keys->file) {
        shrink_shape(examiner, one);
    }
}
