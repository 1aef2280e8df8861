// Chooses a box's extents for a shape, and how threads share it. Host code; params.cuh describes
// boxes.
#pragma once

#include <reducebench/device/boxes/params.cuh>
#include <reducebench/device/launch_shape.cuh>
#include <reducebench/device/memory_order.cuh>
#include <reducebench/thread/vector.cuh>
#include <reducebench/warp/reduce.cuh>

namespace rb::onepass::boxes {

// What the choices need to know of an operator.
struct OpTraits {
    int element_bytes, inputs, state_bytes;
    bool loads_vectors;
    int resident_blocks; // that registers allow a multiprocessor
};

struct Box {
    const MemoryOrder &order;
    const OpTraits op;
    const int threads; // at most
    int64_t extents[max_rank] = {};
    int width = 1; // of a vector, if the innermost axis can be reduced by vectors
    int fiber_axis = -1;
    int64_t outputs = 1, fibers = 1, fiber_length = 1; // in a box
    int64_t inner_outputs = 1;                         // those inside the innermost reduced axis
    int64_t slices_per_fiber = 1, fiber_groups = 1;

    // Aims at a box of `elements`, with chunks of `chunk` elements, for up to `block` threads.
    Box(const MemoryOrder &axes, OpTraits traits, int64_t elements, int64_t chunk, int block)
        : order(axes), op(traits), threads(block) {
        std::fill(extents, extents + max_rank, 1);
        width = vector_width();
        // As few results as give long chunks. The reduced axes get the rest of the box, so that a
        // row ends in as few steps as it can, and further results get what that leaves.
        const int64_t fewest = fill(false, std::min<int64_t>(threads, outputs_in_chunk(chunk)));
        const int64_t length = fill(true, std::max<int64_t>(width, elements / fewest));
        int64_t most = std::max(fewest, elements / length);
        if (most > threads) {
            most = boxes(true) == 1 ? most - most % threads : threads;
        }
        outputs = fill(false, most);
        assign_threads();
    }

    int64_t boxes(bool reduced) const {
        int64_t count = 1;
        for (int k = 0; k < order.rank; k++) {
            count *=
                order.axes[k].reduced == reduced ? divide_up(order.axes[k].extent, extents[k]) : 1;
        }
        return count;
    }

    // The box's extent in what a thread loads at once.
    int64_t loads_along(int axis) const { return axis == 0 ? extents[0] / width : extents[axis]; }
    bool is_short() const {
        return order.length > 1 && order.length <= max_batch && boxes(true) == 1;
    }
    int64_t slices() const { return slices_per_fiber * fiber_groups; }

    // The same box, for an input that does not start on a vector.
    Box misaligned() const {
        Box box = *this;
        box.width = 1;
        box.assign_threads();
        return box;
    }

  private:
    // With fewer results than threads, several share each result, if their fibers stay long enough.
    void assign_threads() {
        int64_t loads = 1;
        fiber_axis = -1;
        fiber_length = inner_outputs = 1;
        for (int k = 0; k < order.rank; k++) {
            if (order.axes[k].reduced && loads_along(k) > fiber_length) {
                fiber_axis = k;
                fiber_length = loads_along(k);
            }
            loads *= order.axes[k].reduced ? loads_along(k) : 1;
            inner_outputs *= order.axes[k].reduced || loads > 1 ? 1 : extents[k];
        }
        fibers = loads / fiber_length;
        const int64_t threads_per_result = is_short() ? 1 : std::max<int64_t>(1, threads / outputs);
        fiber_groups = divide_up(fibers, divide_up(fibers, threads_per_result));
        const int64_t longest = std::max<int64_t>(1, fiber_length * width / tuning::min_fiber);
        slices_per_fiber = std::min({threads_per_result / fiber_groups, longest, fiber_length});
    }

    int vector_width() const {
        const int full = op.loads_vectors ? vector_bytes / op.element_bytes : 1;
        const MemoryOrder::Axis &inner = order.axes[0];
        bool fits =
            order.length > max_batch && inner.reduced && inner.stride == 1 && inner.out_stride <= 1;
        for (int k = 0; k < order.rank; k++) {
            fits &= (k == 0 ? inner.extent : order.axes[k].stride) % full == 0;
        }
        return fits ? full : 1;
    }

    // The results that the innermost `chunk` elements belong to.
    int64_t outputs_in_chunk(int64_t chunk) const {
        int64_t count = 1;
        for (int k = 0; k < order.rank && chunk > 1; k++) {
            count *= order.axes[k].reduced ? 1 : std::min(chunk, order.axes[k].extent);
            chunk = divide_up(chunk, order.axes[k].extent);
        }
        return count;
    }

    // Takes whole axes of one kind, innermost first, and a part of the next. Returns how much.
    int64_t fill(bool reduced, int64_t limit) {
        int64_t taken = 1;
        for (int k = 0; k < order.rank; k++) {
            if (order.axes[k].reduced == reduced) {
                extents[k] = part_of(k, std::max<int64_t>(1, limit / taken));
                taken *= extents[k];
                limit = extents[k] < order.axes[k].extent ? 0 : limit;
            }
        }
        return taken;
    }

    // Equal parts, rounded up to a multiple of the largest power of two that adds little overlap.
    int64_t part_of(int axis, int64_t limit) const {
        const int64_t extent = order.axes[axis].extent;
        const int64_t unit = axis == 0 ? width : 1;
        const int64_t parts = divide_up(extent, limit - limit % unit);
        int64_t part = divide_up(extent, parts * unit) * unit;
        for (int64_t round = 2 * unit; round <= line_bytes && parts > 1; round *= 2) {
            const int64_t rounded = divide_up(part, round) * round;
            part =
                rounded <= limit && rounded * parts <= extent + extent / tuning::max_overlap_parts
                    ? rounded
                    : part;
        }
        return part;
    }
};

} // namespace rb::onepass::boxes
