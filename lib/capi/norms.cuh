// Softmax, the norms and cross-entropy, as in operations.cuh.
#pragma once

#include "operations.cuh"

#include <reducebench/normalize.cuh>

namespace rb::capi {

template <class Member>
struct Pointee;
template <class T, class Op>
struct Pointee<T * Op::*> {
    using Type = std::remove_const_t<T>;
};

// Some of an operation's pointers, in the order of the operands.
template <auto... Members>
struct Fields {
    using Types = Several<typename Pointee<decltype(Members)>::Type...>;

    // Returns the operands that are left.
    template <class Op>
    static void *const *fill(Op &op, void *const *operands) {
        (point_at(op.*Members, operands++), ...);
        return operands;
    }
};

template <class Op, class In, class Out>
struct Normalize {
    using InputTypes = typename In::Types;
    using OutputTypes = typename Out::Types;

    static cudaError_t call(void *scratch, size_t &bytes, void *const *operands,
                            const Problem &problem, cudaStream_t stream) {
        using Traits = typename Op::Traits;
        Op op{};
        Out::fill(op, In::fill(op, operands));
        if constexpr (Traits::has_targets) {
            op.ignored = problem.ignore_index;
        }
        if constexpr (Traits::weights == normalization::Weights::channel) {
            op.groups = problem.groups;
        }
        if constexpr (Traits::weights != normalization::Weights::none && Traits::inputs == 1) {
            op.eps = static_cast<typename Op::R>(problem.eps);
        }
        Tensor output = problem;
        std::copy_n(problem.output_strides, max_rank, output.strides);
        return onepass::normalize(scratch, bytes, op, problem, output, stream);
    }
};

template <class Op>
using Shares = Normalize<Op, Fields<&Op::x>, Fields<&Op::y>>;
template <class Op>
using SharesBackward = Normalize<Op, Fields<&Op::y, &Op::dy>, Fields<&Op::dx>>;

template <class Op>
using Scaled = Normalize<Op, Fields<&Op::x, &Op::weight>, Fields<&Op::y, &Op::rstd>>;
template <class Op>
using ScaledBackward =
    Normalize<Op, Fields<&Op::x, &Op::dy, &Op::weight, &Op::rstd>, Fields<&Op::dx, &Op::dweight>>;

template <class Op>
using Centred =
    Normalize<Op, Fields<&Op::x, &Op::weight, &Op::bias>, Fields<&Op::y, &Op::mean, &Op::rstd>>;
template <class Op>
using CentredBackward = Normalize<Op, Fields<&Op::x, &Op::dy, &Op::weight, &Op::mean, &Op::rstd>,
                                  Fields<&Op::dx, &Op::dweight, &Op::dbias>>;

template <class Op>
using Loss = Normalize<Op, Fields<&Op::x, &Op::target>, Fields<&Op::loss, &Op::lse>>;
template <class Op>
using LossBackward = Normalize<Op, Fields<&Op::x, &Op::dy, &Op::target, &Op::lse>, Fields<&Op::dx>>;
template <class Op>
using LossFused = Normalize<Op, Fields<&Op::x, &Op::target>, Fields<&Op::loss, &Op::dx>>;

} // namespace rb::capi
