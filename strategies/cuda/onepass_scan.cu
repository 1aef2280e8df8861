// A scan that reads and writes each element once. A block scans one tile in shared memory, posts
// the tile's total, and collects the totals that came before it.
//
// The totals form a tree: level 0 holds tiles, level 1 groups of 32 tiles, and so on. What precedes
// a tile is at most 31 nodes of each level, one for each base-32 digit of its number. Which nodes
// are added never depends on timing, so the bits repeat, and no chain of waits runs from tile to
// tile. Tiles go by ticket, so a block waits only for blocks that have already started.
#include <algorithm>
#include <reducebench/adapter/scratch.cuh>
#include <reducebench/adapter/sizing.cuh>
#include <reducebench/block/scan.cuh>
#include <reducebench/block/staging.cuh>
#include <reducebench/device/launch.cuh>
#include <reducebench/device/tiles.cuh>
#include <reducebench/dispatch.cuh>

namespace {

constexpr unsigned types = RB_SCAN_TYPES;
constexpr unsigned ops = RB_BIT(RB_SUM) | RB_BIT(RB_USER_OP);
constexpr int digit_bits = 5;
constexpr int max_levels = 7; // digits of the largest grid
constexpr size_t ticket_bytes = 128;

using Word = unsigned long long;

// Each 32 bits of a State travel in one word with the number of the call that posted them. So a
// post needs no fence, and nothing is cleared between calls.
template <class State>
struct Node {
    static constexpr int size = (sizeof(State) + 3) / 4;
    volatile Word words[size];

    __device__ void post(State state, unsigned call) {
        unsigned parts[size] = {};
        memcpy(parts, &state, sizeof(State));
#pragma unroll
        for (int i = 0; i < size; i++) {
            words[i] = Word{call} << 32 | parts[i];
        }
    }

    __device__ State await(unsigned call) const {
        unsigned parts[size];
        bool posted = false;
        while (!posted) {
            posted = true;
#pragma unroll
            for (int i = 0; i < size; i++) {
                const Word word = words[i];
                parts[i] = static_cast<unsigned>(word);
                posted &= word >> 32 == call;
            }
        }
        State state;
        memcpy(&state, parts, sizeof(State));
        return state;
    }
};

struct Ticket {
    unsigned tile;
    unsigned call;
};

// The counter holds calls above tiles, and the last ticket of a call moves it on to the next.
__device__ Ticket take_ticket(Word *counter) {
    const Word drawn = atomicAdd(counter, 1);
    const Ticket ticket = {static_cast<unsigned>(drawn), static_cast<unsigned>(drawn >> 32) + 1};
    if (ticket.tile == gridDim.x - 1) {
        atomicExch(counter, Word{ticket.call} << 32);
    }
    return ticket;
}

// Levels lie one after another, each padded to whole groups.
RB_INLINE size_t nodes_below(int level, unsigned tiles) {
    size_t nodes = 0;
    for (int below = 0; below < level; below++) {
        tiles = tiles / rb::warp_size + 1;
        nodes += size_t{tiles} * rb::warp_size;
    }
    return nodes;
}

// One tile's view of the tree. Whole warps call its methods, and lane 0 has the values.
template <class Op>
struct Tree {
    using State = typename Op::State;
    Node<State> *nodes;
    Ticket ticket;

    __device__ unsigned ancestor(int level) const { return ticket.tile >> (level * digit_bits); }
    __device__ int digit(int level) const { return ancestor(level) % rb::warp_size; }
    __device__ Node<State> *node(int level) const {
        return nodes + nodes_below(level, gridDim.x) + ancestor(level);
    }

    __device__ State earlier_siblings(int level) const {
        const Node<State> *eldest = node(level) - digit(level);
        const int lane = rb::lane_id();
        return rb::warp_reduce<Op>(lane < digit(level) ? eldest[lane].await(ticket.call)
                                                       : Op::identity());
    }

    // The last tile of a group posts the group's total too.
    __device__ void post(State total) const {
        for (int level = 0;; level++) {
            if (rb::lane_id() == 0) {
                node(level)->post(total, ticket.call);
            }
            if (digit(level) != rb::warp_size - 1) {
                return;
            }
            total = Op::combine(earlier_siblings(level), total);
        }
    }
};

// Prefixes overwrite the elements when both have one type, and otherwise go in front of them.
template <class Op>
constexpr size_t prefix_bytes =
    std::is_same_v<typename Op::Input, typename Op::State> ? 0 : sizeof(typename Op::State);

// Asks L2 for the whole vectors among `count` elements.
template <class T>
__device__ void prefetch(const T *elements, int count) {
    constexpr size_t wide = rb::vector_bytes;
    const size_t begin = (__cvta_generic_to_global(elements) + wide - 1) & -wide;
    const size_t end = __cvta_generic_to_global(elements + count) & -wide;
    if (begin < end) {
        rb::prefetch_vectors(__cvta_global_to_generic(begin),
                             static_cast<int>((end - begin) / wide));
    }
}

// The scan never reads a prefix back, so L2 may drop it first. Only built-in types have that store.
template <class Op>
__device__ void store_prefix(rb::Results<typename Op::Output> to, int64_t i,
                             typename Op::State prefix) {
#ifdef __NVCC__ // clang has no __stcs
    if constexpr (rb::is_addition<Op>) {
        __stcs(to.value + i, prefix);
    } else
#endif
    {
        Op::store(to, i, prefix);
    }
}

template <class Op>
__global__ void __launch_bounds__(rb::max_block)
    scan_tiles(rb::Job<Op> job, int items, int levels, unsigned first_to_prefetch) {
    using State = typename Op::State;
    __shared__ Ticket ticket;
    __shared__ State of_level[max_levels];
    const int thread = static_cast<int>(threadIdx.x);
    const int block = static_cast<int>(blockDim.x);
    const int capacity = block * items;
    const auto count_from = [&](int64_t first) {
        return static_cast<int>(min(int64_t{capacity}, job.n - first));
    };
    rb::follow_stream();
    if (thread == 0) {
        // Memory would idle while the ticket is drawn. Tickets roughly follow block numbers, so
        // some block soon wants the tile with this one's number.
        if (blockIdx.x >= first_to_prefetch) {
            const int64_t likely = int64_t{blockIdx.x} * capacity;
            prefetch(job.input + likely, count_from(likely));
        }
        ticket = take_ticket(static_cast<Word *>(job.scratch));
    }
    __syncthreads();
    const Tree<Op> tree = {
        reinterpret_cast<Node<State> *>(static_cast<char *>(job.scratch) + ticket_bytes), ticket};

    const int64_t first = int64_t{ticket.tile} * capacity;
    const int count = count_from(first);
    auto *elements =
        rb::request_tile(rb::tile_memory() + capacity * prefix_bytes<Op>, job.input + first, count);
    auto *prefixes = prefix_bytes<Op> == 0 ? reinterpret_cast<State *>(elements)
                                           : reinterpret_cast<State *>(rb::tile_memory());
    rb::await_tiles();

    const int begin = thread * items;
    const int end = min(begin + items, count);
    State state = Op::identity();
#pragma unroll 8
    for (int i = begin; i < end; i++) {
        state = Op::combine(state, Op::lift(elements[i], first + i));
    }
    const auto scanned = rb::block_scan<Op>(state);
    if (thread >= block - rb::warp_size) {
        tree.post(scanned.total);
    }
    state = scanned.before;
#pragma unroll 8
    for (int i = begin; i < end; i++) {
        state = Op::combine(state, Op::lift(elements[i], first + i));
        prefixes[i] = state;
    }

    for (int level = thread / rb::warp_size; level < levels; level += block / rb::warp_size) {
        state = tree.earlier_siblings(level);
        if (rb::lane_id() == 0) {
            of_level[level] = state;
        }
    }
    __syncthreads();
    state = Op::identity();
    for (int level = 0; level < levels; level++) {
        state = Op::combine(of_level[level], state);
    }
#pragma unroll 8
    for (int i = thread; i < count; i += block) {
        store_prefix<Op>(job.results, first + i, Op::combine(state, prefixes[i]));
    }
}

template <class Op>
constexpr size_t item_bytes = sizeof(typename Op::Input) + prefix_bytes<Op>;

template <class Op>
size_t shared_bytes(rb_launch launch) {
    return item_bytes<Op> * launch.block * launch.items + rb::tile_slack;
}

int levels_for(int tiles) {
    int levels = 0;
    for (int last = tiles - 1; last > 0; last >>= digit_bits) {
        levels++;
    }
    return levels;
}

// The tiles of a shorter input are all on a Hopper GPU at once.
template <class Op>
bool takes_waves(const rb_case *what) {
    return what->n * item_bytes<Op> > 20 << 20;
}

template <class Op>
int preferred_block(const rb_case *what) {
    return item_bytes<Op> <= 8 && what->n * item_bytes<Op> > 8 << 20 ? 512 : 256;
}

// Large tiles hide the wait for their neighbours, but a small input should still reach every
// multiprocessor. An odd count puts the lanes of a warp in different banks.
template <class Op>
int choose_items(const rb_case *what, int block) {
    // Hopper holds five tiles of the smaller size, or four of the larger.
    const int64_t fit = (takes_waves<Op>(what) ? 55 : 43) * 1024 / (item_bytes<Op> * block);
    const int64_t two_each = rb::blocks_to_cover(what->n, int64_t{2} * what->processors * block);
    const int64_t one_level = rb::blocks_to_cover(what->n, int64_t{rb::warp_size} * block);
    // A second level of the tree takes as long as ten more items do.
    const int64_t wanted = std::max<int64_t>({7, two_each, one_level <= 17 ? one_level : 0}) | 1;
    return static_cast<int>(std::max<int64_t>(1, std::min(fit, wanted)) - 1) | 1;
}

const char *plan(const rb_case *what, rb_plan *plan) {
    return rb::dispatch<types, ops>(what, [&](auto op) -> const char * {
        using Op = decltype(op);
        if (const char *declined = rb::choose_whole_warps(plan, preferred_block<Op>(what))) {
            return declined;
        }
        rb_launch &launch = plan->launch;
        if (launch.items == 0) {
            launch.items = choose_items<Op>(what, launch.block);
        }
        if (shared_bytes<Op>(launch) > rb::max_tile_bytes) {
            return rb::tile_too_large;
        }
        const char *declined = rb::cover_input(what, plan, launch.block * launch.items);
        plan->scratch_bytes = ticket_bytes + nodes_below(levels_for(launch.grid) + 1, launch.grid) *
                                                 sizeof(Node<typename Op::State>);
        return declined;
    });
}

const char *run(const rb_call *call) {
    const rb_launch launch = call->plan->launch;
    return rb::dispatch<types, ops>(call, [&](auto job) {
        using Op = typename decltype(job)::Op;
        // The first tickets go faster with no prefetch ahead of them.
        const unsigned first_to_prefetch =
            takes_waves<Op>(call->what) ? call->what->processors : launch.grid;
        return rb::launch_overlapped<scan_tiles<Op>>(
            launch.grid, launch.block, shared_bytes<Op>(launch), job.stream, job, launch.items,
            levels_for(launch.grid), first_to_prefetch);
    });
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "onepass",
    .summary = "one launch; tiles pass their totals on through a fixed tree",
    .backend = RB_CUDA,
    .flags = RB_DETERMINISTIC | RB_KEEPS_ORDER | RB_TAKES_BLOCK | RB_TAKES_ITEMS,
    .types = types,
    .ops = ops,
    .shapes = RB_BIT(RB_SCAN),
    .plan = plan,
    .prepare = rb::zero_scratch,
    .run = run,
};
