// A scan that reads and writes each element once. A block scans one tile in shared memory, posts
// the tile's total, and collects the totals that came before it.
#pragma once

#include <algorithm>
#include <reducebench/block/scan.cuh>
#include <reducebench/device/arrays.cuh>
#include <reducebench/device/scan_tree.cuh>
#include <reducebench/device/scratch.cuh>
#include <reducebench/thread/vector.cuh>

namespace rb::onepass {
namespace scans {

// Prefixes overwrite the elements when both have one type, and otherwise go in front of them.
template <class Op>
constexpr size_t prefix_bytes =
    std::is_same_v<typename Op::Input, typename Op::State> ? 0 : sizeof(typename Op::State);

// Asks L2 for the whole vectors among `count` elements.
template <class T>
__device__ void prefetch(const T *elements, int count) {
    constexpr size_t wide = vector_bytes;
    const size_t begin = (__cvta_generic_to_global(elements) + wide - 1) & -wide;
    const size_t end = __cvta_generic_to_global(elements + count) & -wide;
    if (begin < end) {
        prefetch_vectors(__cvta_global_to_generic(begin), static_cast<int>((end - begin) / wide));
    }
}

// The scan never reads a prefix back, so L2 may drop it first. Only built-in types have that store.
template <class Op>
__device__ void store_prefix(Results<typename Op::Output> to, int64_t i,
                             typename Op::State prefix) {
#ifdef __NVCC__ // clang has no __stcs
    if constexpr (is_addition<Op>) {
        __stcs(to.value + i, prefix);
    } else
#endif
    {
        store_result<Op>(to, i, prefix);
    }
}

template <class Op>
__global__ void __launch_bounds__(max_block)
    scan_tiles(Arrays<Op> arrays, int items, int levels, unsigned first_to_prefetch) {
    using State = typename Op::State;
    __shared__ Ticket ticket;
    __shared__ State of_level[max_levels];
    const int thread = static_cast<int>(threadIdx.x);
    const int block = static_cast<int>(blockDim.x);
    const int capacity = block * items;
    const auto count_from = [&](int64_t first) {
        return static_cast<int>(min(int64_t{capacity}, arrays.n - first));
    };
    follow_stream();
    if (thread == 0) {
        // Memory would idle while the ticket is drawn. Tickets roughly follow block numbers, so
        // some block soon wants the tile with this one's number.
        if (blockIdx.x >= first_to_prefetch) {
            const int64_t likely = int64_t{blockIdx.x} * capacity;
            prefetch(arrays.input + likely, count_from(likely));
        }
        ticket = take_ticket(static_cast<Word *>(arrays.scratch));
    }
    __syncthreads();
    const Tree<Op> tree = {
        reinterpret_cast<Node<State> *>(static_cast<char *>(arrays.scratch) + ticket_bytes),
        ticket};

    const int64_t first = int64_t{ticket.tile} * capacity;
    const int count = count_from(first);
    auto *elements =
        request_tile(tile_memory() + capacity * prefix_bytes<Op>, arrays.input + first, count);
    auto *prefixes = prefix_bytes<Op> == 0 ? reinterpret_cast<State *>(elements)
                                           : reinterpret_cast<State *>(tile_memory());
    await_tiles();

    const int begin = thread * items;
    const int end = min(begin + items, count);
    State state = Op::identity();
#pragma unroll 8
    for (int i = begin; i < end; i++) {
        state = Op::combine(state, Op::lift(elements[i], first + i));
    }
    const auto scanned = block_scan<Op>(state);
    if (thread >= block - warp_size) {
        tree.post(scanned.total);
    }
    state = scanned.before;
#pragma unroll 8
    for (int i = begin; i < end; i++) {
        state = Op::combine(state, Op::lift(elements[i], first + i));
        prefixes[i] = state;
    }

    for (int level = thread / warp_size; level < levels; level += block / warp_size) {
        state = tree.earlier_siblings(level);
        if (lane_id() == 0) {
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
        store_prefix<Op>(arrays.results, first + i, Op::combine(state, prefixes[i]));
    }
}

template <class Op>
constexpr size_t item_bytes = sizeof(typename Op::Input) + prefix_bytes<Op>;

template <class Op>
size_t shared_bytes(const rb_launch &shape) {
    return item_bytes<Op> * shape.block * shape.items + tile_slack;
}

// The tiles of a shorter input are all on a Hopper GPU at once.
template <class Op>
bool takes_waves(int64_t n) {
    return n * item_bytes<Op> > 20 << 20;
}

template <class Op>
int preferred_block(int64_t n) {
    return item_bytes<Op> <= 8 && n * item_bytes<Op> > 8 << 20 ? 512 : 256;
}

// Large tiles hide the wait for their neighbours, but a small input should still reach every
// multiprocessor. An odd count puts the lanes of a warp in different banks.
template <class Op>
int choose_items(int64_t n, int processors, int block) {
    // Hopper holds five tiles of the smaller size, or four of the larger.
    const int64_t fit = (takes_waves<Op>(n) ? 55 : 43) * 1024 / (item_bytes<Op> * block);
    const int64_t two_each = blocks_to_cover(n, int64_t{2} * processors * block);
    const int64_t one_level = blocks_to_cover(n, int64_t{warp_size} * block);
    // A second level of the tree takes as long as ten more items do.
    const int64_t wanted = std::max<int64_t>({7, two_each, one_level <= 17 ? one_level : 0}) | 1;
    return static_cast<int>(std::max<int64_t>(1, std::min(fit, wanted)) - 1) | 1;
}

// Sets the grid, and whatever else `shape` leaves at zero. Returns why it can't, or null.
template <class Op>
const char *choose_shape(int64_t n, int processors, rb_launch &shape) {
    if (const char *why = check_whole_warps(shape)) {
        return why;
    }
    if (shape.block == 0) {
        shape.block = preferred_block<Op>(n);
    }
    if (shape.items == 0) {
        shape.items = choose_items<Op>(n, processors, shape.block);
    }
    if (shared_bytes<Op>(shape) > max_tile_bytes) {
        return tile_too_large;
    }
    shape.grid = grid_for(n, shape.block * shape.items);
    return shape.grid < INT32_MAX ? nullptr : "needs more tiles than a grid has blocks";
}

template <class Op, class Scratch>
cudaError_t scan_in(const Scratch &scratch, const typename Op::Input *input,
                    Results<typename Op::Output> results, int64_t n, cudaStream_t stream,
                    rb_launch shape) {
    if (n < 0) {
        return cudaErrorInvalidValue;
    }
    Gpu gpu{};
    if (const cudaError_t error = find_gpu<scan_tiles<Op>>(gpu)) {
        return error;
    }
    if (choose_shape<Op>(n, gpu.processors, shape) != nullptr) {
        return cudaErrorInvalidValue;
    }
    const int levels = levels_for(shape.grid);
    const size_t needed =
        ticket_bytes + nodes_below(levels + 1, shape.grid) * sizeof(Node<typename Op::State>);
    // The first tickets go faster with no prefetch ahead of them.
    const unsigned first_to_prefetch = takes_waves<Op>(n) ? gpu.processors : shape.grid;
    return scratch.lend(needed, stream, [&](void *tree) {
        return launch_overlapped<scan_tiles<Op>>(shape.grid, shape.block, shared_bytes<Op>(shape),
                                                 stream, Arrays<Op>{input, n, results, tree},
                                                 shape.items, levels, first_to_prefetch);
    });
}

} // namespace scans

// A result for each inclusive prefix. The operator need not be commutative. As in CUB, a call with
// null scratch only sets `bytes`, and scratch may hold anything.
template <class Op>
cudaError_t scan(void *scratch, size_t &bytes, const typename Op::Input *input,
                 Results<typename Op::Output> results, int64_t n, cudaStream_t stream = nullptr,
                 rb_launch shape = {}) {
    return scans::scan_in<Op>(rb::detail::Unzeroed{scratch, bytes}, input, results, n, stream,
                              shape);
}

// The same in a single launch.
template <class Op>
cudaError_t scan_with(const ScanScratch &scratch, const typename Op::Input *input,
                      Results<typename Op::Output> results, int64_t n,
                      cudaStream_t stream = nullptr, rb_launch shape = {}) {
    return scans::scan_in<Op>(scratch, input, results, n, stream, shape);
}

} // namespace rb::onepass
