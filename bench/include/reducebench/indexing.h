/* Where the elements of any shape lie, for host and device code alike. A row is the elements of one
 * reduction or one scan, in order: summing a matrix over axis 0, each column is a row.
 *
 *     const rb_indexing where = rb_indexing_of(call);
 *     const int64_t start = rb_start_of_row(&where, row);
 *     for (int64_t j = 0; j < rb_length_of_row(&where, row); j++)
 *         ... input[start + rb_offset_along(&where.reduced, j)] ... */
#ifndef REDUCEBENCH_INDEXING_H
#define REDUCEBENCH_INDEXING_H

#include <reducebench/strategy.h>

/* Some axes of a tensor, outermost first. */
typedef struct rb_axis_list {
    int32_t rank;
    int64_t extents[RB_MAX_RANK], strides[RB_MAX_RANK];
} rb_axis_list;

typedef struct rb_indexing {
    int64_t n, rows;
    int64_t length;         /* of a full row, unless they are ragged */
    const int64_t *offsets; /* of ragged rows, in the back end's memory; otherwise NULL */
    rb_axis_list kept, reduced;
    int64_t result_stride; /* between the prefixes of one scan */
} rb_indexing;

RB_LOOKUP int rb_scans(const rb_case *what) {
    return (RB_BIT(what->shape) & RB_ALL_SCANS) != 0;
}

RB_LOOKUP void rb_append_axis(rb_axis_list *list, int64_t extent, int64_t stride) {
    list->extents[list->rank] = extent;
    list->strides[list->rank++] = stride;
}

/* For `what->tensor`, or for `what->written`. */
RB_LOOKUP rb_indexing rb_indexing_in(const rb_call *call, const rb_tensor *tensor) {
    const rb_case *what = call->what;
    rb_indexing where = {what->n, what->rows, 1, call->row_offsets, {0}, {0}, 1};
    if (!tensor) {
        where.length = what->row_length;
        rb_append_axis(&where.kept, what->rows, what->row_length);
        rb_append_axis(&where.reduced, what->row_length, 1);
        return where;
    }
    for (int axis = 0; axis < tensor->rank; axis++) {
        const int64_t extent = tensor->extents[axis];
        if (tensor->axes & RB_BIT(axis)) {
            rb_append_axis(&where.reduced, extent, tensor->strides[axis]);
            where.length *= extent;
        } else {
            rb_append_axis(&where.kept, extent, tensor->strides[axis]);
            where.result_stride *= where.reduced.rank > 0 ? extent : 1;
        }
    }
    return where;
}

RB_LOOKUP rb_indexing rb_indexing_of(const rb_call *call) {
    return rb_indexing_in(call, call->what->tensor);
}

/* In elements, of position `i` when these axes are counted through in C order. */
RB_LOOKUP int64_t rb_offset_along(const rb_axis_list *axes, int64_t i) {
    int64_t offset = 0;
    for (int axis = axes->rank - 1; axis > 0; axis--) {
        offset += i % axes->extents[axis] * axes->strides[axis];
        i /= axes->extents[axis];
    }
    return offset + i * axes->strides[0];
}

RB_LOOKUP int64_t rb_start_of_row(const rb_indexing *where, int64_t row) {
    return where->offsets ? where->offsets[row] : rb_offset_along(&where->kept, row);
}

/* With all the rows laid end to end, how many elements come before this one's. Row `rows` has n. */
RB_LOOKUP int64_t rb_elements_before(const rb_indexing *where, int64_t row) {
    if (where->offsets) {
        return where->offsets[row];
    }
    return row < where->rows ? row * where->length : where->n;
}

RB_LOOKUP int64_t rb_length_of_row(const rb_indexing *where, int64_t row) {
    return rb_elements_before(where, row + 1) - rb_elements_before(where, row);
}

/* With all the rows laid end to end, the one that holds element `i`. */
RB_LOOKUP int64_t rb_row_holding(const rb_indexing *where, int64_t i) {
    if (!where->offsets) {
        return i / where->length;
    }
    int64_t row = 0;
    for (int64_t past = where->rows; past - row > 1;) {
        const int64_t middle = row + (past - row) / 2;
        if (where->offsets[middle] <= i) {
            row = middle;
        } else {
            past = middle;
        }
    }
    return row;
}

/* Where a scan's first prefix goes. The others follow at `result_stride`. */
RB_LOOKUP int64_t rb_first_result_of_row(const rb_indexing *where, int64_t row) {
    const int64_t column = row % where->result_stride;
    return rb_elements_before(where, row - column) + column;
}

/* An RB_KEYED tensor as [outer][positions][width], whose results are [outer][bins][width]. */
typedef struct rb_keyed_layout {
    int64_t outer, positions, width;
    int is_dense; /* the input is in C order, with no gaps */
} rb_keyed_layout;

RB_LOOKUP rb_keyed_layout rb_keyed_layout_of(const rb_case *what) {
    const rb_tensor *tensor = what->tensor;
    rb_keyed_layout layout = {1, 1, 1, 1};
    int64_t stride = 1;
    for (int axis = tensor->rank - 1; axis >= 0; axis--) {
        /* NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): a rank is not negative */
        const int64_t extent = tensor->extents[axis];
        if (tensor->axes == RB_BIT(axis)) {
            layout.positions = extent;
        } else if (tensor->axes < RB_BIT(axis)) {
            layout.width *= extent;
        } else {
            layout.outer *= extent;
        }
        layout.is_dense &= extent == 1 || tensor->strides[axis] == stride || what->n == 0;
        stride *= extent;
    }
    return layout;
}

/* Whether it is a `histogram`, which has the operator of `count` and no values. */
static inline int rb_counts_keys(const rb_case *what) {
    return what->shape == RB_KEYED && __builtin_strcmp(what->operation, "histogram") == 0;
}

#endif
