// Rows of one length, mapped so that every block reads about the same number of bytes with wide
// loads. Short rows share a block, which copies them to shared memory and gives each a team of
// lanes. A long row gets one block or several, and then a second launch joins their pieces.
#pragma once

#include <algorithm>
#include <reducebench/device/arrays.cuh>
#include <reducebench/device/partials.cuh>
#include <reducebench/thread/running.cuh>

namespace rb::onepass {
namespace fixed_rows {

constexpr int64_t long_row_bytes = 8192;
constexpr int64_t largest_share_bytes = 65536;
constexpr int longest_tiny_row = 3;

// The end of an input that was just written is still in L2, so it is read first.
__device__ __forceinline__ unsigned block_from_end() {
    return gridDim.x - 1 - blockIdx.x;
}

// Lanes that walk their rows in step would meet in one bank for many lengths. Starting each row
// this many elements in, and wrapping round, spreads them out.
template <class T>
__device__ int stagger(int length, int team_log) {
    constexpr int in_word = sizeof(T) < 4 ? 4 / sizeof(T) : 1;
    constexpr int in_banks = in_word * warp_size;
    const int team = lane_id() >> team_log;
    if (length >= in_banks) {
        return team * ((in_word << team_log) - length) & (in_banks - 1);
    }
    return team * (length & -length) / warp_size;
}

// Rows this short would spend most of their time on setting up a loop.
template <class Op>
__device__ __forceinline__ void tiny_rows(const typename Op::Input *tile, int count, int length,
                                          Results<typename Op::Output> to, int64_t first_row) {
#pragma unroll 1
    for (int row = static_cast<int>(threadIdx.x); row * length < count;
         row += static_cast<int>(blockDim.x)) {
        const int size = min(length, count - row * length);
        auto state = Op::lift(stored(tile)[row * length], 0);
#pragma unroll
        for (int i = 1; i < longest_tiny_row; i++) {
            if (i < size) {
                state = Op::combine(state, Op::lift(stored(tile)[row * length + i], i));
            }
        }
        store_result<Op>(to, first_row + row, state);
    }
}

template <class Op>
__global__ void __launch_bounds__(max_block)
    short_rows(Arrays<Op> arrays, int length, int rows_in_tile, int team_log) {
    const int64_t first_row = int64_t{block_from_end()} * rows_in_tile;
    const int64_t first = first_row * length;
    const int count = static_cast<int>(min(int64_t{rows_in_tile * length}, arrays.n - first));
    grid_dependency_sync();
    const auto *tile = copy_tile_async(tile_memory(), arrays.input + first, count);
    const int team = 1 << team_log;
    const int teams = static_cast<int>(blockDim.x) >> team_log;
    const int member = lane_id() & (team - 1);
    const int full_turn = stagger<typename Op::Input>(length, team_log);
    wait_for_tiles();
    if (length <= longest_tiny_row) {
        tiny_rows<Op>(tile, count, length, arrays.results, first_row);
        return;
    }
#pragma unroll 1
    for (int lead = 0; lead * length < count; lead += teams) {
        const int row = lead + (static_cast<int>(threadIdx.x) >> team_log);
        const int size = min(length, count - row * length);
        const int turn = size == length ? full_turn : 0;
        const auto wrapped = [=](int step) { return step < size ? step : step - size; };
        auto state = Op::identity();
        int step = member + turn;
        if constexpr (ignores_index<Op>) {
            constexpr int width = sizeof state > 8 ? 8 : 4;
#pragma unroll 1
            for (; step + (width - 1) * team < size + turn; step += width * team) {
                Batch<typename Op::Input, width> batch;
#pragma unroll
                for (int k = 0; k < width; k++) {
                    batch.elements[k] = stored(tile)[row * length + wrapped(step + k * team)];
                }
                state = fold<Op>(state, batch, 0);
            }
        }
#pragma unroll(ignores_index<Op> ? 1 : 4)
        for (; step < size + turn; step += team) {
            state = Op::combine(
                state, Op::lift(stored(tile)[row * length + wrapped(step)], wrapped(step)));
        }
        state = team_reduce<Op>(state, team);
        if (member == 0 && size > 0) {
            store_result<Op>(arrays.results, first_row + row, state);
        }
    }
}

// One thread's share of the `count` elements from row[first] on. Vectors start on a cache line,
// which leaves loose elements at both ends.
template <class Op>
__device__ __forceinline__ typename Op::State fold_piece(const typename Op::Input *row,
                                                         int64_t first, int count) {
    using T = typename Op::Input;
    constexpr int width = Vector<T>::width;
    const int thread = static_cast<int>(threadIdx.x);
    const int block = static_cast<int>(blockDim.x);
    const T *piece = row + first;
    const auto to_line = (0 - reinterpret_cast<uintptr_t>(piece)) % line_bytes / sizeof(T);
    const int head = min(count, static_cast<int>(to_line));
    const int tail = count - (count - head) % width;
    const int loose = head + count - tail;
    const auto loose_index = [&](int i) { return i < head ? i : i - head + tail; };
    // Loaded first and used last, so that it costs no second trip to memory.
    T element = thread < loose ? stored(piece)[loose_index(thread)] : T{};

    Running<Op> running;
    const int stride = block * width;
#pragma unroll 1
    for (int at = head + thread * width; at < tail; at += loads_in_flight * stride) {
        Vector<T> loaded[loads_in_flight];
#pragma unroll
        for (int k = 0; k < loads_in_flight; k++) {
            if (at + k * stride < tail) {
                loaded[k] = load_vector(piece + at + k * stride);
            }
        }
#pragma unroll
        for (int k = 0; k < loads_in_flight; k++) {
            if (at + k * stride < tail) {
                running.take(loaded[k], first + at + k * stride);
            }
        }
    }
    auto state = running.state();
#pragma unroll 1
    for (int i = thread; i < loose; i += block) {
        if (i != thread) {
            element = stored(piece)[loose_index(i)];
        }
        state = Op::combine(state, Op::lift(element, first + loose_index(i)));
    }
    return state;
}

template <class Op>
__global__ void __launch_bounds__(max_block)
    long_rows(Arrays<Op> arrays, int64_t length, int piece_length, unsigned pieces) {
    const unsigned row = block_from_end() / pieces;
    const unsigned piece = block_from_end() % pieces;
    const int64_t first = int64_t{piece} * piece_length;
    const int64_t left = min(length, arrays.n - row * length) - first;
    const int count = static_cast<int>(max(int64_t{0}, min(left, int64_t{piece_length})));
    grid_dependency_sync();
    const auto state = block_reduce<Op>(fold_piece<Op>(arrays.input + row * length, first, count));
    if (threadIdx.x == 0 && pieces == 1) {
        store_result<Op>(arrays.results, row, state);
    } else if (threadIdx.x == 0) {
        const unsigned slot = piece * (gridDim.x / pieces) + row;
        static_cast<typename Op::State *>(arrays.scratch)[slot] = state;
    }
}

// Rows of `length` elements, of which the last may be shorter.
struct Layout {
    int64_t n;
    int64_t length; // at least 1, and no more than the input
    int64_t count;
    int64_t element_bytes;

    Layout(int64_t elements, int64_t row_length, int64_t bytes_each)
        : n(elements), length(std::max<int64_t>(1, std::min(row_length, elements))),
          count(divide_up(n, length)), element_bytes(bytes_each) {}

    int64_t row_bytes() const { return length * element_bytes; }
    bool is_short() const { return row_bytes() < long_row_bytes; }
};

struct Mapping {
    int64_t rows_in_tile; // 0 for long rows
    int64_t pieces;       // of each long row
    int64_t piece_length;
    int64_t blocks;
};

inline Mapping map_rows(const Layout &rows, const rb_launch &shape) {
    const int64_t share = int64_t{shape.block} * shape.items;
    if (rows.is_short()) {
        int64_t in_tile = blocks_to_cover(share, rows.length);
        if (in_tile > shape.block) {
            // No thread is idle, and the results fill whole cache lines.
            in_tile = blocks_to_cover(in_tile, shape.block) * shape.block;
        }
        return {in_tile, 0, 0, blocks_to_cover(rows.count, in_tile)};
    }
    const int64_t pieces = std::max<int64_t>(1, rows.length / share);
    const int64_t piece_length = blocks_to_cover(rows.length, pieces * 128) * 128;
    return {0, pieces, piece_length, rows.count * pieces};
}

// Joining pieces costs a launch, which is wasted if whole rows already keep the GPU busy to the
// end.
inline bool shares_out_whole(const Layout &rows, int processors) {
    const int64_t rounds = rows.count / processors;
    const int64_t last_round = rows.count % processors;
    return rows.row_bytes() >= 2 * largest_share_bytes &&
           (rounds >= 8 || (rounds >= 1 && (last_round == 0 || 2 * last_round > processors)));
}

// Operators whose arithmetic takes about as long as reading their elements does.
template <class Op>
constexpr bool is_compute_bound = false;
template <class T>
inline constexpr bool is_compute_bound<PivotedMeanVar<T>> = sizeof(T) < sizeof(float);
template <class T>
inline constexpr bool is_compute_bound<LogSumExp<T>> =
    sizeof(T) < sizeof(float) || std::is_same_v<Real<T>, double>;

// Each thread ends with a tree of shuffles. Where arithmetic is scarce, fewer threads share a row,
// provided that there are rows enough to fill the multiprocessors with such blocks.
template <class Op>
int choose_block(const Layout &rows, int processors) {
    const int64_t bytes = rows.row_bytes();
    if (is_compute_bound<Op> && rows.count * bytes >= int64_t{processors} * 16 * long_row_bytes) {
        return bytes < 256 ? 64 : bytes < 12288 ? 32 : bytes < 32768 ? 128 : 256;
    }
    return bytes < 12288 ? 128 : 256;
}

// Sets the grid, and whatever else `shape` leaves at zero. Returns why it can't, or null.
template <class Op>
const char *choose_shape(const Layout &rows, int processors, rb_launch &shape) {
    if (const char *why = check_whole_warps(shape)) {
        return why;
    }
    if (shape.block == 0 && shape.items == 0 && shares_out_whole(rows, processors) &&
        rows.length < INT32_MAX / 4) {
        shape.block = max_block;
        shape.items = static_cast<int32_t>(rows.length / shape.block);
    }
    if (shape.block == 0) {
        shape.block = choose_block<Op>(rows, processors);
    }
    if (shape.items == 0) {
        // A small input should still reach every multiprocessor.
        const int64_t most = (rows.is_short() ? 8192 : largest_share_bytes) / rows.element_bytes;
        const int64_t least = (rows.is_short() ? 2048 : 16384) / rows.element_bytes;
        const int64_t share = std::clamp(rows.n / (4 * processors), least, most);
        shape.items = static_cast<int32_t>(blocks_to_cover(share, shape.block));
    }
    const Mapping mapping = map_rows(rows, shape);
    if (mapping.rows_in_tile * rows.row_bytes() > int64_t{max_tile_bytes}) {
        return tile_too_large;
    }
    if (mapping.blocks > INT32_MAX || mapping.piece_length > INT32_MAX / 2) {
        return "the blocks would be too many or their pieces too long";
    }
    shape.grid = grid_for(mapping.blocks, 1);
    return nullptr;
}

template <class Op>
cudaError_t launch(const Arrays<Op> &arrays, const Layout &rows, const Mapping &mapping,
                   cudaStream_t stream, const rb_launch &shape) {
    if (mapping.rows_in_tile > 0) {
        const int in_tile = static_cast<int>(mapping.rows_in_tile);
        return launch_overlapped<short_rows<Op>>(
            shape.grid, shape.block, in_tile * rows.row_bytes() + tile_padding, stream, arrays,
            static_cast<int>(rows.length), in_tile, team_log(in_tile, shape.block));
    }
    return launch_overlapped<long_rows<Op>>(shape.grid, shape.block, 0, stream, arrays, rows.length,
                                            static_cast<int>(mapping.piece_length),
                                            static_cast<unsigned>(mapping.pieces));
}

} // namespace fixed_rows

// A result for each `row_length` of the n elements. The last row may be shorter. As in CUB, a call
// with null scratch only sets `bytes`, and scratch may hold anything.
template <class Op>
cudaError_t reduce_rows(void *scratch, size_t &bytes, const typename Op::Input *input,
                        Results<typename Op::Output> results, int64_t n, int64_t row_length,
                        cudaStream_t stream = nullptr, rb_launch shape = {}) {
    if (n < 0 || row_length < 1) {
        return cudaErrorInvalidValue;
    }
    Gpu gpu{};
    if (const cudaError_t error = find_gpu<fixed_rows::short_rows<Op>>(gpu)) {
        return error;
    }
    const fixed_rows::Layout rows(n, row_length, sizeof *input);
    if (fixed_rows::choose_shape<Op>(rows, gpu.processors, shape) != nullptr) {
        return cudaErrorInvalidValue;
    }
    const fixed_rows::Mapping mapping = fixed_rows::map_rows(rows, shape);
    return launch_and_combine<Op>(scratch, bytes, rows.count, mapping.pieces, results, stream, [&] {
        return fixed_rows::launch<Op>({input, n, results, scratch}, rows, mapping, stream, shape);
    });
}

} // namespace rb::onepass
