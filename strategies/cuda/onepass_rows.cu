// Rows of one length, mapped so that every block reads about the same number of bytes with wide
// loads. Short rows share a block, which copies them to shared memory and gives each a team of
// lanes. A long row gets one block or several, and then a second launch joins their pieces.
#include <algorithm>
#include <reducebench/block/staging.cuh>
#include <reducebench/device/launch.cuh>
#include <reducebench/dispatch.cuh>
#include <reducebench/textbook/rows.cuh>
#include <reducebench/thread/running.cuh>

namespace {

constexpr unsigned types = RB_ALL_TYPES;
constexpr unsigned ops = RB_ALL_OPS | RB_BIT(RB_USER_OP);
constexpr int64_t long_row_bytes = 8192;
constexpr int64_t largest_share_bytes = 65536;
constexpr int longest_tiny_row = 3;

// Lanes that walk their rows in step would meet in one bank for many lengths. Starting each row
// this many elements in, and wrapping round, spreads them out.
template <class T>
__device__ int stagger(int length, int team_log) {
    constexpr int in_word = sizeof(T) < 4 ? 4 / sizeof(T) : 1;
    constexpr int in_banks = in_word * rb::warp_size;
    const int team = rb::lane_id() >> team_log;
    if (length >= in_banks) {
        return team * ((in_word << team_log) - length) & (in_banks - 1);
    }
    return team * (length & -length) / rb::warp_size;
}

// Rows this short would spend most of their time on setting up a loop.
template <class Op>
__device__ __forceinline__ void tiny_rows(const typename Op::Input *tile, int count, int length,
                                          rb::Results<typename Op::Output> to, int64_t first_row) {
#pragma unroll 1
    for (int row = static_cast<int>(threadIdx.x); row * length < count;
         row += static_cast<int>(blockDim.x)) {
        const int size = min(length, count - row * length);
        auto state = Op::lift(tile[row * length], 0);
#pragma unroll
        for (int i = 1; i < longest_tiny_row; i++) {
            if (i < size) {
                state = Op::combine(state, Op::lift(tile[row * length + i], i));
            }
        }
        Op::store(to, first_row + row, state);
    }
}

template <class Op>
__global__ void __launch_bounds__(rb::max_block)
    short_rows(rb::Job<Op> job, int length, int rows_in_tile, int team_log) {
    const int64_t first_row = int64_t{blockIdx.x} * rows_in_tile;
    const int64_t first = first_row * length;
    const int count = static_cast<int>(min(int64_t{rows_in_tile * length}, job.n - first));
    rb::follow_stream();
    const auto *tile = rb::request_tile(rb::tile_memory(), job.input + first, count);
    const int team = 1 << team_log;
    const int teams = static_cast<int>(blockDim.x) >> team_log;
    const int member = rb::lane_id() & (team - 1);
    const int full_turn = stagger<typename Op::Input>(length, team_log);
    rb::await_tiles();
    if (length <= longest_tiny_row) {
        tiny_rows<Op>(tile, count, length, job.results, first_row);
        return;
    }
#pragma unroll 1
    for (int lead = 0; lead * length < count; lead += teams) {
        const int row = lead + (static_cast<int>(threadIdx.x) >> team_log);
        const int size = min(length, count - row * length);
        const int turn = size == length ? full_turn : 0;
        auto state = Op::identity();
#pragma unroll 4
        for (int step = member + turn; step < size + turn; step += team) {
            const int i = step < size ? step : step - size;
            state = Op::combine(state, Op::lift(tile[row * length + i], i));
        }
        state = rb::team_reduce<Op>(state, team);
        if (member == 0 && size > 0) {
            Op::store(job.results, first_row + row, state);
        }
    }
}

// One thread's share of the `count` elements from row[first] on. Vectors start on a cache line,
// which leaves loose elements at both ends.
template <class Op>
__device__ __forceinline__ typename Op::State fold_piece(const typename Op::Input *row,
                                                         int64_t first, int count) {
    using T = typename Op::Input;
    constexpr int width = rb::Vector<T>::width;
    const int thread = static_cast<int>(threadIdx.x);
    const int block = static_cast<int>(blockDim.x);
    const T *piece = row + first;
    const auto to_line = (0 - reinterpret_cast<uintptr_t>(piece)) % rb::line_bytes / sizeof(T);
    const int head = min(count, static_cast<int>(to_line));
    const int tail = count - (count - head) % width;
    const int loose = head + count - tail;
    const auto loose_index = [&](int i) { return i < head ? i : i - head + tail; };
    // Loaded first and used last, so that it costs no second trip to memory.
    T element = thread < loose ? piece[loose_index(thread)] : T{};

    rb::Running<Op> running;
    const int stride = block * width;
#pragma unroll 1
    for (int at = head + thread * width; at < tail; at += rb::loads_in_flight * stride) {
        rb::Vector<T> loaded[rb::loads_in_flight];
#pragma unroll
        for (int k = 0; k < rb::loads_in_flight; k++) {
            if (at + k * stride < tail) {
                loaded[k] = rb::load_vector(piece + at + k * stride);
            }
        }
#pragma unroll
        for (int k = 0; k < rb::loads_in_flight; k++) {
            if (at + k * stride < tail) {
                running.take(loaded[k], first + at + k * stride);
            }
        }
    }
    auto state = running.state();
#pragma unroll 1
    for (int i = thread; i < loose; i += block) {
        if (i != thread) {
            element = piece[loose_index(i)];
        }
        state = Op::combine(state, Op::lift(element, first + loose_index(i)));
    }
    return state;
}

template <class Op>
__global__ void __launch_bounds__(rb::max_block)
    long_rows(rb::Job<Op> job, int64_t length, int piece_length, unsigned pieces) {
    const unsigned row = blockIdx.x / pieces;
    const int64_t first = int64_t{blockIdx.x % pieces} * piece_length;
    const int64_t left = min(length, job.n - row * length) - first;
    const int count = static_cast<int>(max(int64_t{0}, min(left, int64_t{piece_length})));
    rb::follow_stream();
    const auto state = rb::block_reduce<Op>(fold_piece<Op>(job.input + row * length, first, count));
    if (threadIdx.x == 0 && pieces == 1) {
        Op::store(job.results, row, state);
    } else if (threadIdx.x == 0) {
        static_cast<typename Op::State *>(job.scratch)[blockIdx.x] = state;
    }
}

// A launch of its own costs less than a fence and a ticket at the end of every block.
template <class Op>
__global__ void __launch_bounds__(rb::max_block) join_pieces(rb::Job<Op> job, unsigned pieces) {
    const auto *of_piece = static_cast<typename Op::State *>(job.scratch) + blockIdx.x * pieces;
    rb::follow_stream();
    auto state = Op::identity();
#pragma unroll 1
    for (unsigned piece = threadIdx.x; piece < pieces; piece += blockDim.x) {
        state = Op::combine(state, of_piece[piece]);
    }
    state = rb::block_reduce<Op>(state);
    if (threadIdx.x == 0) {
        Op::store(job.results, blockIdx.x, state);
    }
}

struct Mapping {
    int64_t rows_in_tile; // 0 for long rows
    int64_t pieces;       // of each long row
    int64_t piece_length;
    int64_t blocks;
};

bool is_short(const rb_case *what, int64_t element_bytes) {
    return rb::full_row(what) * element_bytes < long_row_bytes;
}

Mapping map_rows(const rb_case *what, rb_launch launch, int64_t element_bytes) {
    const int64_t length = rb::full_row(what);
    const int64_t share = int64_t{launch.block} * launch.items;
    if (is_short(what, element_bytes)) {
        int64_t rows = rb::blocks_to_cover(share, length);
        if (rows > launch.block) {
            // No thread is idle, and the results fill whole cache lines.
            rows = rb::blocks_to_cover(rows, launch.block) * launch.block;
        }
        return {rows, 0, 0, rb::blocks_to_cover(what->outputs, rows)};
    }
    const int64_t pieces = std::max<int64_t>(1, length / share);
    const int64_t piece_length = rb::blocks_to_cover(length, pieces * 128) * 128;
    return {0, pieces, piece_length, what->outputs * pieces};
}

// Joining pieces costs a launch, which is wasted if whole rows already keep the GPU busy to the
// end.
bool shares_out_whole(const rb_case *what, int64_t element_bytes) {
    const int64_t rounds = what->outputs / what->processors;
    const int64_t last_round = what->outputs % what->processors;
    return rb::full_row(what) * element_bytes >= 2 * largest_share_bytes &&
           (rounds >= 8 || (rounds >= 1 && (last_round == 0 || 2 * last_round > what->processors)));
}

const char *plan(const rb_case *what, rb_plan *plan) {
    return rb::dispatch<types, ops>(what, [&](auto op) -> const char * {
        using Op = decltype(op);
        constexpr int64_t element_bytes = sizeof(typename Op::Input);
        const bool tiled = is_short(what, element_bytes);
        rb_launch &launch = plan->launch;
        if (launch.block == 0 && launch.items == 0 && shares_out_whole(what, element_bytes) &&
            rb::full_row(what) < INT32_MAX / 4) {
            launch.block = rb::max_block;
            launch.items = static_cast<int32_t>(rb::full_row(what) / launch.block);
        }
        const bool small_block = tiled || rb::full_row(what) * element_bytes < 12288;
        if (const char *declined = rb::choose_whole_warps(plan, small_block ? 128 : 256)) {
            return declined;
        }
        if (launch.items == 0) {
            // A small input should still reach every multiprocessor.
            const int64_t most = (tiled ? 8192 : largest_share_bytes) / element_bytes;
            const int64_t least = (tiled ? 2048 : 16384) / element_bytes;
            const int64_t share = std::clamp(what->n / (4 * what->processors), least, most);
            launch.items = static_cast<int32_t>(rb::blocks_to_cover(share, launch.block));
        }
        const Mapping mapping = map_rows(what, launch, element_bytes);
        if (mapping.rows_in_tile * rb::full_row(what) * element_bytes >
            int64_t{rb::max_tile_bytes}) {
            return rb::tile_too_large;
        }
        if (mapping.blocks > INT32_MAX || mapping.piece_length > INT32_MAX / 2) {
            return "the blocks would be too many or their pieces too long";
        }
        launch.grid = rb::grid_for(mapping.blocks, 1);
        if (mapping.pieces > 1) {
            plan->scratch_bytes = launch.grid * sizeof(typename Op::State);
        }
        return nullptr;
    });
}

const char *run(const rb_call *call) {
    const rb_launch launch = call->plan->launch;
    const int64_t length = rb::full_row(call->what);
    return rb::dispatch<types, ops>(call, [&](auto job) {
        using Op = typename decltype(job)::Op;
        constexpr int64_t element_bytes = sizeof(typename Op::Input);
        const Mapping mapping = map_rows(call->what, launch, element_bytes);
        if (mapping.rows_in_tile > 0) {
            const int rows = static_cast<int>(mapping.rows_in_tile);
            const size_t shared = rows * length * element_bytes + rb::tile_slack;
            return rb::launch_overlapped<short_rows<Op>>(launch.grid, launch.block, shared,
                                                         job.stream, job, static_cast<int>(length),
                                                         rows, rb::team_log(rows, launch.block));
        }
        const auto pieces = static_cast<unsigned>(mapping.pieces);
        const cudaError_t error = rb::launch_overlapped<long_rows<Op>>(
            launch.grid, launch.block, 0, job.stream, job, length,
            static_cast<int>(mapping.piece_length), pieces);
        if (error != cudaSuccess || pieces == 1) {
            return error;
        }
        const int64_t warps = rb::blocks_to_cover(pieces, rb::warp_size);
        const auto block = std::min<int64_t>(warps * rb::warp_size, rb::max_block);
        return rb::launch_overlapped<join_pieces<Op>>(static_cast<int>(call->what->outputs),
                                                      static_cast<int>(block), 0, job.stream, job,
                                                      pieces);
    });
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "onepass",
    .summary = "many short rows to a block, or many blocks to a long row",
    .backend = RB_CUDA,
    .flags = RB_DETERMINISTIC | RB_TAKES_BLOCK | RB_TAKES_ITEMS,
    .types = types,
    .ops = ops,
    .shapes = RB_BIT(RB_ROWS),
    .plan = plan,
    .run = run,
};
