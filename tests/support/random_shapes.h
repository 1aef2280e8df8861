#pragma once

#include "model/shape.h"
#include "support/random.h"

/* Of up to four axes, in either order, with extents of 0 and 1 now and then. */
static inline rb_tensor random_tensor(uint64_t *random, uint64_t largest_extent, bool scans) {
    const int rank = 1 + (int)(rb_random_next(random) % 4);
    int64_t extents[RB_MAX_RANK];
    for (int axis = 0; axis < rank; axis++) {
        const uint64_t draw = rb_random_next(random) % 32;
        extents[axis] =
            draw < 5 ? draw > 0 : 2 + (int64_t)(rb_random_next(random) % largest_extent);
    }
    rb_tensor tensor = rb_dense_tensor(rank, extents, rb_random_next(random) % 3 == 0);
    do {
        tensor.axes = 1 + (uint32_t)(rb_random_next(random) % (RB_BIT(rank) - 1));
    } while (scans && !rb_axes_are_neighbours(tensor.axes));
    tensor.scans = scans;
    return tensor;
}
