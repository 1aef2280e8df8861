/* Brings results that a strategy has left in memory of its own into the driver's outputs, where
 * they can be checked. This is never timed. */
#pragma once

#include "model/scalar.h"

typedef struct rb_collection {
    rb_view from[2]; /* one without data is left alone */
    void *to[2];
    rb_type types[2];
    const int64_t *places; /* the outputs to bring; NULL for the first `count` */
    int64_t count;
    /* Where outputs are not in C order: their axes in the order of memory, with the strides that C
     * order would give them. Otherwise its rank is 0. */
    rb_tensor order;

    /* Set where only indices were returned, to look their values up in. */
    const void *input;
    int64_t span; /* no index or element is this far from the first */
    rb_tensor tensor;
    const int64_t *row_offsets; /* in place of the tensor, for ragged rows */
    uint64_t of_nothing;        /* the value for an index that is outside the row */
} rb_collection;

/* Where item `i` lies, counting in C order along these axes. `i` is left at what is beyond them. */
RB_SHARED int64_t rb_strided_place(int rank, uint32_t axes, const int64_t *extents,
                                   const int64_t *strides, int64_t *i) {
    int64_t place = 0;
    for (int axis = rank - 1; axis >= 0; axis--) {
        if (axes & RB_BIT(axis)) {
            place += *i % extents[axis] * strides[axis];
            *i /= extents[axis];
        }
    }
    return place;
}

RB_SHARED uint64_t rb_value_at_index(const rb_collection *what, int64_t row, int64_t index) {
    if (index < 0 || index >= what->span) {
        return what->of_nothing;
    }
    int64_t element = 0;
    bool is_inside = false;
    if (what->row_offsets) {
        element = what->row_offsets[row] + index;
        is_inside = element < what->row_offsets[row + 1];
    } else {
        const rb_tensor *shape = &what->tensor;
        element =
            rb_strided_place(shape->rank, ~shape->axes, shape->extents, shape->strides, &row) +
            rb_strided_place(shape->rank, shape->axes, shape->extents, shape->strides, &index);
        is_inside = index == 0 && element < what->span;
    }
    return is_inside ? rb_load_bits(what->types[0], what->input, element) : what->of_nothing;
}

RB_SHARED void rb_collect_item(const rb_collection *what, int64_t k) {
    const int64_t output = what->places ? what->places[k] : k;
    for (int array = 0; array < 2; array++) {
        const rb_view *view = &what->from[array];
        if (view->data) {
            int64_t i = output;
            const rb_tensor *order = &what->order;
            const int64_t place =
                rb_strided_place(order->rank, ~0U, order->extents, order->strides, &i);
            i += place;
            const int64_t at = rb_strided_place(view->rank, ~0U, view->extents, view->strides, &i);
            const uint64_t bits = rb_load_bits(view->type, view->data, at);
            rb_store_bits(what->types[array], what->to[array], output,
                          rb_converted(what->types[array], view->type, bits));
        }
    }
    if (what->input) {
        const int64_t index = (int64_t)rb_load_bits(RB_I64, what->to[1], output);
        rb_store_bits(what->types[0], what->to[0], output, rb_value_at_index(what, output, index));
    }
}
