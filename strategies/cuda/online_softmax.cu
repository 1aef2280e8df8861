// A block reads a row twice. In the first pass each thread scales its sum of exponentials down
// whenever it meets a larger element.
#include <reducebench/textbook/softmax.cuh>

namespace {

struct RunningMaximum {
    template <class Real, class Element>
    static __device__ rb::Exponentials<Real> add_up(const Element &element, int64_t length) {
        Real own = rb::Max<Real>::identity();
        double sum = 0;
        for (int64_t j = threadIdx.x; j < length; j += blockDim.x) {
            const Real x = element(j);
            if (x > own) {
                sum *= exp(static_cast<double>(own) - x);
                own = x;
            }
            sum += x == rb::Max<Real>::identity() ? 0 : exp(x - own); // -inf less itself is NaN
        }
        const Real largest = rb::reduce_for_all<rb::Max<Real>>(own);
        sum *= exp(static_cast<double>(own) - largest);
        return {largest, rb::reduce_for_all<rb::Sum<double>>(sum)};
    }
};

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "online-softmax",
    .summary = "a block reads each row twice, with a running maximum",
    .backend = RB_CUDA,
    .flags = RB_DETERMINISTIC | RB_TAKES_BLOCK,
    .types = RB_FLOATS,
    .shapes = RB_ALL_SCANS,
    .plan = rb::plan_block_for_each_row,
    .run = rb::run_block_softmax<RunningMaximum>,
    .operations = "softmax",
};
