// The headers, names and calls that the released manual shows. Calls are only resolved here, as
// their kernels take minutes to compile. tests/gpu/library_*.cu make them.
#include <reducebench/exact.cuh>
#include <reducebench/onepass.cuh>

// Before any other header, which might bring them in.
constexpr rb_launch launch = {256, 4, 0};
constexpr rb::Tensor shape = {2, 1 << 0, {3, 4}, {4, 1}};

#include <reducebench/dispatch.cuh>
#include <reducebench/indexing.h>
#include <reducebench/instances.h>
#include <reducebench/operator.h>
#include <reducebench/strategy.h>

// NOLINTBEGIN(misc-unused-using-decls)
using rb::AbsMax, rb::All, rb::Any, rb::ArgMax, rb::ArgMin, rb::Asum, rb::Count, rb::Dot,
    rb::LogSumExp, rb::Max, rb::Mean, rb::MeanVar, rb::Min, rb::MinMax, rb::Norm, rb::Sum,
    rb::SumSq;
using rb::block_reduce, rb::block_scan, rb::ColumnScan, rb::Element, rb::fold, rb::GridReduction,
    rb::Indexed, rb::Several, rb::team_reduce, rb::warp_reduce, rb::warp_scan;
// NOLINTEND(misc-unused-using-decls)

struct Parity {
    using Input = int;
    using State = int;
    using Output = int;
    static RB_INLINE State identity() { return 0; }
    static RB_INLINE State lift(int x, int64_t /*index*/) { return x & 1; }
    static RB_INLINE State combine(State a, State b) { return a ^ b; }
    static RB_INLINE Output finish(State odd) { return odd; }
};

cudaError_t parity(void *scratch, size_t &bytes, const int *input, int *output, int64_t n) {
    return rb::onepass::reduce<Parity>(scratch, bytes, input, {output}, n, nullptr, launch);
}

#define TAKES(...) static_assert(std::is_same_v<decltype(__VA_ARGS__), cudaError_t>)

namespace {
using namespace rb;
using Add = Sum<float>;

struct Calls {
    void *scratch;
    size_t &bytes;
    const float *x;
    float *out;
    int64_t *indices;
    const int64_t *offsets;
    cudaStream_t stream;
    ReduceScratch &zeroed;
    ScanScratch &for_scans;
};
} // namespace

void resolve(Calls &with) {
    [[maybe_unused]] auto &[scratch, bytes, x, out, indices, offsets, stream, zeroed, for_scans] =
        with;
    TAKES(onepass::sum(scratch, bytes, x, out, 9, stream));
    TAKES(onepass::reduce<ArgMax<float>>(scratch, bytes, x, {out, indices}, 9, stream, launch));
    TAKES(onepass::reduce<MinMax<float>>(scratch, bytes, x, {{out, {out}}}, 9));
    TAKES(onepass::reduce_pairs<Dot<float>>(scratch, bytes, x, x, {out}, 9, stream));
    TAKES(onepass::reduce_rows<Add>(scratch, bytes, x, {out}, 9, 3, stream, launch));
    TAKES(
        onepass::reduce_axes<Add>(scratch, bytes, x, {out}, Tensor{1, 1, {9}, {}}.dense(), stream));
    TAKES(onepass::reduce_axes<Dot<float>>(scratch, bytes, x, x, {out}, shape, stream));
    TAKES(onepass::reduce_ragged<Add>(scratch, bytes, x, {out}, 9, offsets, 3, stream, launch));
    TAKES(onepass::reduce_ragged<Dot<float>>(scratch, bytes, x, x, {out}, 9, offsets, 3, stream));
    TAKES(onepass::scan<Add>(scratch, bytes, x, {out}, 9, stream, launch));
    TAKES(onepass::scan_axis<Add>(scratch, bytes, x, {out}, shape, stream, launch));
    TAKES(exact::sum(scratch, bytes, x, out, 9, stream));
    TAKES(exact::reduce<Asum<float>>(scratch, bytes, x, out, 9, stream, launch));
    TAKES(exact::reduce_axes<Add>(scratch, bytes, x, out, shape, stream));

    TAKES(zeroed.zero(scratch, bytes, stream));
    TAKES(onepass::sum_with(ReduceScratch::assume_zeroed(scratch, bytes), x, out, 9, stream));
    TAKES(onepass::reduce_with<Add>(zeroed, x, {out}, 9, stream, launch));
    TAKES(onepass::reduce_pairs_with<Dot<float>>(zeroed, x, x, {out}, 9, stream));
    TAKES(onepass::scan_with<Add>(for_scans, x, {out}, 9, stream, launch));
    TAKES(onepass::scan_axis_with<Add>(for_scans, x, {out}, shape, stream, launch));
    TAKES(exact::sum_with(zeroed, x, out, 9, stream));
    TAKES(exact::reduce_with<Add>(zeroed, x, out, 9, stream, launch));
}
