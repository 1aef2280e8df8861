// The operations of capi.h. Each is a struct with:
//
//   InputTypes, OutputTypes   a Several of the operands' elements
//   call()                    as the library's calls, with the operands in that order, and a
//   Problem
#pragma once

#include <reducebench/onepass.cuh>
#include <reducebench/operators.cuh>

namespace rb::capi {

struct Problem : Tensor {
    int64_t bins;
    int key_bytes;
    const int64_t *output_strides;
    int64_t groups, ignore_index;
    double eps;
};

// PyTorch and NumPy add all integers in 64 bits. The library's 32-bit ones keep their type.
template <class Op, class T = typename Op::Input>
struct Widened;
template <class T>
using Int64 = std::conditional_t<std::is_signed_v<T>, int64_t, uint64_t>;

template <class T, Term Kind>
struct Widened<Addition<T, Kind>, T> : Addition<Int64<T>, Kind> {
    using Unindexed = Widened;
    using Input = T;
};
template <class T>
struct Widened<Prod<T>, T> : Prod<Int64<T>> {
    using Unindexed = Widened;
    using Input = T;
};
template <class T>
struct Widened<Dot<T>, T> : Dot<Int64<T>> {
    using Unindexed = Widened;
    using Input = T;
    using SecondInput = T;
};

template <class Op, class T = typename Op::Input>
using Wide = std::conditional_t<std::is_integral_v<T> && sizeof(T) == 4, Widened<Op>, Op>;

template <class Output>
struct AsSeveral {
    using Types = Several<Output>;
};
template <class... Outputs>
struct AsSeveral<Several<Outputs...>> {
    using Types = Several<Outputs...>;
};

template <class T>
void point_at(T *&pointer, void *const *arrays) {
    pointer = static_cast<T *>(*arrays);
}

template <class... T>
void point_at(Several<T *...> &pointers, void *const *arrays) {
    point_at(pointers.first, arrays);
    if constexpr (sizeof...(T) > 1) {
        point_at(pointers.rest, arrays + 1);
    }
}

// An operation whose operands are those of an operator.
template <class Op>
struct OperandsOf {
    using InputTypes = typename detail::AllInputs<Op>::Types;
    using OutputTypes = typename AsSeveral<typename Op::Output>::Types;

    static Results<typename Op::Output> results(void *const *operands) {
        Results<typename Op::Output> to{};
        point_at(to.value, operands + input_count<Op>);
        return to;
    }
};

template <class Op>
struct Reduce : OperandsOf<Op> {
    static cudaError_t call(void *scratch, size_t &bytes, void *const *operands,
                            const Tensor &shape, cudaStream_t stream) {
        Inputs<Op> inputs;
        std::copy_n(operands, input_count<Op>, inputs.arrays);
        return onepass::reduce_axes<Op>(scratch, bytes, inputs, Reduce::results(operands), shape,
                                        stream);
    }
};

template <class Op>
struct Scan : OperandsOf<Op> {
    static cudaError_t call(void *scratch, size_t &bytes, void *const *operands,
                            const Tensor &shape, cudaStream_t stream) {
        const auto *input = static_cast<const typename Op::Input *>(operands[0]);
        return onepass::scan_axis<Op>(scratch, bytes, input, Scan::results(operands), shape,
                                      stream);
    }
};

// As in NumPy, argmin and argmax give only the index. Their values go to the start of the scratch.
template <class Op>
struct FindIndex {
    using T = typename Op::Input;
    using InputTypes = Several<T>;
    using OutputTypes = Several<int64_t>;

    static cudaError_t call(void *scratch, size_t &bytes, void *const *operands,
                            const Tensor &shape, cudaStream_t stream) {
        constexpr int64_t alignment = 256;
        int64_t values = sizeof(T);
        for (int axis = 0; axis < shape.rank; axis++) {
            values *= shape.has_axis(axis) ? 1 : shape.extents[axis];
        }
        const size_t value_bytes = divide_up(values, alignment) * alignment;
        if (scratch != nullptr && bytes < value_bytes) {
            return cudaErrorInvalidValue;
        }
        size_t rest = scratch == nullptr ? 0 : bytes - value_bytes;
        const cudaError_t error = onepass::reduce_axes<Op>(
            scratch == nullptr ? nullptr : static_cast<char *>(scratch) + value_bytes, rest,
            static_cast<const T *>(operands[0]),
            {static_cast<T *>(scratch), static_cast<int64_t *>(operands[1])}, shape, stream);
        bytes = value_bytes + rest;
        return error;
    }
};

} // namespace rb::capi
