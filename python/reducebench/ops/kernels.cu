// The library's calls on tensors, behind the C functions that _kernels.py loads. `reducebench
// compile` makes a shared library of this file for one type and one operator.
#include "dlpack.cuh"
#include "runtime.cuh"

#include <reducebench/dispatch.cuh>
#include <reducebench/onepass.cuh>

namespace {

constexpr auto type = static_cast<rb_type>(__builtin_ctz(RB_ONLY_TYPES));
constexpr auto op = static_cast<rb_op>(__builtin_ctz(RB_ONLY_OPS));
// cumsum is RB_SUM, with the bit after the last operator's.
constexpr bool is_scan = (RB_ONLY_OPS & RB_BIT(RB_OP_END)) != 0;

// As in NumPy, argmin and argmax give only the index. Their values go to the start of the scratch.
bool drops_values() {
    return rb_op_kind_of(op) == RB_KIND_ARG_EXTREME;
}

// PyTorch and NumPy add all integers in 64 bits. The library's 32-bit ones keep their type.
constexpr bool is_32_bit_integer = type == RB_I32 || type == RB_U32;
using Wide = std::conditional_t<type == RB_I32, int64_t, uint64_t>;

template <class T, rb::Term Kind>
struct WideAddition : rb::Addition<Wide, Kind> {
    using Unindexed = WideAddition;
    using Input = T;
};

template <class T>
struct WideDot : rb::Dot<Wide> {
    using Unindexed = WideDot;
    using Input = T;
    using SecondInput = T;
};

template <class T>
struct WideProd : rb::Prod<Wide> {
    using Unindexed = WideProd;
    using Input = T;
};

template <class Op>
struct Widening {
    using Wider = Op;
};
template <class T, rb::Term Kind>
struct Widening<rb::Addition<T, Kind>> {
    using Wider = WideAddition<T, Kind>;
};
template <class T>
struct Widening<rb::Dot<T>> {
    using Wider = WideDot<T>;
};
template <class T>
struct Widening<rb::Prod<T>> {
    using Wider = WideProd<T>;
};

template <class Op>
auto widened(const rb::Job<Op> &job) {
    using Wider = typename Widening<Op>::Wider;
    if constexpr (is_32_bit_integer && !std::is_same_v<Wider, Op>) {
        auto *totals = reinterpret_cast<Wide *>(job.results.value);
        return rb::Job<Wider>{job.input, job.n, {totals}, job.scratch, job.stream, job.second};
    } else {
        return job;
    }
}

template <class Op>
cudaError_t launch(const rb::Job<Op> &job, size_t &bytes, const rb::Tensor &shape) {
    if constexpr (is_scan) {
        return rb::onepass::scan_axis<Op>(job.scratch, bytes, job.input, job.results.value, shape,
                                          job.stream);
    } else if constexpr (rb::has_two_inputs<Op>) {
        return rb::onepass::reduce_axes<Op>(job.scratch, bytes, job.input, job.second, job.results,
                                            shape, job.stream);
    } else {
        return rb::onepass::reduce_axes<Op>(job.scratch, bytes, job.input, job.results, shape,
                                            job.stream);
    }
}

} // namespace

// The name of the type of output 0 or 1, or null if there is no such output.
RB_EXPORT const char *rb_ops_output_type(int output) {
#define TYPE_NAME(_, constant, name, ...) #name,
    static const char *const names[] = {RB_TYPE_TABLE(TYPE_NAME, )};
    output += drops_values() ? 1 : 0;
    if (is_32_bit_integer && rb_op_info_of(op).result == RB_GIVES_TOTAL) {
        return output == 0 ? names[type == RB_I32 ? RB_I64 : RB_U64] : nullptr;
    }
    return output < rb_op_info_of(op).outputs ? names[rb_output_type(type, op, output)] : nullptr;
}

struct Plan {
    rb::Tensor shape;
    int64_t results;
    size_t scratch_bytes; // grows to what a call needs
    int device;
};

// Launches nothing if `scratch_bytes` is too few, but raises the plan's and gives "".
RB_EXPORT Failure rb_ops_call(Plan *plan, const void *input, const void *second_input, void *output,
                              void *second_output, char *scratch, size_t scratch_bytes,
                              cudaStream_t stream) {
    const void *const inputs[] = {input, second_input};
    void *outputs[] = {output, second_output};
    rb_case what{};
    what.type = type;
    what.op = op;
    rb_call call{};
    call.what = &what;
    call.input = input;
    call.inputs = inputs;
    call.input_count = rb_op_info_of(op).inputs;
    call.output = output;
    call.outputs = outputs;
    call.output_count = rb_op_info_of(op).outputs;
    call.stream = stream;
    call.index = drops_values() ? static_cast<int64_t *>(output) : nullptr;

    const size_t value_bytes =
        drops_values() ? (plan->results * rb_type_size(type) + 255) / 256 * 256 : 0;
    size_t bytes = 0;
    const auto call_library = [&] {
        return rb::dispatch<RB_BIT(type), RB_BIT(op)>(&call, [&](auto job) {
            return on_device(plan->device,
                             [&] { return launch(widened(job), bytes, plan->shape); });
        });
    };
    // Asking for the size takes as long as planning a launch, so it comes only after a refusal.
    Failure refusal = nullptr;
    if (scratch_bytes >= value_bytes) {
        call.output = drops_values() ? scratch : output;
        // One byte means none, but null scratch would ask for the size.
        const bool has_scratch = scratch_bytes > value_bytes;
        call.scratch = has_scratch ? scratch + value_bytes : output;
        bytes = has_scratch ? scratch_bytes - value_bytes : 1;
        refusal = call_library();
        if (refusal == nullptr) {
            return nullptr;
        }
    }
    call.scratch = nullptr;
    if (const Failure failure = call_library()) {
        return failure;
    }
    const size_t needed = value_bytes + (bytes > 1 ? bytes : 0);
    if (needed <= scratch_bytes) {
        return refusal;
    }
    plan->scratch_bytes = needed;
    return "";
}
