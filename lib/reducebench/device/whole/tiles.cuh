// How a block reads its tiles of a whole array. In one step, each thread issues several 16-byte
// loads and only then uses them, so that their latencies overlap.
#pragma once

#include <reducebench/device/whole/plan.cuh>

namespace rb {

template <class T>
struct Tiles : onepass::whole::Tiling {
    static constexpr int width = Vector<T>::width;

    const T *body; // the first vector

    Tiles(const T *input, int64_t n, const rb_launch &launch, int blocks_in_wave = 0)
        : Tiling(input, n, launch, blocks_in_wave), body(input + head) {}

    // Whether read_once() will do. A long step repeats the last vector, so there must be one.
    bool is_one_step(const rb_launch &launch, int loads = loads_in_flight) const {
        return tile <= loads * launch.block && vectors <= int64_t{tile} * launch.grid &&
               vectors <= INT32_MAX / width && peeled <= launch.block &&
               (loads <= loads_in_flight || vectors > 0);
    }

    // The same as read(), without its loops, whose set-up would be a tenth of a small call's time.
    template <int Loads = loads_in_flight, class Consumer>
    __device__ __forceinline__ void read_once(Consumer &consumer) const {
        const int thread = static_cast<int>(threadIdx.x);
        const int first = static_cast<int>(blockIdx.x) * tile;
        const int left = min(static_cast<int>(vectors) - first, tile);
        const T element = load_peeled();
        step<Loads, Order::ascending, true>(consumer, body + (first + thread) * width, left);
        if (has_peeled()) {
            consumer.add(element, head + peeled_offset(thread));
        }
    }

    // Calls consumer.add(vector, index of its first element) in the order of index given, and then
    // consumer.add(element, index). The whole block calls consumer.end_step() together, each time
    // that its threads have taken up to `Loads` vectors each.
    template <int Loads = loads_in_flight, Order Direction = Order::ascending, class Consumer>
    __device__ __forceinline__ void read(Consumer &consumer) const {
        const int thread = static_cast<int>(threadIdx.x);
        const int threads = static_cast<int>(blockDim.x);
        const T element = load_peeled();
        const unsigned block_wave = last_wave == 0 ? 0 : blockIdx.x / wave;
        const int64_t round = vectors_in(wave);
        const int64_t end =
            block_wave == last_wave ? vectors : (rounds - (rounds >> (block_wave + 1))) * round;
        int64_t first =
            (rounds - (rounds >> block_wave)) * round + vectors_in(blockIdx.x - block_wave * wave);
#pragma unroll 1
        for (; first < end; first += round) {
            const int64_t start = tile_start<Direction>(first);
            const T *from = body + (start + thread) * width;
            const int length = tile_length(start);
            const int per_step = Loads * threads;
            if constexpr (Direction == Order::ascending) {
#pragma unroll 1
                for (int left = length; left > 0; left -= per_step, from += per_step * width) {
                    step<Loads, Direction>(consumer, from, left);
                    consumer.end_step();
                }
            } else {
#pragma unroll 1
                for (int skipped = length <= per_step ? 0 : (length - 1) / per_step * per_step;
                     skipped >= 0; skipped -= per_step) {
                    step<Loads, Direction>(consumer, from + skipped * width, length - skipped);
                    consumer.end_step();
                }
            }
        }
        if (has_peeled()) {
            consumer.add(element, head + peeled_offset(thread));
#pragma unroll 1
            for (int i = thread + threads; i < peeled; i += threads) {
                consumer.add(stored(body)[peeled_offset(i)], head + peeled_offset(i));
            }
        }
    }

    template <Order Direction = Order::ascending>
    __device__ __forceinline__ void prefetch() const {
        const int64_t first = vectors_in(blockIdx.x);
        if (prefetches && blockIdx.x < wave && first < vectors && threadIdx.x == 0) {
            const int64_t start = tile_start<Direction>(first);
            prefetch_vectors(body + start * width,
                             min(tile_length(start), onepass::whole::tuning::max_prefetch_vectors));
        }
    }

    // Where peeled element i lies, counted from `body`.
    __device__ __forceinline__ int64_t peeled_offset(int i) const {
        return i - head + (i < head ? 0 : vectors * width);
    }

  private:
    // Where a tile starts in the array, if it starts `first` vectors into the order of reading.
    template <Order Direction>
    __device__ __forceinline__ int64_t tile_start(int64_t first) const {
        return Direction == Order::ascending ? first : last_tile - first;
    }

    __device__ __forceinline__ int64_t vectors_in(unsigned count) const {
        return static_cast<int64_t>(static_cast<uint64_t>(count) * static_cast<unsigned>(tile));
    }

    __device__ __forceinline__ int tile_length(int64_t first) const {
        return static_cast<int>(min(vectors - first, static_cast<int64_t>(tile)));
    }

    __device__ __forceinline__ bool has_peeled() const {
        return blockIdx.x == 0 && static_cast<int>(threadIdx.x) < peeled;
    }

    // Loaded first and used last, so that it costs no second trip to memory.
    __device__ __forceinline__ T load_peeled() const {
        return has_peeled() ? stored(body)[peeled_offset(static_cast<int>(threadIdx.x))] : T{};
    }

    // The block has `left` vectors to go, of which this thread's first is at `from`.
    template <int Loads, Order Direction, bool Once = false, class Consumer>
    __device__ __forceinline__ void step(Consumer &consumer, const T *from, int left) const {
        const unsigned stride = blockDim.x * width;
        const auto exists = [=](int k) {
            return static_cast<int>(k * blockDim.x + threadIdx.x) < left;
        };
        Vector<T> loaded[Loads] = {};
#pragma unroll
        for (int i = 0; i < Loads; i++) {
            const int k = Direction == Order::ascending ? i : Loads - 1 - i;
            if constexpr (Once && Loads > loads_in_flight) {
                // There are too few predicates for so many, so spare loads repeat the last vector.
                const int thread = static_cast<int>(threadIdx.x);
                const int vector = min(k * static_cast<int>(blockDim.x) + thread, left - 1);
                loaded[k] = load_vector(from + (vector - thread) * width);
            } else if (exists(k)) {
                loaded[k] = load_vector(from + k * stride);
            }
        }
        if constexpr (Once) {
            // Or the compiler saves registers by waiting for some loads before it issues the rest.
            __syncwarp();
        }
#pragma unroll
        for (int i = 0; i < Loads; i++) {
            const int k = Direction == Order::ascending ? i : Loads - 1 - i;
            if (exists(k)) {
                consumer.add(loaded[k], head + (from - body) + k * stride);
            }
        }
    }
};

} // namespace rb
