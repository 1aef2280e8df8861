// The box for a shape, and how threads share it. plan.cuh defines the words.
#pragma once

#include <reducebench/device/boxes/plan.cuh>
#include <reducebench/device/launch_shape.cuh>
#include <reducebench/device/memory_order.cuh>
#include <reducebench/thread/vector.cuh>
#include <reducebench/warp/reduce.cuh>

namespace rb::onepass::boxes {

// What the choices need to know of an operator.
struct Work {
    int element_bytes, inputs, state_bytes;
    bool takes_vectors;
    int resident_blocks; // that registers allow a multiprocessor
};

struct Cut {
    const MemoryOrder &order;
    const Work work;
    const int threads;          // at most
    int64_t box[max_rank] = {}; // its extents
    int width = 1;              // of a vector, if the innermost axis can be reduced by vectors
    int walk = -1;              // the axis of the lines
    int64_t outputs = 1, lines = 1, line_length = 1; // in a box
    int64_t inner_outputs = 1;                       // those inside the innermost reduced axis
    int64_t slices_along = 1, slices_across = 1;

    // Aims at a box of `elements`, with runs of `run` elements, for up to `threads`.
    Cut(const MemoryOrder &axes, Work of_operator, int64_t elements, int64_t run, int block)
        : order(axes), work(of_operator), threads(block) {
        std::fill(box, box + max_rank, 1);
        width = vector_width();
        // As few results as give long runs. The reduction gets the rest of the room, so that it
        // ends in as few steps as it can, and further results get what that leaves.
        const int64_t fewest = fill(false, std::min<int64_t>(threads, outputs_in_run(run)));
        const int64_t length = fill(true, std::max<int64_t>(width, elements / fewest));
        int64_t most = std::max(fewest, elements / length);
        if (most > threads) {
            most = boxes(true) == 1 ? most - most % threads : threads;
        }
        outputs = fill(false, most);
        share_out();
    }

    int64_t boxes(bool reduced) const {
        int64_t count = 1;
        for (int k = 0; k < order.rank; k++) {
            count *= order.axes[k].reduced == reduced ? divide_up(order.axes[k].extent, box[k]) : 1;
        }
        return count;
    }

    // The box's extent in what a thread loads at once.
    int64_t loads_along(int axis) const { return axis == 0 ? box[0] / width : box[axis]; }
    bool is_short() const {
        return order.length > 1 && order.length <= longest_batch && boxes(true) == 1;
    }
    int64_t slices() const { return slices_along * slices_across; }

    // The same box, for an input that does not start on a vector.
    Cut misaligned() const {
        Cut cut = *this;
        cut.width = 1;
        cut.share_out();
        return cut;
    }

  private:
    // Threads that the results leave over share each result, while their lines stay long enough.
    void share_out() {
        constexpr int shortest_line = 16;
        int64_t loads = 1;
        walk = -1;
        line_length = inner_outputs = 1;
        for (int k = 0; k < order.rank; k++) {
            if (order.axes[k].reduced && loads_along(k) > line_length) {
                walk = k;
                line_length = loads_along(k);
            }
            loads *= order.axes[k].reduced ? loads_along(k) : 1;
            inner_outputs *= order.axes[k].reduced || loads > 1 ? 1 : box[k];
        }
        lines = loads / line_length;
        const int64_t spare = is_short() ? 1 : std::max<int64_t>(1, threads / outputs);
        slices_across = divide_up(lines, divide_up(lines, spare));
        const int64_t longest = std::max<int64_t>(1, line_length * width / shortest_line);
        slices_along = std::min({spare / slices_across, longest, line_length});
    }

    int vector_width() const {
        const int full = work.takes_vectors ? vector_bytes / work.element_bytes : 1;
        const MemoryOrder::Axis &inner = order.axes[0];
        bool fits =
            order.length > longest_batch && inner.reduced && inner.stride == 1 && inner.place <= 1;
        for (int k = 0; k < order.rank; k++) {
            fits &= (k == 0 ? inner.extent : order.axes[k].stride) % full == 0;
        }
        return fits ? full : 1;
    }

    // The results that the innermost `run` elements belong to.
    int64_t outputs_in_run(int64_t run) const {
        int64_t count = 1;
        for (int k = 0; k < order.rank && run > 1; k++) {
            count *= order.axes[k].reduced ? 1 : std::min(run, order.axes[k].extent);
            run = divide_up(run, order.axes[k].extent);
        }
        return count;
    }

    // Takes whole axes of one kind, innermost first, and a part of the next. Returns how much.
    int64_t fill(bool reduced, int64_t room) {
        int64_t taken = 1;
        for (int k = 0; k < order.rank; k++) {
            if (order.axes[k].reduced == reduced) {
                box[k] = part_of(k, std::max<int64_t>(1, room / taken));
                taken *= box[k];
                room = box[k] < order.axes[k].extent ? 0 : room;
            }
        }
        return taken;
    }

    // Equal parts, rounded up to as round a number as repeats little of the axis.
    int64_t part_of(int axis, int64_t room) const {
        const int64_t extent = order.axes[axis].extent;
        const int64_t unit = axis == 0 ? width : 1;
        const int64_t parts = divide_up(extent, room - room % unit);
        int64_t part = divide_up(extent, parts * unit) * unit;
        for (int64_t round = 2 * unit; round <= line_bytes && parts > 1; round *= 2) {
            const int64_t rounded = divide_up(part, round) * round;
            part = rounded <= room && rounded * parts <= extent + extent / 32 ? rounded : part;
        }
        return part;
    }
};

} // namespace rb::onepass::boxes
