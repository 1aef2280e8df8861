// From a case's type and operator to a template instance, written once for all CUDA strategies.
#pragma once

#include <cuda_runtime.h>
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
};

inline const char *reason(const char *text) {
    return text;
}

inline const char *reason(cudaError_t error) {
    return error == cudaSuccess ? nullptr : cudaGetErrorString(error);
}

namespace detail {

constexpr const char *not_built = "not built for this type and operator";

template <bool Built, class Op, class Visit>
const char *visit_if(Visit &visit) {
    if constexpr (Built) {
        return reason(visit(Op{}));
    } else {
        return not_built;
    }
}

template <unsigned Ops, class T, class Visit>
const char *visit_op(rb_op op, Visit &visit) {
    switch (op) {
    case RB_SUM: return visit_if<(Ops & RB_BIT(RB_SUM)) != 0, Sum<T>>(visit);
    case RB_ASUM: return visit_if<(Ops & RB_BIT(RB_ASUM)) != 0, Asum<T>>(visit);
    case RB_SUMSQ: return visit_if<(Ops & RB_BIT(RB_SUMSQ)) != 0, SumSq<T>>(visit);
    case RB_MIN: return visit_if<(Ops & RB_BIT(RB_MIN)) != 0, Min<T>>(visit);
    case RB_MAX: return visit_if<(Ops & RB_BIT(RB_MAX)) != 0, Max<T>>(visit);
    case RB_ARGMIN: return visit_if<(Ops & RB_BIT(RB_ARGMIN)) != 0, ArgMin<T>>(visit);
    case RB_ARGMAX: return visit_if<(Ops & RB_BIT(RB_ARGMAX)) != 0, ArgMax<T>>(visit);
    default: return not_built;
    }
}

constexpr unsigned ops_for(rb_type type, unsigned types, unsigned ops) {
    return (types & RB_BIT(type)) != 0 ? ops : 0;
}

} // namespace detail

#ifdef RB_WITH_OPERATOR
// A user's operator was compiled in ahead of this file, and is the only one.
struct UserOp {
    using Input = rb_user_element;
    using State = rb_user_value;
    using Output = State;

    static RB_INLINE State identity() { return rb_user_identity(); }
    static RB_INLINE State lift(Input x, int64_t /*index*/ = 0) { return rb_user_lift(x); }
    static RB_INLINE State combine(State a, State b) { return rb_user_combine(a, b); }
    static RB_INLINE void store(Results<Output> to, int64_t i, State state) { to.value[i] = state; }
};

template <unsigned Types, unsigned Ops, class Visit>
const char *dispatch(const rb_case * /*what*/, Visit visit) {
    return reason(visit(UserOp{}));
}
#else
// Calls visit(Op{}), which returns a cudaError_t or a reason. Only Types x Ops are compiled.
template <unsigned Types, unsigned Ops, class Visit>
const char *dispatch(const rb_case *what, Visit visit) {
    using detail::ops_for;
    using detail::visit_op;
    switch (what->type) {
    case RB_I8: return visit_op<ops_for(RB_I8, Types, Ops), int8_t>(what->op, visit);
    case RB_I32: return visit_op<ops_for(RB_I32, Types, Ops), int32_t>(what->op, visit);
    case RB_I64: return visit_op<ops_for(RB_I64, Types, Ops), int64_t>(what->op, visit);
    case RB_F16: return visit_op<ops_for(RB_F16, Types, Ops), __half>(what->op, visit);
    case RB_BF16: return visit_op<ops_for(RB_BF16, Types, Ops), __nv_bfloat16>(what->op, visit);
    case RB_F32: return visit_op<ops_for(RB_F32, Types, Ops), float>(what->op, visit);
    case RB_F64: return visit_op<ops_for(RB_F64, Types, Ops), double>(what->op, visit);
    }
    return detail::not_built;
}
#endif

// Calls visit(Job<Op>).
template <unsigned Types, unsigned Ops, class Visit>
const char *dispatch(const rb_call *call, Visit visit) {
    return dispatch<Types, Ops>(call->what, [&](auto op) {
        using Op = decltype(op);
        return visit(Job<Op>{static_cast<const typename Op::Input *>(call->input),
                             call->what->n,
                             {static_cast<typename Op::Output *>(call->output), call->index},
                             call->scratch,
                             static_cast<cudaStream_t>(call->stream)});
    });
}

} // namespace rb
