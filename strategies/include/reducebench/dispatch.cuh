// From a case's type and operator to a template instance, written once for all CUDA strategies.
#pragma once

#include <algorithm>
#include <cuda_fp8.h>
#include <cuda_runtime.h>
#include <reducebench/instances.h>
#include <reducebench/operators.cuh>
#include <reducebench/strategy.h>

namespace rb {

// A call with its pointers typed. Kernels can take it by value.
template <class Operator>
struct Job {
    using Op = Operator;
    const typename Op::Input *input;
    int64_t n;
    Results<typename Op::Output> results;
    void *scratch;
    cudaStream_t stream;
    Inputs<Op> inputs = {}; // `input`, and any others
};

inline const char *reason(const char *text) {
    return text;
}

inline const char *reason(cudaError_t error) {
    return error == cudaSuccess ? nullptr : cudaGetErrorString(error);
}

namespace detail {

constexpr bool is_built([[maybe_unused]] rb_type type, [[maybe_unused]] rb_op op) {
    return RB_IS_BUILT(type, op);
}

template <class Output>
void set_results(Results<Output> &results, const rb_call *call) {
    results = {static_cast<Output *>(call->output), call->index};
}

// A call that only sizes scratch has no outputs.
template <class First, class Second>
void set_results(Results<Several<First, Second>> &results, const rb_call *call) {
    results.value.first = static_cast<First *>(call->output);
    results.value.rest.first =
        static_cast<Second *>(call->output_count > 1 ? call->outputs[1] : nullptr);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments name templates and types
template <unsigned Types, unsigned Ops, rb_type Type, class T, class Visit>
const char *visit_op([[maybe_unused]] rb_op op, [[maybe_unused]] Visit &visit) {
#define RB_VISIT_OP(_, constant, number, name, kind, variant, Op, ...)                             \
    if constexpr ((Types & RB_BIT(Type)) && (Ops & RB_BIT(constant)) &&                            \
                  is_built(Type, constant)) {                                                      \
        if (op == constant) {                                                                      \
            return reason(visit(Op<T>{}));                                                         \
        }                                                                                          \
    }
    RB_OP_TABLE(RB_VISIT_OP, )
#undef RB_VISIT_OP
    return RB_NOT_BUILT;
}
// NOLINTEND(bugprone-macro-parentheses)

} // namespace detail

#ifdef RB_WITH_OPERATOR
// A user's operator was compiled in ahead of this file, and is the only one.
template <class Op>
struct UserSteps : detail::Stores<Op, rb_user_value, rb_user_result> {
    using Input = rb_user_input;
    using State = rb_user_value;
    using Output = rb_user_result;

    static RB_INLINE State identity() { return rb_user_identity(); }
    static RB_INLINE State combine(State a, State b) { return rb_user_combine(a, b); }
    static RB_INLINE Output finish(State state) { return rb_user_finish(state); }
};

struct UserOpOfOne : UserSteps<UserOpOfOne> {
    static RB_INLINE State lift(Input x, int64_t /*index*/ = 0) {
        return rb_user_lift(rb_user_element_of(x, x));
    }
};

struct UserOpOfTwo : UserSteps<UserOpOfTwo> {
    using SecondInput = Input;
    static RB_INLINE State lift(Input x, Input y, int64_t /*index*/) {
        return rb_user_lift(rb_user_element_of(x, y));
    }
};

constexpr unsigned user_needs = rb_user_needs;
using UserOp = std::conditional_t<(user_needs & RB_TAKES_PAIRS) != 0, UserOpOfTwo, UserOpOfOne>;

template <unsigned Types, unsigned Ops, class Visit>
const char *dispatch(const rb_case * /*what*/, Visit visit) {
    return reason(visit(UserOp{}));
}
#else
// Calls visit(Op{}), which returns a cudaError_t or a reason. Only Types x Ops are compiled, and
// of a built-in strategy only those that instances.h admits.
template <unsigned Types, unsigned Ops, class Visit>
const char *dispatch(const rb_case *what, Visit visit) {
#define RB_VISIT_TYPE(_, constant, name, of_class, width, precision, sum, storage, T, ...)         \
    case constant: return detail::visit_op<Types, Ops, constant, T>(what->op, visit);
    switch (what->type) { RB_TYPE_TABLE(RB_VISIT_TYPE, ) }
#undef RB_VISIT_TYPE
    return RB_NOT_BUILT;
}
#endif

// Calls visit(Job<Op>).
template <unsigned Types, unsigned Ops, class Visit>
const char *dispatch(const rb_call *call, Visit visit) {
    return dispatch<Types, Ops>(call->what, [&](auto op) {
        using Op = decltype(op);
        using Input = typename Op::Input;
        Job<Op> job{static_cast<const Input *>(call->input),
                    call->what->n,
                    {},
                    call->scratch,
                    static_cast<cudaStream_t>(call->stream)};
        detail::set_results(job.results, call);
        // A call that only sizes scratch has no inputs.
        std::copy_n(call->inputs, std::min<int>(call->input_count, input_count<Op>),
                    job.inputs.arrays);
        return visit(job);
    });
}

} // namespace rb
