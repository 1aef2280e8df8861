// Lays a box out in shared memory. Every stride there equals the input's, modulo 16 bytes, so
// vectors that are aligned in one are aligned in the other. Host code; params.cuh describes boxes.
#pragma once

#include <numeric>
#include <reducebench/block/staging.cuh>
#include <reducebench/device/boxes/box.cuh>

namespace rb::onepass::boxes {

struct SharedLayout {
    int64_t pitch[max_rank] = {}; // bytes
    int chunk_rank = 0;           // the axes below this lie within a chunk
    int64_t chunk_bytes;
    int64_t bytes;   // from the first element to the end of the last
    bool is_aligned; // every chunk starts on a vector

    SharedLayout(const Box &box, bool input_is_aligned)
        : chunk_bytes(box.op.element_bytes), bytes(chunk_bytes), is_aligned(input_is_aligned) {
        const MemoryOrder &order = box.order;
        for (; chunk_rank < order.rank && extends_chunk(box, chunk_rank); chunk_rank++) {
            pitch[chunk_rank] = stride(box, chunk_rank);
            bytes += (box.extents[chunk_rank] - 1) * pitch[chunk_rank];
        }
        chunk_bytes = bytes;
        for (int k = 0; k < order.rank; k++) {
            const int64_t extent = order.axes[k].extent;
            const int64_t starts =
                k < chunk_rank ? std::gcd(box.extents[k] % extent, extent % box.extents[k]) : 1;
            is_aligned &= starts * stride(box, k) % vector_bytes == 0;
        }
        for (int k = chunk_rank; k < order.rank; k++) {
            pitch[k] = best_pitch(box, k);
            bytes += (box.extents[k] - 1) * pitch[k];
        }
    }

    // For one input in a stage: the box keeps its offset within a cache line, and ends on a vector.
    int64_t padded_bytes() const {
        return divide_up(bytes + tile_padding + 2 * vector_bytes, tile_padding) * tile_padding;
    }

  private:
    static constexpr int bank_bytes = 4;

    static int64_t stride(const Box &box, int axis) {
        return box.order.axes[axis].stride * box.op.element_bytes;
    }

    // A gap of less than a sector is read anyway.
    bool extends_chunk(const Box &box, int axis) const {
        const int64_t natural = stride(box, axis);
        if (box.extents[axis] == 1) {
            return true;
        }
        return natural > 0 && natural < bytes + sector_bytes &&
               (bytes < sector_bytes ||
                conflicts(box, axis, natural) <= tuning::tolerated_conflicts ||
                conflicts(box, axis, natural) <= conflicts(box, axis, best_pitch(box, axis)));
    }

    // The shortest that keeps the chunks' vectors apart and has the fewest bank conflicts.
    int64_t best_pitch(const Box &box, int axis) const {
        int64_t least = bytes + (is_aligned ? 0 : vector_bytes - 1);
        least += (stride(box, axis) - least) & (vector_bytes - 1);
        int64_t best = least;
        int fewest = box.extents[axis] == 1 ? 1 : conflicts(box, axis, best);
        for (int64_t padding = vector_bytes;
             fewest > 1 && padding < line_bytes && 2 * padding <= least; padding += vector_bytes) {
            if (const int found = conflicts(box, axis, least + padding); found < fewest) {
                best = least + padding;
                fewest = found;
            }
        }
        return best;
    }

    // Neighbouring threads that are at the same position along this axis.
    static int64_t threads_inside(const Box &box, int axis) {
        int64_t kept = 1;
        int64_t fibers = 1;
        for (int k = 0; k < axis; k++) {
            kept *= box.order.axes[k].reduced ? 1 : box.extents[k];
            fibers *= box.order.axes[k].reduced && k != box.fiber_axis ? box.loads_along(k) : 1;
        }
        if (!box.order.axes[axis].reduced) {
            return kept < box.inner_outputs ? kept : kept * box.slices();
        }
        if (axis == box.fiber_axis) {
            return box.slices_per_fiber == 1
                       ? warp_size
                       : box.inner_outputs * (fibers > 1 ? box.fiber_groups : 1);
        }
        return box.fiber_groups == 1 ? warp_size
                                     : box.inner_outputs * fibers *
                                           (box.fiber_axis < axis ? box.slices_per_fiber : 1);
    }

    // The most words that one bank must give a warp, if groups of its lanes are `step` bytes apart
    // and each reads neighbouring elements. Vectors are served eight lanes at a time.
    static int conflicts(const Box &box, int axis, int64_t step) {
        const int load_bytes = box.width * box.op.element_bytes;
        const int lanes = std::clamp(line_bytes / load_bytes, 1, warp_size);
        const int64_t group = threads_inside(box, axis);
        int words[warp_size] = {};
        int most = 1;
        int64_t last_word = -1;
        for (int lane = 0; group < lanes && lane < lanes; lane++) {
            const int64_t word = (lane / group * step + lane % group * load_bytes) / bank_bytes;
            most = word == last_word ? most : std::max(most, ++words[word % warp_size]);
            last_word = word;
        }
        return most;
    }
};

} // namespace rb::onepass::boxes
