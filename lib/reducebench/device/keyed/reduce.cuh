// The calls that reduce by key.
#pragma once

#include <reducebench/device/keyed/direct.cuh>
#include <reducebench/device/keyed/gather.cuh>
#include <reducebench/device/keyed/partition.cuh>
#include <reducebench/device/keyed/scatter.cuh>

namespace rb::onepass {
namespace keyed {

template <class K, class Key>
Sizes sizes_of(const Gpu &gpu) {
    constexpr int static_bytes = 512; // the most that a kernel with a table declares
    Sizes sizes{};
    sizes.value_bytes = K::has_values ? sizeof(typename K::Input) : 0;
    sizes.key_bytes = sizeof(Key);
    sizes.output_bytes = sizeof(typename K::Output);
    sizes.term_bytes = sizeof(typename K::Term);
    sizes.record_bytes = sizeof(typename K::Record);
    if constexpr (!std::is_void_v<typename K::Cells>) {
        sizes.min_words = K::Cells::min_words;
        sizes.max_words = K::Cells::max_words;
        sizes.direct_batch = direct_batch<K, Key>;
        sizes.direct_batches = direct_batches<K, Key>;
        sizes.partition_batches = partition_batches<K>;
        sizes.word_count = WordsOf<K>::count;
        sizes.word_bytes = sizeof(WordOf<K>);
        sizes.is_scaled = WordsOf<K>::is_scaled;
        sizes.word_is_output = word_is_output<K>;
    }
    sizes.vector = gather_vector<K>;
    sizes.processors = gpu.processors;
    sizes.shared_bytes = static_cast<int>(gpu.max_shared_bytes) - static_bytes;
    return sizes;
}

// Tests ask for one method, and describe a smaller GPU, to reach every path with small inputs.
template <class Op, class Key>
cudaError_t reduce_on(const Gpu &gpu, Method method, void *scratch, size_t &bytes,
                      const typename Op::Input *values, const Key *keys,
                      typename Op::Output *output, const Keyed &shape, cudaStream_t stream) {
    static_assert(std::is_integral_v<Key> && !std::is_same_v<Key, bool>, "keys are integers");
    using K = Terms<Op>;
    if (std::min({shape.positions, shape.bins, shape.width, shape.outer}) < 0 ||
        shape.bins > INT32_MAX || (!K::has_values && shape.width != 1)) {
        return cudaErrorInvalidValue;
    }
    if (shape.bins == 0 || shape.width == 0 || shape.outer == 0) {
        return size_or_launch(scratch, bytes, 0, [] { return cudaSuccess; });
    }
    const Plan plan(shape, sizes_of<K, Key>(gpu), method);
    if (plan.method == Method::fastest) {
        return cudaErrorInvalidValue;
    }
    return size_or_launch(scratch, bytes, plan.scratch_bytes, [&] {
        auto *memory = static_cast<char *>(scratch);
        if constexpr (K::has_values) {
            if (plan.method == Method::gather) {
                return launch_gather<K>(memory, values, keys, output, shape, plan.gather,
                                        gpu.processors, stream);
            }
        }
        if constexpr (!std::is_void_v<typename K::Cells>) {
            if (plan.method == Method::scatter) {
                return launch_scatter<K>(memory, values, keys, output, shape, plan.scatter, stream);
            }
            return plan.method == Method::direct
                       ? launch_direct<K>(memory, values, keys, output, shape, plan.direct, stream)
                       : launch_partition<K>(memory, values, keys, output, shape, plan.partition,
                                             stream);
        } else {
            return cudaErrorInvalidValue;
        }
    });
}

} // namespace keyed

// Result b combines the values whose key is b. Other keys than 0 to bins - 1 are ignored.
template <class Op, class Key>
cudaError_t reduce_by_key(void *scratch, size_t &bytes, const typename Op::Input *values,
                          const Key *keys, typename Op::Output *output, const Keyed &shape,
                          cudaStream_t stream = nullptr) {
    Gpu gpu{};
    if (const cudaError_t error = find_gpu<rb::detail::write_zeros<unsigned>>(gpu)) {
        return error;
    }
    return keyed::reduce_on<Op>(gpu, keyed::Method::fastest, scratch, bytes, values, keys, output,
                                shape, stream);
}

template <class T, class Key>
cudaError_t sum_by_key(void *scratch, size_t &bytes, const T *values, const Key *keys,
                       Total<T> *output, const Keyed &shape, cudaStream_t stream = nullptr) {
    return reduce_by_key<Sum<T>>(scratch, bytes, values, keys, output, shape, stream);
}

template <class Key>
cudaError_t histogram(void *scratch, size_t &bytes, const Key *keys, int64_t *counts, int64_t n,
                      int64_t bins, cudaStream_t stream = nullptr) {
    return reduce_by_key<Histogram>(scratch, bytes, nullptr, keys, counts, {n, bins}, stream);
}

} // namespace rb::onepass
