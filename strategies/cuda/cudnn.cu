// cudnnReduceTensor, which reduces the axes on which its output has an extent of 1.
#include <algorithm>
#include <reducebench/strategy.h>
#include <reducebench/vendor/cudnn.cuh>

namespace {

using rb::cudnn::data_type;
using rb::cudnn::DataType, rb::cudnn::Object, rb::cudnn::Reduction, rb::cudnn::Status;

struct Context {
    const rb::cudnn::Library &cudnn = rb::cudnn::library();
    Object handle = nullptr, input = nullptr, output = nullptr, reduction = nullptr;
};

Reduction reduction_for(rb_op op) {
    switch (op) {
    case RB_ASUM: return Reduction::norm1;
    case RB_MIN: return Reduction::min;
    case RB_MAX: return Reduction::max;
    case RB_MEAN: return Reduction::avg;
    case RB_NORM: return Reduction::norm2;
    case RB_ABSMAX: return Reduction::amax;
    default: return Reduction::add;
    }
}

// Cases take turns with the descriptors, so each call does this. It only fills structs on the host.
Status describe(const rb_case *what) {
    const auto &[cudnn, handle, input, output, reduction] = *static_cast<Context *>(what->context);
    const rb_tensor &tensor = *what->tensor;
    constexpr int fewest_axes = 4;
    const int rank = std::clamp<int>(tensor.rank, fewest_axes, RB_MAX_RANK);
    int extents[RB_MAX_RANK], strides[RB_MAX_RANK], kept[RB_MAX_RANK], kept_strides[RB_MAX_RANK];
    for (int to = rank - 1, outputs = 1; to >= 0; to--) {
        const int axis = to - std::max(fewest_axes - tensor.rank, 0); // leading ones fill up
        extents[to] = axis < 0 ? 1 : static_cast<int>(tensor.extents[axis]);
        strides[to] = static_cast<int>(axis < 0 ? what->n : tensor.strides[axis]);
        kept[to] = axis < 0 || (tensor.axes & RB_BIT(axis)) != 0 ? 1 : extents[to];
        kept_strides[to] = outputs;
        outputs *= kept[to];
    }
    const DataType result = data_type(rb_result_type(what->type, what->op));
    Status status =
        cudnn.SetTensorNdDescriptor(input, data_type(what->type), rank, extents, strides);
    if (status == 0) {
        status = cudnn.SetTensorNdDescriptor(output, result, rank, kept, kept_strides);
    }
    if (status == 0) {
        status = cudnn.SetReduceTensorDescriptor(
            reduction, reduction_for(what->op),
            what->type == RB_F64 ? DataType::f64 : DataType::f32, rb::cudnn::propagate_nan,
            rb::cudnn::no_indices, rb::cudnn::indices_of_32_bits);
    }
    return status;
}

const char *differs_on(const rb_case *what) {
    if (what->tensor == nullptr) {
        return "it takes tensors, and not segments";
    }
    const int64_t *strides = what->tensor->strides;
    if (std::max(what->n, *std::max_element(strides, strides + RB_MAX_RANK)) > INT32_MAX) {
        return "its extents and strides are ints";
    }
    const int rank = std::clamp<int>(what->tensor->rank, 0, RB_MAX_RANK);
    if (std::any_of(strides, strides + rank, [](int64_t s) { return s <= 0; })) {
        return "its strides must be positive";
    }
    if (what->n <= what->rows) {
        return "it needs an axis of 2 or more elements to reduce";
    }
    if ((RB_BIT(what->op) & RB_EXTREMES) != 0 && (what->holds & RB_HOLDS_INFINITY) != 0) {
        return "its min and max start from a finite limit, which an infinity does not beat";
    }
    if (what->op == RB_NORM && (what->holds & RB_HOLDS_HUGE_OR_TINY) != 0) {
        return "its norm does not scale, so these squares could overflow or underflow";
    }
    return nullptr;
}

const char *plan(const rb_case *what, rb_plan *chosen) {
    if (const char *declined = differs_on(what)) {
        return declined;
    }
    const auto &[cudnn, handle, input, output, reduction] = *static_cast<Context *>(what->context);
    const Status status = describe(what);
    return cudnn.reason(status != 0
                            ? status
                            : cudnn.GetReductionWorkspaceSize(handle, reduction, input, output,
                                                              &chosen->scratch_bytes));
}

template <class Scalar>
const char *reduce(const rb_call *call) {
    const auto &[cudnn, handle, input, output, reduction] =
        *static_cast<Context *>(call->what->context);
    const Scalar alpha = 1;
    const Scalar beta = 0;
    Status status = describe(call->what);
    if (status == 0) {
        status = cudnn.SetStream(handle, call->stream);
    }
    if (status == 0) {
        status = cudnn.ReduceTensor(handle, reduction, nullptr, 0, call->scratch,
                                    call->plan->scratch_bytes, &alpha, input, call->input, &beta,
                                    output, call->output);
    }
    return cudnn.reason(status);
}

const char *run(const rb_call *call) {
    return call->what->type == RB_F64 ? reduce<double>(call) : reduce<float>(call);
}

void close_context(void *context) {
    const auto *own = static_cast<Context *>(context);
    own->cudnn.DestroyReduceTensorDescriptor(own->reduction);
    own->cudnn.DestroyTensorDescriptor(own->output);
    own->cudnn.DestroyTensorDescriptor(own->input);
    own->cudnn.Destroy(own->handle);
    delete own;
}

const char *open_context(const rb_environment * /*environment*/, void **context) {
    const rb::cudnn::Library &cudnn = rb::cudnn::library();
    if (const char *failure = cudnn.failure()) {
        return failure;
    }
    Context made;
    Status status = cudnn.Create(&made.handle);
    for (Object *descriptor : {&made.input, &made.output}) {
        status = status != 0 ? status : cudnn.CreateTensorDescriptor(descriptor);
    }
    status = status != 0 ? status : cudnn.CreateReduceTensorDescriptor(&made.reduction);
    *context = status == 0 ? new Context(made) : nullptr;
    return cudnn.reason(status);
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "cudnn",
    .summary = "cudnnReduceTensor, where cuDNN 9 is installed",
    .backend = RB_CUDA,
    .flags = RB_DETERMINISTIC | RB_ONLY_WHEN_NAMED,
    .types = RB_BIT(RB_F16) | RB_BIT(RB_F32) | RB_BIT(RB_F64),
    .ops = RB_BIT(RB_SUM) | RB_BIT(RB_ASUM) | RB_EXTREMES | RB_BIT(RB_MEAN) | RB_BIT(RB_NORM) |
           RB_BIT(RB_ABSMAX),
    .shapes = RB_BIT(RB_WHOLE) | RB_BIT(RB_ROWS) | RB_BIT(RB_AXES),
    .plan = plan,
    .run = run,
    .library = rb::cudnn::version,
    .open = open_context,
    .close = close_context,
};
