// Reads an array of any length and alignment as tiles of 16-byte vectors, and a few loose elements
// at its two ends. The tiles are dealt out in rounds, one to each block of a wave. If the grid has
// several waves, each takes half of the rounds that are left, and the last takes the rest: so most
// of the work pays little for starting and ending blocks, and the multiprocessors finish together.
#pragma once

#include <algorithm>
#include <cstdint>
#include <reducebench/block/reduce.cuh>
#include <reducebench/device/launch.cuh>
#include <reducebench/device/launch_shape.cuh>
#include <reducebench/thread/vector.cuh>

namespace rb {

// A prefetch of more than this only competes with the loads, in all or in one block.
constexpr int max_prefetched_bytes = 9 << 20;
constexpr int max_prefetched_vectors = 1024;

template <class T>
struct Tiles {
    static constexpr int width = Vector<T>::width;

    const T *body; // the first vector
    int64_t vectors;
    int head;      // loose elements before the first vector
    int loose;     // those, and the ones after the last vector
    int tile;      // vectors
    unsigned wave; // blocks
    unsigned last_wave = 0;
    int64_t rounds = 0;
    int64_t last_tile; // its first vector
    bool prefetches;

    // The grid is one wave, unless it is a multiple of `blocks_in_wave` with work for each wave.
    Tiles(const T *input, int64_t n, const rb_launch &shape, int blocks_in_wave = 0)
        : tile(shape.block * (shape.items / width)), wave(shape.grid) {
        // Vectors start on a cache line, so that a warp's load touches four lines and not five.
        // Over many rounds a block's warps drift apart, and then each load is best in one piece.
        const bool is_long = blocks_in_wave > 0 && n / width > int64_t{tile} * shape.grid;
        const size_t boundary = is_long ? warp_size * vector_bytes : line_bytes;
        const auto to_line = (0 - reinterpret_cast<uintptr_t>(input)) % boundary / sizeof(T);
        head = fills_vectors<T> ? static_cast<int>(std::min<int64_t>(n, to_line)) : 0;
        body = input + head;
        vectors = (n - head) / width;
        loose = static_cast<int>(n - vectors * width);
        if (blocks_in_wave > 0 && shape.grid % blocks_in_wave == 0) {
            const int waves = shape.grid / blocks_in_wave;
            rounds = divide_up(vectors, int64_t{tile} * blocks_in_wave);
            if (waves < 64 && rounds >> (waves - 1) != 0) {
                wave = blocks_in_wave;
                last_wave = waves - 1;
            }
        }
        if (last_wave == 0 && vectors > 0) {
            // Shorter tiles give every block a share of the last round.
            const int64_t slots = divide_up(vectors, int64_t{tile} * wave) * wave;
            tile = static_cast<int>(
                std::min<int64_t>(tile, divide_up(vectors, slots * warp_size) * warp_size));
        }
        last_tile = (divide_up(vectors, tile) - 1) * tile;
        const int64_t prefetched = int64_t{std::min(tile, max_prefetched_vectors)} * wave;
        prefetches = fills_vectors<T> &&
                     std::min(vectors, prefetched) <= max_prefetched_bytes / vector_bytes;
    }

    // Whether read_once() will do. A long step repeats the last vector, so there must be one.
    bool is_one_step(const rb_launch &shape, int loads = loads_in_flight) const {
        return tile <= loads * shape.block && vectors <= int64_t{tile} * shape.grid &&
               vectors <= INT32_MAX / width && loose <= shape.block &&
               (loads <= loads_in_flight || vectors > 0);
    }

    // As read(), without its loops, whose set-up would be a tenth of a small call's time.
    template <int Loads = loads_in_flight, class Reader>
    __device__ __forceinline__ void read_once(Reader &reader) const {
        const int thread = static_cast<int>(threadIdx.x);
        const int first = static_cast<int>(blockIdx.x) * tile;
        const int left = min(static_cast<int>(vectors) - first, tile);
        const T element = load_loose();
        step<Loads, Order::rising, true>(reader, body + (first + thread) * width, left);
        if (has_loose()) {
            reader.take(element, head + loose_place(thread));
        }
    }

    // Calls reader.take(vector, index of its first element) in the order of index given, and then
    // reader.take(element, index). The whole block calls reader.end_step() together, each time that
    // its threads have taken up to `Loads` vectors each.
    template <int Loads = loads_in_flight, Order Way = Order::rising, class Reader>
    __device__ __forceinline__ void read(Reader &reader) const {
        const int thread = static_cast<int>(threadIdx.x);
        const int threads = static_cast<int>(blockDim.x);
        const T element = load_loose();
        const unsigned own_wave = last_wave == 0 ? 0 : blockIdx.x / wave;
        const int64_t round = tiles_long(wave);
        const int64_t end =
            own_wave == last_wave ? vectors : (rounds - (rounds >> (own_wave + 1))) * round;
        int64_t first =
            (rounds - (rounds >> own_wave)) * round + tiles_long(blockIdx.x - own_wave * wave);
#pragma unroll 1
        for (; first < end; first += round) {
            const int64_t start = placed<Way>(first);
            const T *from = body + (start + thread) * width;
            const int length = tile_length(start);
            const int each = Loads * threads;
            if constexpr (Way == Order::rising) {
#pragma unroll 1
                for (int left = length; left > 0; left -= each, from += each * width) {
                    step<Loads, Way>(reader, from, left);
                    reader.end_step();
                }
            } else {
#pragma unroll 1
                for (int skipped = length <= each ? 0 : (length - 1) / each * each; skipped >= 0;
                     skipped -= each) {
                    step<Loads, Way>(reader, from + skipped * width, length - skipped);
                    reader.end_step();
                }
            }
        }
        if (has_loose()) {
            reader.take(element, head + loose_place(thread));
#pragma unroll 1
            for (int i = thread + threads; i < loose; i += threads) {
                reader.take(stored(body)[loose_place(i)], head + loose_place(i));
            }
        }
    }

    template <Order Way = Order::rising>
    __device__ __forceinline__ void prefetch() const {
        const int64_t first = tiles_long(blockIdx.x);
        if (prefetches && blockIdx.x < wave && first < vectors && threadIdx.x == 0) {
            const int64_t start = placed<Way>(first);
            prefetch_vectors(body + start * width, min(tile_length(start), max_prefetched_vectors));
        }
    }

    // Where loose element i lies, counted from `body`.
    __device__ __forceinline__ int64_t loose_place(int i) const {
        return i - head + (i < head ? 0 : vectors * width);
    }

  private:
    // Where the tile starts that is `first` vectors into the reading.
    template <Order Way>
    __device__ __forceinline__ int64_t placed(int64_t first) const {
        return Way == Order::rising ? first : last_tile - first;
    }

    __device__ __forceinline__ int64_t tiles_long(unsigned count) const {
        return static_cast<int64_t>(static_cast<uint64_t>(count) * static_cast<unsigned>(tile));
    }

    __device__ __forceinline__ int tile_length(int64_t first) const {
        return static_cast<int>(min(vectors - first, static_cast<int64_t>(tile)));
    }

    __device__ __forceinline__ bool has_loose() const {
        return blockIdx.x == 0 && static_cast<int>(threadIdx.x) < loose;
    }

    // Loaded first and used last, so that it costs no second trip to memory.
    __device__ __forceinline__ T load_loose() const {
        return has_loose() ? stored(body)[loose_place(static_cast<int>(threadIdx.x))] : T{};
    }

    // The block has `left` vectors to go, of which this thread's first is at `from`.
    template <int Loads, Order Way, bool Once = false, class Reader>
    __device__ __forceinline__ void step(Reader &reader, const T *from, int left) const {
        const unsigned stride = blockDim.x * width;
        const auto exists = [=](int k) {
            return static_cast<int>(k * blockDim.x + threadIdx.x) < left;
        };
        Vector<T> loaded[Loads] = {};
#pragma unroll
        for (int i = 0; i < Loads; i++) {
            const int k = Way == Order::rising ? i : Loads - 1 - i;
            if constexpr (Once && Loads > loads_in_flight) {
                // There are too few predicates for so many, so spare loads repeat the last vector.
                const int thread = static_cast<int>(threadIdx.x);
                const int place = min(k * static_cast<int>(blockDim.x) + thread, left - 1);
                loaded[k] = load_vector(from + (place - thread) * width);
            } else if (exists(k)) {
                loaded[k] = load_vector(from + k * stride);
            }
        }
        if constexpr (Once) {
            __syncwarp(); // or the compiler saves registers by waiting for some loads before the
                          // rest
        }
#pragma unroll
        for (int i = 0; i < Loads; i++) {
            const int k = Way == Order::rising ? i : Loads - 1 - i;
            if (exists(k)) {
                reader.take(loaded[k], head + (from - body) + k * stride);
            }
        }
    }
};

} // namespace rb
