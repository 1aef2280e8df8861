#include "model/order.h"

#include <string.h>

const char *const rb_order_names[RB_ORDER_COUNT] = {
    "C",       "F",        "padded",        "stepped",   "channels-last",
    "swapped", "reversed", "reversed-last", "broadcast", "broadcast-last"};

/* The axis that has `depth` others inside it. */
static int axis_at(rb_order order, int rank, int depth) {
    const int in_c_order = rank - 1 - depth;
    switch (rank > 1 ? order : RB_C_ORDER) {
    case RB_F_ORDER: return depth;
    case RB_CHANNELS_LAST: return depth == 0 ? 1 : in_c_order + (in_c_order > 0);
    case RB_SWAPPED: return in_c_order < 2 ? 1 - in_c_order : in_c_order;
    default: return in_c_order;
    }
}

static int direction(rb_order order, int rank, int axis) {
    switch (order) {
    case RB_REVERSED: return -1;
    case RB_REVERSED_LAST: return axis == rank - 1 ? -1 : 1;
    case RB_BROADCAST: return axis != 0;
    case RB_BROADCAST_LAST: return axis != rank - 1;
    default: return 1;
    }
}

rb_tensor rb_laid_out(rb_tensor tensor, rb_order order) {
    const int64_t padding = order == RB_PADDED || order == RB_STEPPED ? 3 : 0;
    int64_t stride = order == RB_STEPPED ? 2 : 1;
    for (int depth = 0; depth < tensor.rank; depth++) {
        const int axis = axis_at(order, tensor.rank, depth);
        tensor.strides[axis] = stride * direction(order, tensor.rank, axis);
        const bool takes_room = tensor.strides[axis] && tensor.extents[axis];
        stride = stride * (takes_room ? tensor.extents[axis] : 1) + padding;
    }
    return tensor;
}

bool rb_has_order(const rb_tensor *tensor, rb_order order) {
    const rb_tensor laid_out = rb_laid_out(*tensor, order);
    return memcmp(laid_out.strides, tensor->strides, (size_t)tensor->rank * sizeof(int64_t)) == 0;
}

rb_order rb_order_of(const rb_tensor *tensor) {
    for (rb_order order = 0; order < RB_ORDER_COUNT; order++) {
        if (rb_has_order(tensor, order)) {
            return order;
        }
    }
    return RB_C_ORDER;
}

rb_tensor rb_with_usual_strides(rb_tensor tensor) {
    for (rb_order order = 0; order < RB_ORDER_COUNT; order++) {
        const rb_tensor named = rb_laid_out(tensor, order);
        bool differs = false;
        bool is_empty = false;
        for (int axis = 0; axis < tensor.rank; axis++) {
            differs |= tensor.extents[axis] > 1 && tensor.strides[axis] != named.strides[axis];
            is_empty |= tensor.extents[axis] == 0;
        }
        if (is_empty || !differs) {
            return named;
        }
    }
    for (int axis = 0; axis < tensor.rank; axis++) {
        tensor.strides[axis] = tensor.extents[axis] > 1 ? tensor.strides[axis] : 1;
    }
    return tensor;
}

bool rb_is_fortran_order(const rb_tensor *tensor) {
    return tensor->rank > 1 && tensor->strides[0] < tensor->strides[tensor->rank - 1];
}
