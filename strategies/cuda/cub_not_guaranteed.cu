// CUB with determinism waived: one kernel, whose blocks finish with an atomic add.
#include <reducebench/vendor/cccl.cuh>
#if CUB_VERSION >= 300200
#include <reducebench/vendor/cub_environment.cuh>
#endif

namespace {

constexpr unsigned types = RB_EVERY_INTEGER | RB_BIT(RB_F32) | RB_BIT(RB_F64);

#if CUB_VERSION >= 300200
using Cub = rb::cccl::SumInMode<types, cuda::execution::determinism::not_guaranteed_t>;
#else
using Cub = rb::cccl::Needs<3, 2>;
#endif

const char *plan(const rb_case *what, rb_plan *chosen) {
    if (const char *declined = Cub::plan(what, chosen)) {
        return declined;
    }
    const bool flushes = what->type == RB_F32 && (what->holds & RB_HOLDS_SUBNORMAL) != 0;
    return flushes ? "its float atomic add flushes subnormals to zero" : nullptr;
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "cub-not-guaranteed",
    .summary = "CUB's sum with determinism waived",
    .backend = RB_CUDA,
    .flags = 0,
    .types = types,
    .ops = RB_BIT(RB_SUM),
    .plan = plan,
    .run = Cub::run,
    .library = rb::cccl::cub_version,
};
