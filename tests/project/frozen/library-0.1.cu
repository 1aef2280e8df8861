// Every CUDA header of version 0.1.0 and the names in it, and calls as they were written then.
#include <reducebench/onepass.cuh>

// Before any other header, which might bring it in.
constexpr rb_launch shape = {256, 4, 0};

#include <reducebench/atomic_total.cuh>
#include <reducebench/block.cuh>
#include <reducebench/cccl.cuh>
#include <reducebench/cccl_input.cuh>
#include <reducebench/cublas.cuh>
#include <reducebench/dispatch.cuh>
#include <reducebench/exact.cuh>
#include <reducebench/fixed_point.cuh>
#include <reducebench/grid.cuh>
#include <reducebench/ladder.cuh>
#include <reducebench/launch.cuh>
#include <reducebench/operators.cuh>
#include <reducebench/passes.cuh>
#include <reducebench/pitfall.cuh>
#include <reducebench/rows.cuh>
#include <reducebench/scan.cuh>
#include <reducebench/scratch.cuh>
#include <reducebench/sizing.cuh>
#include <reducebench/staging.cuh>
#include <reducebench/tile_shape.cuh>
#include <reducebench/tiles.cuh>
#include <reducebench/vectors.cuh>
#include <reducebench/warp.cuh>
#if CUB_VERSION >= 300100
#include <reducebench/cub_environment.cuh>
#endif

// NOLINTBEGIN(misc-unused-using-decls)
namespace of_rb {
using rb::Addition, rb::ArgExtreme, rb::ArgMax, rb::ArgMin, rb::Asum, rb::Comparable, rb::Extreme,
    rb::FixedPoint, rb::Gpu, rb::GridReduction, rb::Job, rb::Max, rb::Min, rb::Pass, rb::PassKernel,
    rb::Results, rb::Rows, rb::Running, rb::Scanned, rb::SignedWord, rb::Sum, rb::SumSq, rb::Term,
    rb::Tiles, rb::Total, rb::Tuning, rb::UnsignedWord, rb::Vector, rb::Wrapping, rb::add_relaxed,
    rb::atomic_total_ops, rb::await_tiles, rb::block_reduce, rb::block_scan, rb::blocks_to_cover,
    rb::check_shape, rb::choose_block, rb::choose_shape, rb::choose_whole_warps,
    rb::combine_into_total, rb::count_resident_blocks, rb::cover_input, rb::dispatch, rb::divide_up,
    rb::draw_ticket, rb::fill_gpu, rb::fills_vectors, rb::find_gpu, rb::first_lanes,
    rb::fold_grid_stride, rb::fold_share, rb::follow_stream, rb::full_row, rb::full_warp,
    rb::grid_for, rb::is_addition, rb::is_arg_extreme, rb::is_extreme, rb::is_half,
    rb::keep_extreme_word, rb::lane_id, rb::lanes_in_warp, rb::launch_overlapped, rb::line_bytes,
    rb::load_relaxed, rb::load_vector, rb::loads_in_flight, rb::max_block, rb::max_loads,
    rb::max_prefetched_bytes, rb::max_tile_bytes, rb::narrow_total, rb::plan_atomic_total,
    rb::plan_tree_passes, rb::plan_two_passes, rb::prefetch_line, rb::prefetch_vectors, rb::reason,
    rb::reduce_vector, rb::request_tile, rb::reset_total, rb::rows_of, rb::run_tree_passes,
    rb::run_two_passes, rb::shuffle_down, rb::shuffle_up, rb::shuffle_words, rb::size_or_launch,
    rb::store_relaxed, rb::team_log, rb::team_reduce, rb::thread_in_grid, rb::threads_in_grid,
    rb::tile_memory, rb::tile_slack, rb::tile_too_large, rb::vector_bytes, rb::warp_reduce,
    rb::warp_scan, rb::warp_size, rb::wave_blocks, rb::whole_warp_reduce, rb::with_atomic_total,
    rb::zero_scratch;
} // namespace of_rb

namespace of_cccl {
using rb::cccl::Combine, rb::cccl::Lift, rb::cccl::Needs, rb::cccl::catching, rb::cccl::cub_version,
    rb::cccl::differs_on, rb::cccl::lifted_input, rb::cccl::needs_no_lift, rb::cccl::stock_operator,
    rb::cccl::thrust_version, rb::cccl::version_of, rb::cccl::with_narrowest_count;
} // namespace of_cccl

namespace of_cublas {
using rb::cublas::Module, rb::cublas::bind, rb::cublas::handle, rb::cublas::load,
    rb::cublas::module, rb::cublas::prepare, rb::cublas::reason, rb::cublas::version,
    rb::cublas::workspace_bytes;
} // namespace of_cublas

namespace of_exact {
using rb::exact::check_shape, rb::exact::complete_shape, rb::exact::kernel, rb::exact::reduce,
    rb::exact::sum;
} // namespace of_exact

namespace of_ladder {
using rb::ladder::check_block, rb::ladder::flags, rb::ladder::load_pair, rb::ladder::ops,
    rb::ladder::plan, rb::ladder::run, rb::ladder::shared_tree, rb::ladder::types,
    rb::ladder::unrolled_tree, rb::ladder::with_constant_block;
} // namespace of_ladder

namespace of_onepass {
using rb::onepass::complete_shape, rb::onepass::kernel, rb::onepass::reduce, rb::onepass::sum,
    rb::onepass::tuning;
} // namespace of_onepass

namespace of_pitfall {
using rb::pitfall::combine_block_into, rb::pitfall::element_or_identity, rb::pitfall::flags,
    rb::pitfall::plan, rb::pitfall::run, rb::pitfall::types;
} // namespace of_pitfall
// NOLINTEND(misc-unused-using-decls)

struct Parity {
    using Input = int;
    using State = int;
    using Output = int;
    static RB_INLINE State identity() { return 0; }
    static RB_INLINE State lift(int x, int64_t /*index*/) { return x & 1; }
    static RB_INLINE State combine(State a, State b) { return a ^ b; }
    static RB_INLINE void store(rb::Results<int> to, int64_t i, State odd) { to.value[i] = odd; }
};

__global__ void largest(const float *input, rb::Results<float> to) {
    using Op = rb::ArgMax<float>;
    const Op::State state = rb::block_reduce<Op>(Op::lift(input[threadIdx.x], threadIdx.x));
    if (threadIdx.x == 0) {
        Op::store(to, 0, state);
    }
}

cudaError_t parity(void *scratch, size_t &bytes, const int *input, int *output, int64_t n) {
    return rb::onepass::reduce<Parity>(scratch, bytes, input, {output}, n, nullptr, shape);
}
