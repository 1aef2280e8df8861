// How a block reads keys and values in the order of memory.
#pragma once

#include <reducebench/device/keyed/pack.cuh>
#include <reducebench/device/keyed/table.cuh>
#include <reducebench/warp/scan.cuh>

namespace rb::onepass::keyed {

// A term for each lane from all over the input, for ExactSums to guess its scale by.
template <class K>
__device__ __forceinline__ typename K::Term sample_term(const typename K::Input *values,
                                                        const Keyed &shape, unsigned columns) {
    const int64_t position = shape.positions * lane_id() / warp_size;
    const int64_t at =
        position * shape.position_stride + columns * lane_id() / warp_size * shape.column_stride;
    return shape.positions == 0 ? K::Part::identity() : K::lift(stored(values)[at], position);
}

// Thread t takes column t % tile. In each step it takes Batches batches, each of N positions that
// follow one another. Alignment changes how they are loaded, but not who takes them. Threads past
// the last column or the last whole row of threads load what an earlier thread does.
template <class K, class Key, int N, int Batches>
class Reader {
    using Input = typename K::Input;

    const Key *keys;     // at this thread's first position
    const Input *values; // the same, in its column
    int64_t positions;   // from there on
    int64_t stride;
    Steps steps;
    unsigned first_bin, bins;
    bool has_packed_values, is_single;

    __device__ __forceinline__ int64_t first_of(unsigned step) const {
        return int64_t{step} * (Batches * steps.batch_positions);
    }

    template <class Value>
    __device__ __forceinline__ void load_whole(int64_t first, Batch<K, N> (&batches)[Batches],
                                               Value value) const {
        Pack<Key, N> packs[Batches];
#pragma unroll
        for (int b = 0; b < Batches; b++) {
            packs[b] = stream_pack<N>(keys + first + b * steps.batch_positions);
        }
#pragma unroll
        for (int b = 0; b < Batches; b++) {
#pragma unroll
            for (int i = 0; i < N; i++) {
                batches[b].terms[i] = K::lift(value(b, i), 0);
                batches[b].bins[i] = bin_of(packs[b][i], first_bin, bins);
            }
        }
    }

    __device__ __forceinline__ void load_guarded(int64_t first,
                                                 Batch<K, N> (&batches)[Batches]) const {
        const auto left = static_cast<int>(min(positions - first, int64_t{INT32_MAX}));
#pragma unroll
        for (int b = 0; b < Batches; b++) {
            const int start = b * static_cast<int>(steps.batch_positions);
            const Key *own_keys = keys + first + start;
            const Stored<Input> *own = stored(values) + (first + start) * stride;
#pragma unroll
            for (int i = 0; i < N; i++) {
                const bool exists = i < left - start;
                batches[b].bins[i] = exists ? bin_of(own_keys[i], first_bin, bins) : bins;
                batches[b].terms[i] =
                    K::lift(exists && K::has_values ? Input(own[i * stride]) : Input{}, 0);
            }
        }
    }

  public:
    // `from` is the tile's first column, and the tile has `columns` of the input's.
    __device__ __forceinline__ Reader(const Input *from, const Key *all_keys, const Keyed &shape,
                                      Steps all_steps, unsigned tile, unsigned columns,
                                      unsigned first, unsigned count)
        : stride(shape.position_stride), steps(all_steps), first_bin(first), bins(count),
          has_packed_values(tile == 1 && stride == 1 && is_packed<N>(from)), is_single(tile == 1) {
        const unsigned start = min(threadIdx.x / tile * N, steps.batch_positions - N);
        keys = all_keys + start;
        values = from + min(threadIdx.x % tile, columns - 1) * shape.column_stride + start * stride;
        positions = shape.positions - start;
        steps.whole = is_packed<N>(all_keys) ? steps.whole : 0;
    }

    __device__ __forceinline__ void load(unsigned step, Batch<K, N> (&batches)[Batches]) const {
        const int64_t first = first_of(step);
        if (step >= steps.whole) {
            load_guarded(first, batches);
        } else if constexpr (!K::has_values) {
            load_whole(first, batches, [](int, int) { return Input{}; });
        } else if (has_packed_values) {
            Pack<Input, N> packs[Batches];
#pragma unroll
            for (int b = 0; b < Batches; b++) {
                packs[b] = stream_pack<N>(values + first + b * steps.batch_positions);
            }
            load_whole(first, batches, [&](int b, int i) { return packs[b][i]; });
        } else {
            Input loaded[Batches][N];
#pragma unroll
            for (int b = 0; b < Batches; b++) {
                const Stored<Input> *own =
                    stored(values) + (first + b * steps.batch_positions) * stride;
#pragma unroll
                for (int i = 0; i < N; i++, own += stride) {
                    loaded[b][i] = *own;
                }
            }
            load_whole(first, batches, [&](int b, int i) { return loaded[b][i]; });
        }
    }

    // Thread 0 asks L2 for a whole step, which then arrives while the block clears its table. A
    // step that does not exist is ignored.
    __device__ __forceinline__ void prefetch(unsigned step, unsigned width) const {
        if (threadIdx.x != 0 || step >= steps.whole) {
            return;
        }
        const auto ask = [](const auto *from, unsigned elements) {
            const auto skipped =
                static_cast<int>(-reinterpret_cast<uintptr_t>(from) % vector_bytes);
            prefetch_vectors(reinterpret_cast<const char *>(from) + skipped,
                             static_cast<int>(elements * sizeof *from - skipped) / vector_bytes);
        };
        ask(keys + first_of(step), Batches * steps.batch_positions);
        if (K::has_values && width != 0) {
            ask(values + first_of(step) * width, Batches * steps.batch_positions * width);
        }
    }

    // Sorted keys would queue for one cell. Where a warp sees equal neighbours, it adds their terms
    // in registers, in a fixed order, and the last of them keeps the total. All its lanes call
    // this.
    __device__ __forceinline__ void join_equal_keys(Batch<K, N> (&batches)[Batches]) const {
        using Part = typename K::Part;
        const unsigned front = batches[0].bins[0];
        const bool is_even = front == batches[0].bins[N - 1] && front != bins;
        if (__popc(__ballot_sync(full_warp, is_even)) < tuning::joining_lanes) {
            return;
        }
#pragma unroll
        for (Batch<K, N> &batch : batches) {
#pragma unroll
            for (int i = 1; i < N; i++) {
                if (batch.bins[i] == batch.bins[i - 1]) {
                    batch.terms[i] = Part::combine(batch.terms[i - 1], batch.terms[i]);
                    batch.bins[i - 1] = bins;
                }
            }
            if (is_single) {
                join_lanes(batch.bins[N - 1], batch.terms[N - 1]);
            }
        }
    }

  private:
    // A segmented scan.
    __device__ __forceinline__ void join_lanes(unsigned &bin, typename K::Term &term) const {
        const int lane = lane_id();
        const unsigned starts = __ballot_sync(full_warp, bin != shuffle_up(bin, 1)) | 1;
        const int reach = __clz(static_cast<int>(starts << (warp_size - 1 - lane)));
#pragma unroll
        for (int distance = 1; distance < warp_size; distance *= 2) {
            const auto earlier = shuffle_up(term, distance);
            if (distance <= reach) {
                term = K::Part::combine(earlier, term);
            }
        }
        if (((starts >> 1 | 1U << (warp_size - 1)) >> lane & 1) == 0) {
            bin = bins;
        }
    }
};

// The width of rows that lie end to end and that one tile covers, or else 0.
__host__ __device__ inline unsigned dense_width(const Keyed &shape, int tile) {
    const bool is_dense = shape.width == tile && shape.position_stride == tile &&
                          (shape.column_stride == 1 || tile == 1);
    return is_dense ? tile : 0;
}

} // namespace rb::onepass::keyed
