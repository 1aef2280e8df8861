// Lays a box out in shared memory. Every stride there equals the input's, modulo 16 bytes, so
// chunks that are aligned in one are aligned in the other. plan.cuh defines the words.
#pragma once

#include <numeric>
#include <reducebench/block/staging.cuh>
#include <reducebench/device/boxes/cut.cuh>

namespace rb::onepass::boxes {

struct Arrangement {
    int64_t pitch[max_rank] = {}; // bytes
    int run_rank = 0;             // the axes below this lie within a run
    int64_t run_bytes;
    int64_t bytes;   // from the first element to the end of the last
    bool is_aligned; // every run starts a chunk

    Arrangement(const Cut &cut, bool input_is_aligned)
        : run_bytes(cut.work.element_bytes), bytes(run_bytes), is_aligned(input_is_aligned) {
        const MemoryOrder &order = cut.order;
        for (; run_rank < order.rank && joins_run(cut, run_rank); run_rank++) {
            pitch[run_rank] = stride(cut, run_rank);
            bytes += (cut.box[run_rank] - 1) * pitch[run_rank];
        }
        run_bytes = bytes;
        for (int k = 0; k < order.rank; k++) {
            const int64_t extent = order.axes[k].extent;
            const int64_t starts =
                k < run_rank ? std::gcd(cut.box[k] % extent, extent % cut.box[k]) : 1;
            is_aligned &= starts * stride(cut, k) % vector_bytes == 0;
        }
        for (int k = run_rank; k < order.rank; k++) {
            pitch[k] = best_pitch(cut, k);
            bytes += (cut.box[k] - 1) * pitch[k];
        }
    }

    // For one input in a stage: the box keeps its offset within a cache line, and ends on a chunk.
    int64_t room() const {
        return divide_up(bytes + tile_padding + 2 * vector_bytes, tile_padding) * tile_padding;
    }

  private:
    static constexpr int bank_bytes = 4;

    static int64_t stride(const Cut &cut, int axis) {
        return cut.order.axes[axis].stride * cut.work.element_bytes;
    }

    // A gap of less than a sector is read anyway.
    bool joins_run(const Cut &cut, int axis) const {
        const int64_t natural = stride(cut, axis);
        if (cut.box[axis] == 1) {
            return true;
        }
        return natural > 0 && natural < bytes + sector_bytes &&
               (bytes < sector_bytes || conflicts(cut, axis, natural) <= 2 ||
                conflicts(cut, axis, natural) <= conflicts(cut, axis, best_pitch(cut, axis)));
    }

    // The shortest that keeps the runs' chunks apart and has the fewest bank conflicts.
    int64_t best_pitch(const Cut &cut, int axis) const {
        int64_t least = bytes + (is_aligned ? 0 : vector_bytes - 1);
        least += (stride(cut, axis) - least) & (vector_bytes - 1);
        int64_t best = least;
        int fewest = cut.box[axis] == 1 ? 1 : conflicts(cut, axis, best);
        for (int64_t padding = vector_bytes;
             fewest > 1 && padding < line_bytes && 2 * padding <= least; padding += vector_bytes) {
            if (const int found = conflicts(cut, axis, least + padding); found < fewest) {
                best = least + padding;
                fewest = found;
            }
        }
        return best;
    }

    // Neighbouring threads that are at the same place along this axis.
    static int64_t threads_inside(const Cut &cut, int axis) {
        int64_t kept = 1;
        int64_t lines = 1;
        for (int k = 0; k < axis; k++) {
            kept *= cut.order.axes[k].reduced ? 1 : cut.box[k];
            lines *= cut.order.axes[k].reduced && k != cut.walk ? cut.loads_along(k) : 1;
        }
        if (!cut.order.axes[axis].reduced) {
            return kept < cut.inner_outputs ? kept : kept * cut.slices();
        }
        if (axis == cut.walk) {
            return cut.slices_along == 1 ? warp_size
                                         : cut.inner_outputs * (lines > 1 ? cut.slices_across : 1);
        }
        return cut.slices_across == 1
                   ? warp_size
                   : cut.inner_outputs * lines * (cut.walk < axis ? cut.slices_along : 1);
    }

    // The most words that one bank must give a warp, if groups of its lanes are `step` bytes apart
    // and each reads neighbouring elements. Vectors are served eight lanes at a time.
    static int conflicts(const Cut &cut, int axis, int64_t step) {
        const int load_bytes = cut.width * cut.work.element_bytes;
        const int lanes = std::clamp(line_bytes / load_bytes, 1, warp_size);
        const int64_t group = threads_inside(cut, axis);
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
