/* The library behind a C interface. capi.cu compiles to a shared library with one operation for one
 * type: -DRB_LIB_OPERATION=sum -DRB_LIB_TYPE=f32. A function that can fail returns why, or NULL. */
#ifndef REDUCEBENCH_CAPI_H
#define REDUCEBENCH_CAPI_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define RB_LIB_EXPORT extern "C" __attribute__((visibility("default")))
#else
#define RB_LIB_EXPORT
#endif

/* clang-format off */

/* X(name, its type in CUDA C++) */
#define RB_LIB_TYPES(X) \
    X(i8, int8_t) X(i32, int32_t) X(i64, int64_t) X(f16, __half) X(bf16, __nv_bfloat16) \
    X(f32, float) X(f64, double) X(u8, uint8_t) X(u16, uint16_t) X(i16, int16_t) X(u32, uint32_t) \
    X(u64, uint64_t) X(bool, bool) X(f8e4m3, __nv_fp8_e4m3) X(f8e5m2, __nv_fp8_e5m2)

/* These take only f16, bf16, f32 and f64. norms.cuh lists their operands. A null weight is 1, a null
 * bias is 0, and a null output for each row or weight is left out. */
#define RB_LIB_NORMS(X) \
    X(softmax,                Shares<Softmax<T>>) \
    X(log_softmax,            Shares<LogSoftmax<T>>) \
    X(rmsnorm,                Scaled<RmsNorm<T>>) \
    X(layernorm,              Centred<LayerNorm<T>>) \
    X(groupnorm,              Centred<GroupNorm<T>>) \
    X(batchnorm,              Centred<BatchNorm<T>>) \
    X(cross_entropy,          Loss<CrossEntropy<T>>) \
    X(cross_entropy_fused,    LossFused<CrossEntropyFused<T>>) \
    X(softmax_backward,       SharesBackward<SoftmaxBackward<T>>) \
    X(log_softmax_backward,   SharesBackward<LogSoftmaxBackward<T>>) \
    X(rmsnorm_backward,       ScaledBackward<RmsNormBackward<T>>) \
    X(layernorm_backward,     CentredBackward<LayerNormBackward<T>>) \
    X(groupnorm_backward,     CentredBackward<GroupNormBackward<T>>) \
    X(batchnorm_backward,     CentredBackward<BatchNormBackward<T>>) \
    X(cross_entropy_backward, LossBackward<CrossEntropyBackward<T>>)

/* X(name, its struct in operations.cuh for elements of type T) */
#define RB_LIB_OPERATIONS(X) \
    X(sum,       Reduce<Wide<Sum<T>>>)   \
    X(asum,      Reduce<Wide<Asum<T>>>)  \
    X(sumsq,     Reduce<Wide<SumSq<T>>>) \
    X(min,       Reduce<Min<T>>)         \
    X(max,       Reduce<Max<T>>)         \
    X(argmin,    FindIndex<ArgMin<T>>)   \
    X(argmax,    FindIndex<ArgMax<T>>)   \
    X(mean,      Reduce<Mean<T>>)        \
    X(meanvar,   Reduce<MeanVar<T>>)     \
    X(norm,      Reduce<Norm<T>>)        \
    X(logsumexp, Reduce<LogSumExp<T>>)   \
    X(absmax,    Reduce<AbsMax<T>>)      \
    X(minmax,    Reduce<MinMax<T>>)      \
    X(dot,       Reduce<Wide<Dot<T>>>)   \
    X(any,       Reduce<Any<T>>)         \
    X(all,       Reduce<All<T>>)         \
    X(count,     Reduce<Count<T>>)       \
    X(prod,      Reduce<Wide<Prod<T>>>)  \
    X(cumsum,    Scan<Wide<Sum<T>>>)     \
    X(cummax,    Scan<Max<T>>)           \
    X(cummin,    Scan<Min<T>>)           \
    X(sum_by_key,   ReduceByKey<Wide<Sum<T>>>) \
    X(mean_by_key,  ReduceByKey<Mean<T>>)      \
    X(min_by_key,   ReduceByKey<Min<T>>)       \
    X(max_by_key,   ReduceByKey<Max<T>>)       \
    X(count_by_key, ReduceByKey<Count<T>>)     \
    X(histogram,    CountKeys<T>) /* only for the types whose names start with i or u */ \
    RB_LIB_NORMS(X)

/* clang-format on */

enum { RB_LIB_MAX_RANK = 8 };

typedef struct rb_lib_problem {
    int32_t device;
    int32_t rank;
    uint32_t axes; /* bit k is set if axis k is reduced or scanned */
    int64_t extents[RB_LIB_MAX_RANK];
    /* Of the inputs, in elements. Outputs are dense, and in C order. */
    int64_t strides[RB_LIB_MAX_RANK];
    /* By key, the rank is 3. The middle axis has a dense vector of keys, and the output has the
     * bins in its place. */
    int64_t bins;
    int32_t key_bytes; /* 4 or 8, for an operand of the type "key" */
    /* In RB_LIB_NORMS, `strides` are those of the inputs with a value for each element, and these
     * are those of such an output. Other operands are dense, and in C order. */
    int64_t output_strides[RB_LIB_MAX_RANK];
    int64_t groups; /* of groupnorm, which keeps axis 0 and has its channels along axis 1 */
    int64_t ignore_index;
    double eps;
} rb_lib_problem;

/* The operands are the inputs, and then the outputs. */
RB_LIB_EXPORT int rb_lib_input_count(void);

/* A name from RB_LIB_TYPES, or "key", or NULL past the last operand. */
RB_LIB_EXPORT const char *rb_lib_operand_type(int operand);

/* Enqueues the operation on a cudaStream_t. Scratch may hold anything, and many problems need none.
 * With too little, it launches nothing, sets `needed_bytes` to what is enough wherever the operands
 * lie, and fails. It leaves the thread's CUDA context as it was. */
RB_LIB_EXPORT const char *rb_lib_call(const rb_lib_problem *problem, void *const *operands,
                                      void *scratch, size_t scratch_bytes, size_t *needed_bytes,
                                      void *stream);

#endif
