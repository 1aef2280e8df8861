// Ragged rows, cut into tiles of equal work wherever the rows happen to end. Think of the input
// with each row's end offset written after its elements: a tile is a fixed stretch of that, so
// neither a huge row nor a run of empty ones falls to one block.
//
// The first launch finds the cuts, the second reads the elements once, and the third joins the rows
// that cross a cut.
#include <algorithm>
#include <reducebench/block/staging.cuh>
#include <reducebench/device/launch.cuh>
#include <reducebench/dispatch.cuh>
#include <reducebench/textbook/rows.cuh>

namespace {

constexpr unsigned types = RB_ALL_TYPES;
constexpr unsigned ops = RB_ALL_OPS | RB_BIT(RB_USER_OP);
constexpr int helper_block = 128; // of the first and third launch, where a warp takes a tile

// Where a tile starts: the first row that has not ended, and the first element not yet taken.
struct Cut {
    int64_t row;
    int64_t element;
};

struct Tiling {
    const int64_t *offsets;
    int64_t rows;
    int64_t tiles;
    int size;   // of a tile, in elements
    int weight; // the elements that fill as many bytes as an offset
    Cut *cuts;  // tiles + 1
};

// What a tile has of rows that cross its edges.
template <class State>
struct Edges {
    State head; // of the row that began earlier and ends here
    State tail; // of the row that goes on
};

template <class Op>
__device__ Edges<typename Op::State> *edges_of(const Tiling &tiling) {
    return reinterpret_cast<Edges<typename Op::State> *>(tiling.cuts + tiling.tiles + 1);
}

// Each warp finds one cut, trying 32 rows at a time.
__global__ void find_cuts(Tiling tiling) {
    rb::follow_stream();
    const int64_t tile = rb::thread_in_grid() / rb::warp_size;
    if (tile > tiling.tiles) {
        return;
    }
    const int64_t position = tile * tiling.size;
    int64_t low = 0;
    int64_t high = tiling.rows;
    while (low < high) {
        const int64_t step = (high - low - 1) / rb::warp_size + 1;
        const int64_t row = low + (rb::lane_id() + 1) * step - 1;
        const bool ended = row < high && tiling.offsets[row + 1] + row * tiling.weight < position;
        low += __popc(__ballot_sync(rb::full_warp, ended)) * step;
        high = min(high, low + step - 1);
    }
    if (rb::lane_id() == 0) {
        const int64_t start = tiling.offsets[low];
        const bool past_end = low == tiling.rows;
        tiling.cuts[tile] = {low, past_end ? start : max(start, position - low * tiling.weight)};
    }
}

// A tile in shared memory. Its rows are numbered from 0, and row `ended` is the one that goes on.
template <class Op>
struct Tile {
    const int64_t *starts; // ended + 1
    const typename Op::Input *elements;
    int64_t first;
    int count;
    int ended;

    __device__ int begin(int row) const {
        return row > ended ? count : static_cast<int>(max(starts[row] - first, int64_t{0}));
    }

    __device__ typename Op::State fold(int row, int from, int to, int team) const {
        const int64_t index = first - starts[min(row, ended)];
        auto state = Op::identity();
#pragma unroll 4
        for (int i = from + (rb::lane_id() & (team - 1)); i < to; i += team) {
            state = Op::combine(state, Op::lift(elements[i], index + i));
        }
        return rb::team_reduce<Op>(state, team);
    }
};

template <class Op>
__global__ void __launch_bounds__(rb::max_block) reduce_tiles(rb::Job<Op> job, Tiling tiling) {
    rb::follow_stream();
    const Cut cut = tiling.cuts[blockIdx.x];
    const Cut next = tiling.cuts[blockIdx.x + 1];
    const int count = static_cast<int>(next.element - cut.element);
    const int ended = static_cast<int>(next.row - cut.row);
    unsigned char *after_starts = rb::tile_memory() + (ended / 16 + 2) * rb::tile_slack;
    const auto *elements = rb::request_tile(after_starts, job.input + cut.element, count);
    const auto *starts = rb::request_tile(rb::tile_memory(), tiling.offsets + cut.row, ended + 1);
    const Tile<Op> tile = {starts, elements, cut.element, count, ended};
    const int team_log = rb::team_log(ended + 1, static_cast<int>(blockDim.x));
    const int team = 1 << team_log;
    const bool leads = (rb::lane_id() & (team - 1)) == 0;
    rb::await_tiles();

#pragma unroll 1
    for (int lead = 0; lead <= ended; lead += static_cast<int>(blockDim.x) >> team_log) {
        const int row = lead + (static_cast<int>(threadIdx.x) >> team_log);
        const int from = tile.begin(row);
        const int to = tile.begin(row + 1);
        // A row far too long for its team waits, and then gets the whole warp.
        const bool waits = to - from > 48 * team;
        auto state = tile.fold(row, from, waits ? from : to, team);
        for (unsigned waiting = __ballot_sync(rb::full_warp, waits && leads); waiting != 0;
             waiting &= waiting - 1) {
            const int lane = __ffs(static_cast<int>(waiting)) - 1;
            const int its = __shfl_sync(rb::full_warp, row, lane);
            const auto whole = rb::shuffle_words(
                tile.fold(its, tile.begin(its), tile.begin(its + 1), rb::warp_size),
                [](unsigned word) { return __shfl_sync(rb::full_warp, word, 0); });
            if (rb::lane_id() == lane) {
                state = whole;
            }
        }
        if (!leads || row > ended) {
            continue;
        }
        if (row == ended) {
            edges_of<Op>(tiling)[blockIdx.x].tail = state;
        } else if (starts[row] < cut.element) {
            edges_of<Op>(tiling)[blockIdx.x].head = state;
        } else {
            Op::store(job.results, cut.row + row, state);
        }
    }
}

// Each warp takes a tile, and finishes its first row if that began earlier and ends there.
template <class Op>
__global__ void join_edges(rb::Job<Op> job, Tiling tiling) {
    rb::follow_stream();
    const int64_t tile = rb::thread_in_grid() / rb::warp_size;
    if (tile >= tiling.tiles) {
        return;
    }
    const Cut cut = tiling.cuts[tile];
    const int64_t start = tiling.offsets[cut.row];
    if (cut.row == tiling.cuts[tile + 1].row || start == cut.element) {
        return;
    }
    const auto *edges = edges_of<Op>(tiling);
    const int64_t began = (start + cut.row * tiling.weight) / tiling.size;
    auto state = Op::identity();
#pragma unroll 8
    for (int64_t earlier = began + rb::lane_id(); earlier < tile; earlier += rb::warp_size) {
        state = Op::combine(state, edges[earlier].tail);
    }
    state = rb::team_reduce<Op>(state, rb::warp_size);
    if (rb::lane_id() == 0) {
        Op::store(job.results, cut.row, Op::combine(state, edges[tile].head));
    }
}

template <class Op>
constexpr int weight = (sizeof(int64_t) - 1) / sizeof(typename Op::Input) + 1;

// A tile may overrun by one offset, and holds one more for the row that goes on.
template <class Op>
size_t shared_bytes(rb_launch launch) {
    return (size_t{1} * launch.block * launch.items + weight<Op>)*sizeof(typename Op::Input) +
           3 * rb::tile_slack;
}

const char *plan(const rb_case *what, rb_plan *plan) {
    if (const char *declined = rb::choose_whole_warps(plan)) {
        return declined;
    }
    return rb::dispatch<types, ops>(what, [&](auto op) -> const char * {
        using Op = decltype(op);
        constexpr int64_t element_bytes = sizeof(typename Op::Input);
        const int64_t work = what->n + what->outputs * weight<Op>;
        rb_launch &launch = plan->launch;
        if (launch.items == 0) {
            // A small input should still reach every multiprocessor.
            const int64_t share = std::clamp(work / (4 * what->processors), 4096 / element_bytes,
                                             24576 / element_bytes);
            launch.items = static_cast<int32_t>(rb::blocks_to_cover(share, launch.block));
        }
        if (shared_bytes<Op>(launch) > rb::max_tile_bytes) {
            return rb::tile_too_large;
        }
        launch.grid = rb::grid_for(work, launch.block * launch.items);
        plan->scratch_bytes = (launch.grid + size_t{1}) * sizeof(Cut) +
                              launch.grid * sizeof(Edges<typename Op::State>);
        return launch.grid < INT32_MAX ? nullptr : "needs more tiles than a grid has blocks";
    });
}

const char *run(const rb_call *call) {
    const rb_launch launch = call->plan->launch;
    return rb::dispatch<types, ops>(call, [&](auto job) {
        using Op = typename decltype(job)::Op;
        const Tiling tiling = {call->row_offsets, call->what->outputs,
                               launch.grid,       launch.block * launch.items,
                               weight<Op>,        static_cast<Cut *>(job.scratch)};
        const int helpers = rb::grid_for(tiling.tiles + 1, helper_block / rb::warp_size);
        if (const cudaError_t error =
                rb::launch_overlapped<find_cuts>(helpers, helper_block, 0, job.stream, tiling)) {
            return error;
        }
        if (const cudaError_t error = rb::launch_overlapped<reduce_tiles<Op>>(
                launch.grid, launch.block, shared_bytes<Op>(launch), job.stream, job, tiling)) {
            return error;
        }
        return rb::launch_overlapped<join_edges<Op>>(helpers, helper_block, 0, job.stream, job,
                                                     tiling);
    });
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "onepass",
    .summary = "tiles of equal work, whatever the lengths of the rows",
    .backend = RB_CUDA,
    .flags = RB_DETERMINISTIC | RB_TAKES_BLOCK | RB_TAKES_ITEMS,
    .types = types,
    .ops = ops,
    .shapes = RB_BIT(RB_RAGGED),
    .plan = plan,
    .run = run,
};
