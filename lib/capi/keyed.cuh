// The operations by key, as in operations.cuh.
#pragma once

#include "operations.cuh"

#include <reducebench/keyed.cuh>

// Or a sum of 32-bit integers would count as a user's operator, whose keys are always sorted.
template <class T>
struct rb::onepass::keyed::Terms<rb::capi::Widened<rb::Sum<T>, T>> : Terms<Sum<capi::Int64<T>>> {
    using Input = T;
};

namespace rb::capi {

// int32_t or int64_t, as the problem says.
struct AnyKey;

template <class Op>
struct ReduceByKey {
    using T = typename Op::Input;
    using InputTypes = Several<T, AnyKey>;
    using OutputTypes = Several<typename Op::Output>;

    static cudaError_t call(void *scratch, size_t &bytes, void *const *operands,
                            const Problem &problem, cudaStream_t stream) {
        if (problem.rank != 3 || (problem.key_bytes != 4 && problem.key_bytes != 8)) {
            return cudaErrorInvalidValue;
        }
        const int64_t *extents = problem.extents;
        const int64_t *strides = problem.strides;
        const Keyed shape = {extents[1], problem.bins, extents[2], extents[0],
                             strides[2], strides[1],   strides[0]};
        const auto reduce = [&](auto key) {
            return onepass::reduce_by_key<Op>(scratch, bytes, static_cast<const T *>(operands[0]),
                                              static_cast<const decltype(key) *>(operands[1]),
                                              static_cast<typename Op::Output *>(operands[2]),
                                              shape, stream);
        };
        return problem.key_bytes == 4 ? reduce(int32_t{}) : reduce(int64_t{});
    }
};

template <class Key>
struct CountKeys {
    using InputTypes = Several<Key>;
    using OutputTypes = Several<int64_t>;

    static cudaError_t call(void *scratch, size_t &bytes, void *const *operands,
                            const Problem &problem, cudaStream_t stream) {
        if (problem.rank != 3) {
            return cudaErrorInvalidValue;
        }
        return onepass::histogram(scratch, bytes, static_cast<const Key *>(operands[0]),
                                  static_cast<int64_t *>(operands[1]), problem.extents[1],
                                  problem.bins, stream);
    }
};

} // namespace rb::capi
