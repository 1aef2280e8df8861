// Softmax, the norms and cross-entropy: rb::onepass::normalize.
#include <reducebench/adapter/tensor.cuh>
#include <reducebench/dispatch.cuh>
#include <reducebench/normalize.cuh>
#include <string_view>

namespace {

// Converts to whichever pointer an operation's field is.
struct Operand {
    const void *address;

    template <class T>
    operator T *() const {
        return static_cast<T *>(const_cast<void *>(address));
    }
};

// Calls launch() with the case's operation. `Fold` is the operator that the driver files it under.
template <class Fold, class Launch>
cudaError_t with_operation(const rb_call *call, Launch launch) {
    using T = typename Fold::Input;
    const rb_case *what = call->what;
    const std::string_view name = what->operation;
    const auto eps = static_cast<rb::Real<T>>(what->eps);
    // A call that only sizes scratch has no operands.
    Operand in[RB_MOST_INPUTS] = {}, out[RB_MOST_OUTPUTS] = {};
    std::transform(call->inputs, call->inputs + call->input_count, in,
                   [](const void *address) { return Operand{address}; });
    std::transform(call->outputs, call->outputs + call->output_count, out,
                   [](const void *address) { return Operand{address}; });
    const auto forward = [&](auto norm) {
        return launch(
            decltype(norm){in[0], in[1], in[2], out[0], out[1], out[2], eps, what->groups});
    };
    const auto backward = [&](auto norm) {
        return launch(decltype(norm){in[0], in[1], in[2], in[5], in[6], out[0], out[1], out[2],
                                     what->groups});
    };
    if constexpr (std::is_same_v<Fold, rb::LogSumExp<T>>) {
        return name == "softmax"         ? launch(rb::Softmax<T>{in[0], out[0]})
               : name == "log-softmax"   ? launch(rb::LogSoftmax<T>{in[0], out[0]})
               : name == "cross-entropy" ? launch(rb::CrossEntropy<T>{in[0], in[1], out[0], out[1]})
               : name == "cross-entropy-fused"
                   ? launch(rb::CrossEntropyFused<T>{in[0], in[1], out[0], nullptr, out[1]})
                   : launch(rb::CrossEntropyBackward<T>{in[0], in[1], in[2], in[4], out[0]});
    } else if constexpr (std::is_same_v<Fold, rb::SumSq<T>>) {
        return launch(rb::RmsNorm<T>{in[0], in[1], nullptr, out[0], nullptr, out[1], eps});
    } else if constexpr (std::is_same_v<Fold, rb::MeanVar<T>>) {
        return name == "layernorm"   ? forward(rb::LayerNorm<T>{})
               : name == "groupnorm" ? forward(rb::GroupNorm<T>{})
                                     : forward(rb::BatchNorm<T>{});
    } else {
        return name == "softmax-backward" ? launch(rb::SoftmaxBackward<T>{in[0], in[2], out[0]})
               : name == "log-softmax-backward"
                   ? launch(rb::LogSoftmaxBackward<T>{in[0], in[2], out[0]})
               : name == "rmsnorm-backward"
                   ? launch(rb::RmsNormBackward<T>{in[0], in[1], in[2], nullptr, in[4], out[0],
                                                   out[1]})
               : name == "layernorm-backward" ? backward(rb::LayerNormBackward<T>{})
               : name == "groupnorm-backward" ? backward(rb::GroupNormBackward<T>{})
                                              : backward(rb::BatchNormBackward<T>{});
    }
}

// With null scratch, this only sets `bytes`.
const char *normalize(const rb_call *call, size_t &bytes) {
    constexpr unsigned folds =
        RB_BIT(RB_LOGSUMEXP) | RB_BIT(RB_SUMSQ) | RB_BIT(RB_MEANVAR) | RB_BIT(RB_DOT);
    const rb_case *what = call->what;
    return rb::dispatch<RB_FLOATS, folds>(what, [&](auto fold) {
        return with_operation<decltype(fold)>(call, [&](const auto &op) {
            return rb::onepass::normalize(
                call->scratch, bytes, op, rb::tensor_of(what, what->given),
                rb::tensor_of(what, what->given_written), static_cast<cudaStream_t>(call->stream));
        });
    });
}

const char *plan(const rb_case *what, rb_plan *plan) {
    const rb_call sizing = {what, plan};
    return normalize(&sizing, plan->scratch_bytes);
}

const char *run(const rb_call *call) {
    size_t bytes = call->plan->scratch_bytes;
    return normalize(call, bytes);
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "onepass",
    .summary = "a row stays in a block or a cluster; a larger one is read twice",
    .backend = RB_CUDA,
    .flags = RB_DETERMINISTIC | RB_EQUAL_ROWS | RB_OPTIONAL_OUTPUTS,
    .types = RB_FLOATS,
    .shapes = (RB_ALL_SCANS | RB_ALL_REDUCTIONS) & ~(RB_BIT(RB_RAGGED) | RB_BIT(RB_RAGGED_SCAN)),
    .plan = plan,
    .run = run,
    .operations = RB_NORM_OPERATIONS,
};
