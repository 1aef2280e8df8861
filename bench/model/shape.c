#include "model/shape.h"

#include <math.h>
#include <stdlib.h>

static bool is_reduced(const rb_tensor *tensor, int axis) {
    return (tensor->axes & RB_BIT(axis)) != 0;
}

bool rb_check_extents(int rank, const int64_t *extents, rb_error *error) {
    if (rank > RB_MAX_RANK) {
        return rb_error_set(error, "has more than %d axes", RB_MAX_RANK);
    }
    /* An extent of 0 excuses nothing, since the others may still count the results. */
    int64_t product = 1;
    for (int axis = 0; axis < rank; axis++) {
        if (__builtin_mul_overflow(product, extents[axis] ? extents[axis] : 1, &product) ||
            product > RB_LARGEST_SIZE) {
            return rb_error_set(error, "is too large; the limit is 2^56 elements");
        }
    }
    return true;
}

bool rb_check_strides(const rb_tensor *tensor, rb_error *error) {
    double reach[RB_MAX_RANK];
    double span = 1;
    for (int axis = 0; axis < tensor->rank; axis++) {
        reach[axis] = fabs((double)(tensor->extents[axis] - 1) * (double)tensor->strides[axis]);
        span += reach[axis];
    }
    if (span > (double)RB_LARGEST_SIZE) {
        return rb_error_set(error, "reach too far; the limit is 2^56 elements");
    }
    for (int axis = 0; axis < tensor->rank; axis++) {
        const int64_t step = llabs(tensor->strides[axis]);
        double inside = 0;
        for (int other = 0; other < tensor->rank; other++) {
            inside += other != axis && llabs(tensor->strides[other]) <= step ? reach[other] : 0;
        }
        if (reach[axis] > 0 && (double)step <= inside) {
            return rb_error_set(error,
                                "make axis %d overlap or interleave with another; a stride must be "
                                "0, or step past all that the shorter ones reach",
                                axis);
        }
    }
    return true;
}

rb_tensor rb_dense_tensor(int rank, const int64_t *extents, bool fortran_order) {
    rb_tensor tensor = {.size = sizeof tensor, .rank = rank, .axes = RB_BIT(rank) - 1};
    for (int axis = 0; axis < rank; axis++) {
        tensor.extents[axis] = extents[axis];
    }
    return rb_laid_out(tensor, fortran_order ? RB_F_ORDER : RB_C_ORDER);
}

rb_tensor rb_flat_tensor(int64_t n) {
    return rb_dense_tensor(1, &n, false);
}

static int64_t extent_product(const rb_tensor *tensor, uint32_t axes) {
    int64_t product = 1;
    for (int axis = 0; axis < tensor->rank; axis++) {
        product *= axes & RB_BIT(axis) ? tensor->extents[axis] : 1;
    }
    return product;
}

int64_t rb_tensor_elements(const rb_tensor *tensor) {
    return extent_product(tensor, ~0U);
}

bool rb_axes_are_neighbours(uint32_t axes) {
    return ((axes + (axes & -axes)) & axes) == 0;
}

/* Drops an extent of 1, and merges the axis into the last if the two step as one. */
static void append_axis(rb_tensor *tensor, int64_t extent, int64_t stride, bool reduced) {
    const int last = tensor->rank - 1;
    if (extent == 1) {
        return;
    }
    if (last >= 0 && is_reduced(tensor, last) == reduced &&
        tensor->strides[last] == extent * stride) {
        tensor->extents[last] *= extent;
        tensor->strides[last] = stride;
        return;
    }
    tensor->axes |= (uint32_t)reduced << tensor->rank;
    tensor->extents[tensor->rank] = extent;
    tensor->strides[tensor->rank++] = stride;
}

/* Puts the reduced axes in the order of memory. */
static void sort_reduced_axes(rb_tensor *tensor) {
    for (int a = 0; a < tensor->rank; a++) {
        for (int b = a + 1; b < tensor->rank && is_reduced(tensor, a); b++) {
            if (is_reduced(tensor, b) && llabs(tensor->strides[b]) > llabs(tensor->strides[a])) {
                const rb_tensor old = *tensor;
                tensor->extents[a] = old.extents[b];
                tensor->strides[a] = old.strides[b];
                tensor->extents[b] = old.extents[a];
                tensor->strides[b] = old.strides[a];
            }
        }
    }
}

static rb_tensor simplified(rb_tensor tensor, bool any_order) {
    rb_tensor simple = {.size = sizeof simple, .scans = tensor.scans};
    if (rb_tensor_elements(&tensor) == 0) {
        const int64_t length = extent_product(&tensor, tensor.axes);
        append_axis(&simple, extent_product(&tensor, ~tensor.axes), length, false);
        append_axis(&simple, length, 1, true);
        return simple;
    }
    if (any_order) {
        sort_reduced_axes(&tensor);
    }
    for (int axis = 0; axis < tensor.rank; axis++) {
        append_axis(&simple, tensor.extents[axis], tensor.strides[axis], is_reduced(&tensor, axis));
    }
    return simple;
}

static bool has_contiguous_rows(const rb_tensor *tensor, int64_t length) {
    bool contiguous = true;
    for (int axis = 0; axis < tensor->rank; axis++) {
        contiguous &= tensor->strides[axis] == (is_reduced(tensor, axis) ? 1 : length);
    }
    return contiguous;
}

bool rb_shape_is_contiguous(const rb_geometry *shape) {
    return shape->is_cut || (!shape->bins && has_contiguous_rows(&shape->tensor, shape->length));
}

static rb_shape classify(const rb_geometry *shape) {
    if (shape->is_cut && shape->ragged) {
        return shape->scans ? RB_RAGGED_SCAN : RB_RAGGED;
    }
    if (rb_shape_is_contiguous(shape) && (!shape->scans || rb_shape_scan_columns(shape) == 1)) {
        if (!shape->is_cut && shape->rows == 1) {
            return shape->scans ? RB_SCAN : RB_WHOLE;
        }
        if (shape->length > 0) {
            return shape->scans ? RB_ROW_SCAN : RB_ROWS;
        }
    }
    return shape->scans ? RB_AXIS_SCAN : RB_AXES;
}

/* How far the tensor reaches from its first element, in one direction of memory. */
static int64_t reach_of(const rb_tensor *tensor, int direction) {
    int64_t reach = 0;
    for (int axis = 0; axis < tensor->rank && rb_tensor_elements(tensor); axis++) {
        const int64_t step = tensor->strides[axis] * direction;
        reach += step > 0 ? (tensor->extents[axis] - 1) * step : 0;
    }
    return reach;
}

rb_geometry rb_tensor_geometry(const rb_tensor *tensor, bool any_order) {
    rb_geometry shape = {.scans = tensor->scans,
                         .n = rb_tensor_elements(tensor),
                         .origin = reach_of(tensor, -1),
                         .rows = extent_product(tensor, ~tensor->axes),
                         .length = extent_product(tensor, tensor->axes),
                         .given = *tensor,
                         .tensor = simplified(*tensor, any_order && !tensor->scans)};
    shape.span = shape.n ? shape.origin + 1 + reach_of(tensor, 1) : 0;
    shape.form = classify(&shape);
    return shape;
}

rb_shape rb_form_among(const rb_geometry *shape, uint32_t forms) {
    const bool is_one_row = (shape->form == RB_WHOLE || shape->form == RB_SCAN) && shape->n > 0 &&
                            shape->given.axes != RB_BIT(shape->given.rank) - 1;
    if (is_one_row && !(forms & RB_BIT(shape->form))) {
        return shape->scans ? RB_ROW_SCAN : RB_ROWS;
    }
    return shape->form;
}

rb_geometry rb_segment_geometry(int64_t n, int64_t length, bool scans) {
    rb_geometry shape = {.scans = scans,
                         .n = n,
                         .span = n,
                         .rows = (n + length - 1) / length,
                         .length = length,
                         .given = rb_flat_tensor(n),
                         .is_cut = true};
    shape.form = classify(&shape);
    return shape;
}

rb_geometry rb_ragged_geometry(int64_t n, const rb_ragged_rows *rows, bool scans) {
    static int64_t no_offsets[1];
    static const rb_ragged_rows unknown = {.offsets = no_offsets};
    rb_geometry shape = {.scans = scans,
                         .n = n,
                         .span = n,
                         .rows = rows ? rows->count : 0,
                         .given = rb_flat_tensor(n),
                         .is_cut = true,
                         .ragged = rows ? rows : &unknown};
    shape.form = classify(&shape);
    return shape;
}

rb_geometry rb_keyed_geometry(const rb_tensor *tensor, int64_t bins, rb_type key_type) {
    rb_geometry shape = rb_tensor_geometry(tensor, false);
    shape.form = RB_KEYED;
    shape.tensor = *tensor;
    shape.rows *= bins;
    shape.bins = bins;
    shape.width = extent_product(tensor, ~(2 * tensor->axes - 1));
    shape.key_type = key_type;
    return shape;
}

rb_geometry rb_grouped_geometry(const rb_tensor *tensor, int64_t groups) {
    rb_tensor split = *tensor;
    for (int axis = split.rank++; axis > 1; axis--) {
        split.extents[axis] = split.extents[axis - 1];
        split.strides[axis] = split.strides[axis - 1];
    }
    split.extents[1] = groups;
    split.extents[2] /= groups;
    split.strides[1] *= split.extents[2];
    split.axes <<= 1;
    rb_geometry shape = rb_tensor_geometry(&split, false);
    shape.given = *tensor;
    shape.groups = groups;
    return shape;
}

bool rb_shape_is_whole(const rb_geometry *shape) {
    return !shape->is_cut && !shape->scans && !shape->bins && shape->rows == 1;
}

int64_t rb_shape_outputs(const rb_geometry *shape) {
    return shape->scans ? shape->n : shape->rows;
}

/* With all the rows laid end to end. */
static int64_t elements_before(const rb_geometry *shape, int64_t row) {
    if (shape->ragged) {
        return shape->ragged->offsets[row];
    }
    return rb_least(row * shape->length, shape->n);
}

int64_t rb_shape_row_length(const rb_geometry *shape, int64_t row) {
    return shape->keys ? rb_bin_length(shape->keys, rb_bin_of_row(shape, row))
                       : elements_before(shape, row + 1) - elements_before(shape, row);
}

int64_t rb_shape_longest_row(const rb_geometry *shape) {
    if (shape->keys) {
        return shape->keys->longest;
    }
    return shape->ragged ? shape->ragged->longest : rb_shape_row_length(shape, 0);
}

bool rb_shape_has_short_last_row(const rb_geometry *shape) {
    return shape->is_cut && !shape->ragged && shape->n % shape->length != 0;
}

bool rb_shape_is_reversed(const rb_geometry *shape) {
    bool is_reversed = false;
    for (int axis = 0; axis < shape->given.rank; axis++) {
        is_reversed |= shape->given.strides[axis] < 0;
    }
    return is_reversed;
}

static uint32_t broadcast_axes(const rb_geometry *shape) {
    uint32_t axes = 0;
    for (int axis = 0; axis < shape->tensor.rank && shape->n > 0; axis++) {
        const bool repeats = shape->tensor.strides[axis] == 0 && shape->tensor.extents[axis] > 1;
        axes |= repeats ? RB_BIT(axis) : 0;
    }
    return axes;
}

bool rb_shape_is_broadcast(const rb_geometry *shape) {
    return broadcast_axes(shape) != 0;
}

bool rb_shape_repeats_in_row(const rb_geometry *shape) {
    return (broadcast_axes(shape) & shape->tensor.axes) != 0;
}

rb_geometry rb_without_broadcast(const rb_geometry *shape) {
    if (!rb_shape_is_broadcast(shape)) {
        return *shape;
    }
    rb_tensor tensor = shape->tensor;
    for (int axis = 0; axis < tensor.rank; axis++) {
        tensor.extents[axis] = tensor.strides[axis] ? tensor.extents[axis] : 1;
    }
    return rb_tensor_geometry(&tensor, false);
}

int64_t rb_broadcast_output(const rb_geometry *shape, int64_t output, int64_t copy) {
    const rb_tensor *tensor = &shape->tensor;
    int64_t place = 0;
    int64_t stride = 1;
    for (int axis = tensor->rank - 1; axis >= 0; axis--) {
        if (shape->scans || !is_reduced(tensor, axis)) {
            int64_t *rest = tensor->strides[axis] ? &output : &copy;
            place += *rest % tensor->extents[axis] * stride;
            *rest /= tensor->extents[axis];
            stride *= tensor->extents[axis];
        }
    }
    return place;
}

bool rb_shape_has_empty_row(const rb_geometry *shape) {
    return shape->n == 0 || (shape->ragged && shape->ragged->has_empty);
}

static int64_t element_without_keys(const rb_geometry *shape, rb_position at) {
    if (shape->is_cut) {
        return elements_before(shape, at.row) + at.j;
    }
    const rb_tensor *tensor = &shape->tensor;
    int64_t element = shape->origin;
    for (int axis = tensor->rank - 1; axis >= 0; axis--) {
        int64_t *rest = is_reduced(tensor, axis) ? &at.j : &at.row;
        const int64_t extent = tensor->extents[axis];
        const int64_t carry = *rest < extent ? 0 : *rest / extent;
        element += (*rest - carry * extent) * tensor->strides[axis];
        *rest = carry;
    }
    return element;
}

int64_t rb_shape_element(const rb_geometry *shape, rb_position at) {
    if (shape->keys) {
        const int64_t line = at.row / shape->width;
        at = (rb_position){line / shape->bins * shape->width + at.row % shape->width,
                           rb_position_in_bin(shape->keys, line % shape->bins, at.j)};
    }
    return element_without_keys(shape, at);
}

rb_position rb_shape_prefix_end(const rb_geometry *shape, int64_t output) {
    int64_t row = shape->ragged ? 0 : output / shape->length;
    for (int64_t past = shape->ragged ? shape->rows : 0; past - row > 1;) {
        const int64_t middle = row + (past - row) / 2;
        *(elements_before(shape, middle) <= output ? &row : &past) = middle;
    }
    return (rb_position){row, output - elements_before(shape, row)};
}

/* The stride that the axis would have if the tensor were dense and ran forwards. */
static int64_t packed_stride(const rb_tensor *tensor, int axis) {
    int64_t stride = 1;
    for (int other = 0; other < tensor->rank; other++) {
        const int64_t longer = llabs(tensor->strides[other]) - llabs(tensor->strides[axis]);
        stride *= longer < 0 || (longer == 0 && other > axis) ? tensor->extents[other] : 1;
    }
    return stride;
}

rb_tensor rb_packed_tensor(const rb_tensor *tensor) {
    rb_tensor packed = *tensor;
    bool is_broadcast = rb_tensor_elements(tensor) == 0;
    for (int axis = 0; axis < tensor->rank; axis++) {
        packed.strides[axis] = packed_stride(tensor, axis);
        is_broadcast |= tensor->strides[axis] == 0 && tensor->extents[axis] > 1;
    }
    return is_broadcast ? rb_laid_out(packed, RB_C_ORDER) : packed;
}

static rb_position position_without_keys(const rb_geometry *shape, int64_t before) {
    if (shape->is_cut) {
        return rb_shape_prefix_end(shape, before);
    }
    const rb_tensor *tensor = &shape->tensor;
    rb_position at = {0, 0};
    for (int axis = 0; axis < tensor->rank; axis++) {
        int64_t *number = is_reduced(tensor, axis) ? &at.j : &at.row;
        const int64_t extent = tensor->extents[axis];
        const int64_t along = before / packed_stride(tensor, axis) % extent;
        *number = *number * extent + (tensor->strides[axis] < 0 ? extent - 1 - along : along);
    }
    return at;
}

rb_position rb_shape_position(const rb_geometry *shape, int64_t before) {
    const rb_position at = position_without_keys(shape, before);
    if (!shape->keys) {
        return at;
    }
    const int64_t bin = rb_key_at(shape->keys, at.j);
    if (bin < 0 || bin >= shape->bins) {
        return (rb_position){-1, 0};
    }
    return (rb_position){(at.row / shape->width * shape->bins + bin) * shape->width +
                             at.row % shape->width,
                         rb_rank_in_bin(shape->keys, bin, at.j)};
}

int64_t rb_shape_element_after(const rb_geometry *shape, int64_t before) {
    return element_without_keys(shape, position_without_keys(shape, before));
}

/* -1 if there is none. */
static int last_reduced_axis(const rb_tensor *tensor) {
    return tensor->axes ? 31 - __builtin_clz(tensor->axes) : -1;
}

int64_t rb_shape_scan_columns(const rb_geometry *shape) {
    const int last = last_reduced_axis(&shape->tensor);
    return last < 0 ? 1 : extent_product(&shape->tensor, ~0U << (last + 1));
}

int64_t rb_shape_output(const rb_geometry *shape, rb_position at) {
    if (!shape->scans) {
        return at.row;
    }
    const int64_t columns = rb_shape_scan_columns(shape);
    return (elements_before(shape, at.row / columns) + at.j) * columns + at.row % columns;
}

rb_position rb_shape_output_end(const rb_geometry *shape, int64_t output) {
    if (!shape->scans) {
        return (rb_position){output, rb_shape_row_length(shape, output)};
    }
    const int64_t columns = rb_shape_scan_columns(shape);
    const rb_position last = rb_shape_prefix_end(shape, output / columns);
    return (rb_position){last.row * columns + output % columns, last.j + 1};
}

int64_t rb_shape_step(const rb_geometry *shape) {
    const int last = last_reduced_axis(&shape->tensor);
    return last < 0 ? 1 : shape->tensor.strides[last];
}

rb_slice rb_shape_slice(const rb_geometry *shape, rb_position at, int64_t end) {
    const int last = last_reduced_axis(&shape->tensor);
    rb_slice slice = {rb_shape_element(shape, at), rb_shape_step(shape), end - at.j};
    if (shape->keys && shape->keys->order) {
        slice.count = 1;
    } else if (last >= 0 && shape->tensor.extents[last] < shape->length) {
        const int64_t left = shape->tensor.extents[last] - at.j % shape->tensor.extents[last];
        slice.count = rb_least(left, slice.count);
    }
    return slice;
}
