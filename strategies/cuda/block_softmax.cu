// A block reads a row three times: for the largest element, for the sum of the exponentials, and to
// write the quotients.
#include <reducebench/textbook/softmax.cuh>

namespace {

struct TwoPasses {
    template <class Real, class Element>
    static __device__ rb::Exponentials<Real> add_up(const Element &element, int64_t length) {
        Real largest = rb::Max<Real>::identity();
        for (int64_t j = threadIdx.x; j < length; j += blockDim.x) {
            largest = rb::Max<Real>::combine(largest, element(j));
        }
        largest = rb::reduce_for_all<rb::Max<Real>>(largest);
        double sum = 0;
        for (int64_t j = threadIdx.x; j < length; j += blockDim.x) {
            sum += exp(element(j) - largest);
        }
        return {largest, rb::reduce_for_all<rb::Sum<double>>(sum)};
    }
};

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "block-softmax",
    .summary = "a block reads each row three times",
    .backend = RB_CUDA,
    .flags = RB_DETERMINISTIC | RB_TAKES_BLOCK,
    .types = RB_FLOATS,
    .shapes = RB_ALL_SCANS,
    .plan = rb::plan_block_for_each_row,
    .run = rb::run_block_softmax<TwoPasses>,
    .operations = "softmax",
};
