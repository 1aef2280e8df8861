// Softmax and batch norm in cuDNN's classic API, which takes both as images.
#include <algorithm>
#include <reducebench/adapter/tensor.cuh>
#include <reducebench/strategy.h>
#include <reducebench/vendor/cudnn.cuh>
#include <string_view>

namespace {

using rb::cudnn::BatchNormMode, rb::cudnn::Format, rb::cudnn::Softmax, rb::cudnn::SoftmaxMode;
using rb::cudnn::no_fusion, rb::cudnn::Object, rb::cudnn::Status;

struct Context {
    const rb::cudnn::Library &cudnn = rb::cudnn::library();
    Object handle = nullptr, elements = nullptr, channels = nullptr;
};

bool is_named(const rb_case *what, std::string_view part) {
    return std::string_view(what->operation).find(part) != std::string_view::npos;
}

// Softmax reduces the channels, and batch norm keeps them.
struct Images {
    int n = 0, c = 0, h = 0, w = 0; // 0 if the tensor is no such thing
    Format format = Format::nchw;

    // The persistent mode's fast kernels are for NHWC.
    BatchNormMode mode() const {
        return format == Format::nhwc ? BatchNormMode::persistent : BatchNormMode::spatial;
    }
};

Images images_of(const rb_case *what) {
    const rb::Tensor tensor = rb::tensor_of(what, what->given);
    const bool is_norm = is_named(what, "batchnorm");
    const auto extent = [&](int axis) { return static_cast<int>(tensor.extents[axis]); };
    int outer = 1, channels = 1, inner = 1;
    for (int stride = 1, last_channel_axis = tensor.rank; stride < what->n;) {
        int axis = 0;
        while (axis < tensor.rank && (tensor.strides[axis] != stride || extent(axis) == 1)) {
            axis++;
        }
        if (axis == tensor.rank) {
            return {};
        }
        stride *= extent(axis);
        if (((tensor.axes & RB_BIT(axis)) != 0) == is_norm) {
            (channels == 1 ? inner : outer) *= extent(axis);
        } else if (outer > 1 || (is_norm && axis > last_channel_axis)) { // weights are in C order
            return {};
        } else {
            channels *= extent(axis);
            last_channel_axis = axis;
        }
    }
    const bool is_nhwc = is_norm && inner == 1;
    const Format format = is_nhwc ? Format::nhwc : Format::nchw;
    // Real images keep their extents, as cuDNN may choose a kernel by them.
    if (is_norm && tensor.rank == 4 && tensor.axes == 0b1101 && (is_nhwc || outer == extent(0))) {
        return {extent(0), channels, extent(2), extent(3), format};
    }
    return {is_nhwc ? 1 : outer, channels, is_nhwc ? outer : inner, 1, format};
}

// Cases take turns with the descriptors, so each call does this. It only fills structs on the host.
Status describe(const rb_case *what, const Images &images) {
    const auto &[cudnn, handle, elements, channels] = *static_cast<Context *>(what->context);
    const Status status =
        cudnn.SetTensor4dDescriptor(elements, images.format, rb::cudnn::data_type(what->type),
                                    images.n, images.c, images.h, images.w);
    return status != 0 || !is_named(what, "batchnorm")
               ? status
               : cudnn.DeriveBNTensorDescriptor(channels, elements, images.mode());
}

const char *plan_batch_norm(const rb_case *what, const Images &images, size_t *bytes) {
    const auto &[cudnn, handle, elements, channels] = *static_cast<Context *>(what->context);
    if ((what->holds & RB_HOLDS_HUGE_OR_TINY) != 0) {
        return "its squares may overflow or underflow";
    }
    if (images.format == Format::nhwc && what->offset * rb_type_size(what->type) % 16 != 0) {
        return "its NHWC kernels want operands that are aligned to 16 bytes";
    }
    size_t reserve = 0;
    Status status = describe(what, images);
    if (status == 0) {
        status = cudnn.GetBatchNormalizationTrainingExReserveSpaceSize(
            handle, images.mode(), no_fusion, nullptr, elements, &reserve);
    }
    if (status == 0) {
        status = is_named(what, "backward")
                     ? cudnn.GetBatchNormalizationBackwardExWorkspaceSize(
                           handle, images.mode(), no_fusion, elements, elements, elements, nullptr,
                           elements, channels, nullptr, bytes)
                     : cudnn.GetBatchNormalizationForwardTrainingExWorkspaceSize(
                           handle, images.mode(), no_fusion, elements, elements, elements, channels,
                           nullptr, bytes);
    }
    return reserve != 0 ? "it saves more than the statistics for its backward pass"
                        : cudnn.reason(status);
}

const char *plan(const rb_case *what, rb_plan *chosen) {
    if (what->n == 0 || what->n > INT32_MAX) {
        return "it takes from 1 to 2^31 - 1 elements";
    }
    const Images images = images_of(what);
    if (images.n == 0) {
        return "it takes dense tensors, whose channels are one run of axes";
    }
    return is_named(what, "batchnorm") ? plan_batch_norm(what, images, &chosen->scratch_bytes)
                                       : nullptr;
}

Status softmax(const rb_call *call, const Images &images, const void *one, const void *zero) {
    const auto &[cudnn, handle, elements, channels] = *static_cast<Context *>(call->what->context);
    const Softmax form = is_named(call->what, "log") ? Softmax::log : Softmax::accurate;
    const SoftmaxMode mode = images.h == 1 ? SoftmaxMode::instance : SoftmaxMode::channel;
    return is_named(call->what, "backward")
               ? cudnn.SoftmaxBackward(handle, form, mode, one, elements, call->inputs[2], elements,
                                       call->input, zero, elements, call->output)
               : cudnn.SoftmaxForward(handle, form, mode, one, elements, call->input, zero,
                                      elements, call->output);
}

// The nulls are for running statistics, a fused sum and activation, and the reserve space.
Status batch_norm(const rb_call *call, const Images &images, const void *one, const void *zero) {
    const auto &[cudnn, handle, elements, channels] = *static_cast<Context *>(call->what->context);
    const void *const *in = call->inputs;
    void *const *out = call->outputs;
    if (is_named(call->what, "backward")) {
        return cudnn.BatchNormalizationBackwardEx(
            handle, images.mode(), no_fusion, one, zero, one, zero, elements, in[1], nullptr,
            nullptr, elements, in[0], nullptr, nullptr, elements, out[0], channels, in[2], nullptr,
            out[1], out[2], call->what->eps, in[5], in[6], nullptr, call->scratch,
            call->plan->scratch_bytes, nullptr, 0);
    }
    return cudnn.BatchNormalizationForwardTrainingEx(
        handle, images.mode(), no_fusion, one, zero, elements, in[0], nullptr, nullptr, elements,
        out[0], channels, in[1], in[2], 0, nullptr, nullptr, call->what->eps, out[1], out[2],
        nullptr, call->scratch, call->plan->scratch_bytes, nullptr, 0);
}

template <class Scalar>
Status enqueue_with(const rb_call *call) {
    const auto &[cudnn, handle, elements, channels] = *static_cast<Context *>(call->what->context);
    const Scalar one = 1;
    const Scalar zero = 0;
    const Images images = images_of(call->what);
    Status status = describe(call->what, images);
    if (status == 0) {
        status = cudnn.SetStream(handle, call->stream);
    }
    const auto operation = is_named(call->what, "batchnorm") ? batch_norm : softmax;
    return status != 0 ? status : operation(call, images, &one, &zero);
}

Status enqueue(const rb_call *call) {
    return call->what->type == RB_F64 ? enqueue_with<double>(call) : enqueue_with<float>(call);
}

// Any failure but a refusal is left for `run` to report.
const char *try_call(const rb_call *call) {
    const Status status = enqueue(call);
    return rb::cudnn::is_refusal(status) ? rb::cudnn::library().reason(status) : nullptr;
}

const char *run(const rb_call *call) {
    return rb::cudnn::library().reason(enqueue(call));
}

void close_context(void *context) {
    const auto *own = static_cast<Context *>(context);
    own->cudnn.DestroyTensorDescriptor(own->channels);
    own->cudnn.DestroyTensorDescriptor(own->elements);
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
    for (Object *descriptor : {&made.elements, &made.channels}) {
        status = status != 0 ? status : cudnn.CreateTensorDescriptor(descriptor);
    }
    *context = status == 0 ? new Context(made) : nullptr;
    return cudnn.reason(status);
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "cudnn",
    .summary = "cuDNN's classic softmax and batch norm, where cuDNN 9 is installed",
    .backend = RB_CUDA,
    .flags = RB_ONLY_WHEN_NAMED | RB_EQUAL_ROWS | RB_OPTIONAL_OUTPUTS,
    .types = RB_FLOATS,
    .shapes = RB_BIT(RB_SCAN) | RB_BIT(RB_ROW_SCAN) | RB_BIT(RB_AXIS_SCAN),
    .plan = plan,
    .run = run,
    .library = rb::cudnn::version,
    .open = open_context,
    .close = close_context,
    .accept = try_call,
    .operations =
        "softmax softmax-backward log-softmax log-softmax-backward batchnorm batchnorm-backward",
};
