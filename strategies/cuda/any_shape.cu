// A segment tree over the rows laid end to end, with 32 children to a node, which serves every
// shape. A node holds the part of its range that belongs to the row in which the range ends. A row,
// or a prefix of one, is then a few nodes from each level and a few elements, in order. Rows of any
// number and length share the GPU, but loads are not coalesced.
#include <algorithm>
#include <reducebench/dispatch.cuh>
#include <reducebench/indexing.h>

namespace {

constexpr unsigned types = RB_EVERY_TYPE;
constexpr unsigned ops = RB_EVERY_OP | RB_BIT(RB_USER_OP);
constexpr unsigned scan_ops = RB_BIT(RB_SUM) | RB_BIT(RB_USER_OP);
constexpr int fanout_bits = 5;
constexpr int fanout = 1 << fanout_bits;
constexpr int block = 256;

// Level 0 is the elements, and a node of level k spans 32^k. Only whole ranges have nodes.
RB_INLINE int64_t nodes_of_level(int64_t n, int level) {
    return n >> (level * fanout_bits);
}

RB_INLINE int64_t nodes_below_level(int64_t n, int level) {
    int64_t nodes = 0;
    for (int lower = 1; lower < level; lower++) {
        nodes += nodes_of_level(n, lower);
    }
    return nodes;
}

int top_level(int64_t n) {
    int level = 0;
    while (nodes_of_level(n, level + 1) > 0) {
        level++;
    }
    return level;
}

// Positions count along the rows laid end to end.
template <class Op>
struct Tree {
    using State = typename Op::State;
    rb::Job<Op> job;
    rb_indexing indexing;

    RB_INLINE State *nodes(int level) const {
        return static_cast<State *>(job.scratch) + nodes_below_level(indexing.n, level);
    }

    RB_INLINE State element(int64_t row_start, int64_t j) const {
        return job.inputs.lift(row_start + rb_offset_along(&indexing.reduced, j), j);
    }

    // Those of the row's items of one level, from `begin` up to `end`.
    RB_INLINE State fold(int64_t row, int level, int64_t begin, int64_t end) const {
        const int64_t before = rb_elements_before(&indexing, row);
        const int64_t first = before >> (level * fanout_bits);
        const int64_t row_start = level == 0 && first < end ? rb_start_of_row(&indexing, row) : 0;
        const State *items = nodes(level);
        State state = Op::identity();
        for (int64_t i = begin > first ? begin : first; i < end; i++) {
            state = Op::combine(state, level == 0 ? element(row_start, i - before) : items[i]);
        }
        return state;
    }

    // The row's elements that come before position `end`, taken from the right, level by level.
    RB_INLINE State prefix(int64_t row, int64_t end) const {
        int64_t first = rb_elements_before(&indexing, row);
        State state = Op::identity();
        for (int level = 0; first < end; level++, first /= fanout, end /= fanout) {
            state = Op::combine(fold(row, level, end / fanout * fanout, end), state);
        }
        return state;
    }

    RB_INLINE void build_node(int level, int64_t node) const {
        const int64_t row = rb_row_holding(&indexing, ((node + 1) << (level * fanout_bits)) - 1);
        nodes(level)[node] = fold(row, level - 1, node * fanout, (node + 1) * fanout);
    }

    RB_INLINE void reduce_row(int64_t row) const {
        rb::store_result<Op>(job.results, row, prefix(row, rb_elements_before(&indexing, row + 1)));
    }

    RB_INLINE void scan_range(int64_t range) const {
        const int64_t end = (range + 1) * fanout < indexing.n ? (range + 1) * fanout : indexing.n;
        for (int64_t i = range * fanout; i < end;) {
            const int64_t row = rb_row_holding(&indexing, i);
            const int64_t before = rb_elements_before(&indexing, row);
            const int64_t row_end = rb_elements_before(&indexing, row + 1);
            const int64_t row_start = rb_start_of_row(&indexing, row);
            const int64_t first_result = rb_first_result_of_row(&indexing, row);
            const State carry = prefix(row, i);
            State state = Op::identity();
            for (; i < end && i < row_end; i++) {
                state = Op::combine(state, element(row_start, i - before));
                rb::store_result<Op>(job.results,
                                     first_result + (i - before) * indexing.result_stride,
                                     Op::combine(carry, state));
            }
        }
    }
};

enum class Step { build, reduce, scan };

template <Step Kind, class Op>
__global__ void __launch_bounds__(block)
    any_shape(const __grid_constant__ Tree<Op> tree, int level, int64_t count) {
    const int64_t threads = int64_t{gridDim.x} * block;
    for (int64_t i = int64_t{blockIdx.x} * block + threadIdx.x; i < count; i += threads) {
        if constexpr (Kind == Step::build) {
            tree.build_node(level, i);
        } else if constexpr (Kind == Step::reduce) {
            tree.reduce_row(i);
        } else {
            tree.scan_range(i);
        }
    }
}

template <Step Kind, class Op>
cudaError_t launch(const Tree<Op> &tree, int level, int64_t count) {
    const auto grid = std::clamp<int64_t>((count + block - 1) / block, 1, INT32_MAX);
    any_shape<Kind><<<static_cast<unsigned>(grid), block, 0, tree.job.stream>>>(tree, level, count);
    return cudaGetLastError();
}

template <Step Last, class Op>
cudaError_t build_and_finish(const Tree<Op> &tree, int64_t count) {
    for (int level = 1; level <= top_level(tree.indexing.n); level++) {
        if (const cudaError_t error =
                launch<Step::build>(tree, level, nodes_of_level(tree.indexing.n, level))) {
            return error;
        }
    }
    return launch<Last>(tree, 0, count);
}

const char *plan(const rb_case *what, rb_plan *chosen) {
    chosen->launch.block = block;
    return rb::dispatch<types, ops>(what, [&](auto op) {
        chosen->scratch_bytes = nodes_below_level(what->n, top_level(what->n) + 1) *
                                sizeof(typename decltype(op)::State);
        return cudaSuccess;
    });
}

const char *run(const rb_call *call) {
    const rb_indexing indexing = rb_indexing_of(call);
    if (rb_scans(call->what)) {
        return rb::dispatch<types, scan_ops>(call, [&](auto job) {
            using Op = typename decltype(job)::Op;
            const Tree<Op> tree{job, indexing};
            return build_and_finish<Step::scan>(tree, (indexing.n + fanout - 1) / fanout);
        });
    }
    return rb::dispatch<types, ops>(call, [&](auto job) {
        using Op = typename decltype(job)::Op;
        const Tree<Op> tree{job, indexing};
        return build_and_finish<Step::reduce>(tree, indexing.rows);
    });
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "any-shape",
    .summary = "a tree over the rows laid end to end, for any axes",
    .backend = RB_CUDA,
    .flags = RB_DETERMINISTIC | RB_KEEPS_ORDER | RB_FINISHES | RB_TAKES_PAIRS,
    .types = types,
    .ops = ops,
    .shapes = RB_ALL_REDUCTIONS | RB_ALL_SCANS,
    .plan = plan,
    .run = run,
};
