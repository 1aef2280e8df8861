// Few elements for their bins: a thread takes one, and adds it to its result in global memory.
#pragma once

#include <reducebench/device/keyed/pack.cuh>
#include <reducebench/device/keyed/plan.cuh>
#include <reducebench/device/keyed/words.cuh>
#include <reducebench/device/scratch.cuh>

namespace rb::onepass::keyed {

constexpr unsigned no_result = UINT32_MAX;

template <class K>
struct Contribution {
    unsigned result;
    typename K::Term term;
};

// Waits for the launch before, and then reads this thread's element.
template <class K, class Key>
__device__ __forceinline__ Contribution<K> contribution(const typename K::Input *values,
                                                        const Key *keys, const Keyed &shape) {
    const auto width = static_cast<unsigned>(shape.width);
    const auto positions = static_cast<unsigned>(shape.positions);
    const auto bins = static_cast<unsigned>(shape.bins);
    const unsigned element = blockIdx.x * blockDim.x + threadIdx.x;
    const unsigned column = element % width;
    const unsigned position = element / width % positions;
    const unsigned outer = element / width / positions;
    values += outer * shape.outer_stride + position * shape.position_stride +
              column * shape.column_stride;
    grid_dependency_sync();
    if (outer >= shape.outer) {
        return {no_result, K::Part::identity()};
    }
    using Input = typename K::Input;
    const auto term = K::lift(K::has_values ? Input(*stored(values)) : Input{}, 0);
    const unsigned bin = bin_of(keys[position], 0, bins);
    return {bin < bins ? (outer * bins + bin) * width + column : no_result, term};
}

// Every thread calls this. Atomics on one address take turns, so threads with the same result
// first join their words in shared memory, under whichever of them claimed its slot last.
template <bool IsMaximum, class Word, int N>
__device__ __forceinline__ void scatter_words(Word *all, unsigned result, const Word (&words)[N]) {
    constexpr int slots_log = 11;
    __shared__ unsigned leaders[1 << slots_log];
    __shared__ unsigned results[tuning::scatter_block];
    __shared__ Word joined[N][tuning::scatter_block];
    unsigned *slot = leaders + (result * 0x9e3779b1 >> (32 - slots_log)); // Fibonacci hashing
    results[threadIdx.x] = result;
#pragma unroll
    for (int k = 0; k < N; k++) {
        joined[k][threadIdx.x] = words[k];
    }
    if (result != no_result) {
        atomicExch(slot, threadIdx.x);
    }
    __syncthreads();
    const unsigned leader = result != no_result ? *slot : threadIdx.x;
    const bool follows = leader != threadIdx.x && results[leader] == result;
#pragma unroll
    for (int k = 0; k < N && follows; k++) {
        if constexpr (IsMaximum) {
            atomicMax(&joined[k][leader], words[k]);
        } else {
            IntegerSums<Word>::add(reinterpret_cast<unsigned *>(&joined[k][leader]), 1, words[k]);
        }
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < N && !follows && result != no_result; k++) {
        if constexpr (IsMaximum) {
            atomicMax(all + size_t{result} * N + k, joined[k][threadIdx.x]);
        } else {
            atomicAdd(all + size_t{result} * N + k, joined[k][threadIdx.x]);
        }
    }
}

template <class K, class Key>
__global__ void __launch_bounds__(tuning::scatter_block)
    scatter_scales(const typename K::Input *values, const Key *keys, unsigned *scales,
                   Keyed shape) {
    const auto own = contribution<K>(values, keys, shape);
    scatter_words<true>(scales, own.result, {WordsOf<K>::scale_of(own.term)});
}

template <class K, class Key>
__global__ void __launch_bounds__(tuning::scatter_block)
    scatter_terms(const typename K::Input *values, const Key *keys, const unsigned *scales,
                  WordOf<K> *all, Keyed shape) {
    const auto own = contribution<K>(values, keys, shape);
    const bool has_scale = WordsOf<K>::is_scaled && own.result != no_result;
    WordOf<K> words[WordsOf<K>::count];
    WordsOf<K>::encode(own.term, has_scale ? scales[own.result] : 0, words);
    scatter_words<WordsOf<K>::is_maximum>(all, own.result, words);
}

template <class K>
__global__ void __launch_bounds__(tuning::combine_threads)
    finish_words(const unsigned *scales, const WordOf<K> *all, typename K::Output *output,
                 unsigned results) {
    const size_t result = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    grid_dependency_sync();
    if (result < results) {
        output[result] = result_of<K>(WordsOf<K>::decode(
            all + result * WordsOf<K>::count, WordsOf<K>::is_scaled ? scales[result] : 0));
    }
}

template <class K, class Key>
cudaError_t launch_scatter(char *scratch, const typename K::Input *values, const Key *keys,
                           typename K::Output *output, const Keyed &shape, const ScatterPlan &plan,
                           cudaStream_t stream) {
    using Word = WordOf<K>;
    auto *all = static_cast<Word *>(word_is_output<K> ? static_cast<void *>(output) : scratch);
    auto *scales = reinterpret_cast<unsigned *>(all + size_t{plan.results} * WordsOf<K>::count);
    cudaError_t error = launch_overlapped<rb::detail::write_zeros<Word>>(
        plan.zero_blocks, tuning::combine_threads, 0, stream, all,
        divide_up(plan.bytes, sizeof(Word)));
    if constexpr (WordsOf<K>::is_scaled) {
        if (error == cudaSuccess) {
            error = launch_overlapped<scatter_scales<K, Key>>(plan.blocks, plan.block, 0, stream,
                                                              values, keys, scales, shape);
        }
    }
    if (error == cudaSuccess) {
        error = launch_overlapped<scatter_terms<K, Key>>(plan.blocks, plan.block, 0, stream, values,
                                                         keys, scales, all, shape);
    }
    if constexpr (!word_is_output<K>) {
        if (error == cudaSuccess) {
            error = launch_overlapped<finish_words<K>>(
                grid_for(plan.results, tuning::combine_threads), tuning::combine_threads, 0, stream,
                scales, all, output, plan.results);
        }
    }
    return error;
}

} // namespace rb::onepass::keyed
