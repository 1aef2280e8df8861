/* The element types and the built-in operators, each stated once. Parsing, generation, the
 * reference, dispatch and the docs all expand these tables.
 *
 * A table calls X once a row, with `_` passed through. X should paste or quote a `name` itself and
 * not hand it on, because `bool` is a macro in C. */
#ifndef REDUCEBENCH_TYPES_H
#define REDUCEBENCH_TYPES_H

#include <stddef.h>
#include <stdint.h>

/* clang-format off */

/* X(_, constant, name, class, width, precision, sum, storage, cuda, numpy). Add rows at the end.
 *
 *   class       an rb_type_class, without its prefix
 *   width       bits in memory
 *   precision   whole numbers below 2^precision are exact. A float's other bits, width - precision
 *               of them, are its exponent, with IEEE 754's bias
 *   sum         the type of its sums
 *   storage     the C type that holds it: for a float that C lacks, its bits
 *   cuda        its type in CUDA C++
 *   numpy       its dtype in a .npy file, or "" */
#define RB_TYPE_TABLE(X, _) \
    X(_, RB_I8,     i8,     SIGNED,        8,  7, RB_I64, int8_t,   int8_t,        "i1") \
    X(_, RB_I32,    i32,    SIGNED,       32, 31, RB_I32, int32_t,  int32_t,       "i4") \
    X(_, RB_I64,    i64,    SIGNED,       64, 63, RB_I64, int64_t,  int64_t,       "i8") \
    X(_, RB_F16,    f16,    FLOAT,        16, 11, RB_F32, uint16_t, __half,        "f2") \
    X(_, RB_BF16,   bf16,   FLOAT,        16,  8, RB_F32, uint16_t, __nv_bfloat16, "")   \
    X(_, RB_F32,    f32,    FLOAT,        32, 24, RB_F32, float,    float,         "f4") \
    X(_, RB_F64,    f64,    FLOAT,        64, 53, RB_F64, double,   double,        "f8") \
    X(_, RB_U8,     u8,     UNSIGNED,      8,  8, RB_U64, uint8_t,  uint8_t,       "u1") \
    X(_, RB_U16,    u16,    UNSIGNED,     16, 16, RB_U64, uint16_t, uint16_t,      "u2") \
    X(_, RB_I16,    i16,    SIGNED,       16, 15, RB_I64, int16_t,  int16_t,       "i2") \
    X(_, RB_U32,    u32,    UNSIGNED,     32, 32, RB_U32, uint32_t, uint32_t,      "u4") \
    X(_, RB_U64,    u64,    UNSIGNED,     64, 64, RB_U64, uint64_t, uint64_t,      "u8") \
    X(_, RB_BOOL,   bool,   BOOL,          8,  1, RB_I64, uint8_t,  bool,          "b1") \
    X(_, RB_F8E4M3, f8e4m3, FINITE_FLOAT,  8,  4, RB_F32, uint8_t,  __nv_fp8_e4m3, "")   \
    X(_, RB_F8E5M2, f8e5m2, FLOAT,         8,  3, RB_F32, uint8_t,  __nv_fp8_e5m2, "")

/* X(_, constant, number, name, kind, variant, cuda, result, inputs, outputs, meaning). Number 7 is
 * RB_USER_OP.
 *
 *   kind        an rb_op_kind, without its prefix
 *   variant     an rb_op_variant, without its prefix
 *   cuda        its template in namespace rb
 *   result      an rb_result_rule, without its prefix
 *   inputs      arrays that it reads, of one type and shape
 *   outputs     arrays that it writes, of one type unless the second holds indices */
#define RB_OP_TABLE(X, _) \
    X(_, RB_SUM,        0, sum,       ADDITION,    PLAIN,    Sum,       TOTAL,     1, 1, "the sum") \
    X(_, RB_ASUM,       1, asum,      ADDITION,    ABSOLUTE, Asum,      TOTAL,     1, 1, "the sum of absolute values") \
    X(_, RB_SUMSQ,      2, sumsq,     ADDITION,    SQUARE,   SumSq,     TOTAL,     1, 1, "the sum of squares") \
    X(_, RB_MIN,        3, min,       EXTREME,     SMALLEST, Min,       ELEMENT,   1, 1, "the smallest element") \
    X(_, RB_MAX,        4, max,       EXTREME,     LARGEST,  Max,       ELEMENT,   1, 1, "the largest element") \
    X(_, RB_ARGMIN,     5, argmin,    ARG_EXTREME, SMALLEST, ArgMin,    ELEMENT,   1, 2, "the first smallest element") \
    X(_, RB_ARGMAX,     6, argmax,    ARG_EXTREME, LARGEST,  ArgMax,    ELEMENT,   1, 2, "the first largest element") \
    X(_, RB_MEAN,       8, mean,      MEAN,        PLAIN,    Mean,      REAL,      1, 1, "the mean") \
    X(_, RB_MEANVAR,    9, meanvar,   MOMENTS,     PLAIN,    MeanVar,   REAL,      1, 2, "the mean and the population variance") \
    X(_, RB_NORM,      10, norm,      NORM,        SQUARE,   Norm,      REAL,      1, 1, "the Euclidean length") \
    X(_, RB_LOGSUMEXP, 11, logsumexp, LOG_SUM,     PLAIN,    LogSumExp, REAL,      1, 1, "the logarithm of the sum of exponentials") \
    X(_, RB_ABSMAX,    12, absmax,    MAGNITUDE,   ABSOLUTE, AbsMax,    MAGNITUDE, 1, 1, "the largest absolute value") \
    X(_, RB_MINMAX,    13, minmax,    RANGE,       PLAIN,    MinMax,    ELEMENT,   1, 2, "the smallest and the largest element") \
    X(_, RB_DOT,       14, dot,       DOT,         PLAIN,    Dot,       TOTAL,     2, 1, "the sum of the products of two inputs") \
    X(_, RB_ANY,       15, any,       TRUTH,       ANY,      Any,       BOOL,      1, 1, "whether any element is not zero") \
    X(_, RB_ALL,       16, all,       TRUTH,       ALL,      All,       BOOL,      1, 1, "whether no element is zero") \
    X(_, RB_COUNT,     17, count,     TRUTH,       COUNT,    Count,     COUNT,     1, 1, "how many elements are not zero") \
    X(_, RB_PROD,      18, prod,      PRODUCT,     PLAIN,    Prod,      TOTAL,     1, 1, "the product")

/* clang-format on */

typedef enum rb_type_class {
    RB_CLASS_SIGNED,
    RB_CLASS_UNSIGNED,
    RB_CLASS_BOOL,        /* a byte that is 0 or 1 */
    RB_CLASS_FLOAT,       /* the top exponent holds the infinities and NaNs */
    RB_CLASS_FINITE_FLOAT /* no infinity: the top exponent holds numbers, and all ones is NaN */
} rb_type_class;

typedef enum rb_op_kind {
    RB_KIND_USER,        /* whatever a user's file defines: see operator.h */
    RB_KIND_ADDITION,    /* adds a term for each element, in the type of its sums */
    RB_KIND_EXTREME,     /* picks an element; NaN beats every number */
    RB_KIND_ARG_EXTREME, /* picks an element, and gives its index too */
    RB_KIND_MEAN,
    RB_KIND_MOMENTS,
    RB_KIND_NORM,
    RB_KIND_LOG_SUM,
    RB_KIND_MAGNITUDE, /* picks an absolute value */
    RB_KIND_RANGE,     /* picks both extremes */
    RB_KIND_DOT,       /* adds a product for each pair of elements */
    RB_KIND_TRUTH,     /* asks only which elements are zero; NaN is not, and -0 is */
    RB_KIND_PRODUCT
} rb_op_kind;

/* An addition's term, the end that an extreme seeks, or what is asked about truth. */
typedef enum rb_op_variant {
    RB_VARIANT_PLAIN,
    RB_VARIANT_ABSOLUTE,
    RB_VARIANT_SQUARE,
    RB_VARIANT_SMALLEST,
    RB_VARIANT_LARGEST,
    RB_VARIANT_ANY,
    RB_VARIANT_ALL,
    RB_VARIANT_COUNT
} rb_op_variant;

/* The type of a result, given that of the elements. */
typedef enum rb_result_rule {
    RB_GIVES_ELEMENT,
    RB_GIVES_TOTAL,     /* the type of its sums */
    RB_GIVES_REAL,      /* that for a float, and otherwise f64 */
    RB_GIVES_MAGNITUDE, /* its own, but unsigned if it is a signed integer */
    RB_GIVES_BOOL,
    RB_GIVES_COUNT /* i64 */
} rb_result_rule;

#define RB_BIT(member) (1U << (member))

/* NOLINTBEGIN(bugprone-macro-parentheses): each row becomes part of a list or an expression */
#define RB_TYPE_CONSTANT(_, constant, ...) constant,
#define RB_OP_CONSTANT(_, constant, number, ...) constant = number,
#define RB_COUNT_ROW(...) +1
#define RB_ROW_BIT(_, constant, ...) | RB_BIT(constant)
#define RB_BIT_IF_CLASS(wanted, constant, name, of_class, ...)                                     \
    | (unsigned)(RB_CLASS_##of_class == wanted) << constant
#define RB_BIT_IF_OWN_SUM(_, constant, name, of_class, width, precision, sum, ...)                 \
    | (unsigned)(sum == constant) << constant
/* NOLINTEND(bugprone-macro-parentheses) */

typedef enum rb_type { RB_TYPE_TABLE(RB_TYPE_CONSTANT, ) } rb_type;

typedef enum rb_op {
    RB_USER_OP = 7, /* the operator that this file was compiled with: see operator.h */
    RB_OP_TABLE(RB_OP_CONSTANT, )
} rb_op;

enum {
    RB_TYPE_COUNT = 0 RB_TYPE_TABLE(RB_COUNT_ROW, ),
    RB_OP_END = 1 RB_OP_TABLE(RB_COUNT_ROW, ), /* past the number of every rb_op */

    /* Sets that grow with the tables. They suit a strategy that expands the tables too. */
    RB_EVERY_TYPE = 0 RB_TYPE_TABLE(RB_ROW_BIT, ),
    RB_EVERY_FLOAT = 0 RB_TYPE_TABLE(RB_BIT_IF_CLASS, RB_CLASS_FLOAT)
        RB_TYPE_TABLE(RB_BIT_IF_CLASS, RB_CLASS_FINITE_FLOAT),
    RB_EVERY_INTEGER = RB_EVERY_TYPE & ~RB_EVERY_FLOAT,      /* bool too */
    RB_EVERY_OWN_SUM = 0 RB_TYPE_TABLE(RB_BIT_IF_OWN_SUM, ), /* whose sums do not widen */
    RB_EVERY_OP = 0 RB_OP_TABLE(RB_ROW_BIT, )                /* without RB_USER_OP */
};

/* Sets that never grow, so a strategy that names one gets no case that it wasn't written for. */
#define RB_INTEGERS (RB_BIT(RB_I8) | RB_BIT(RB_I32) | RB_BIT(RB_I64))
#define RB_FLOATS (RB_BIT(RB_F16) | RB_BIT(RB_BF16) | RB_BIT(RB_F32) | RB_BIT(RB_F64))
#define RB_ALL_TYPES (RB_INTEGERS | RB_FLOATS)
#define RB_SUMS (RB_BIT(RB_SUM) | RB_BIT(RB_ASUM) | RB_BIT(RB_SUMSQ))
#define RB_EXTREMES (RB_BIT(RB_MIN) | RB_BIT(RB_MAX))
#define RB_ARG_EXTREMES (RB_BIT(RB_ARGMIN) | RB_BIT(RB_ARGMAX))
#define RB_ALL_OPS (RB_SUMS | RB_EXTREMES | RB_ARG_EXTREMES)

#ifdef __CUDACC__
#define RB_LOOKUP static inline __host__ __device__
#else
#define RB_LOOKUP static inline
#endif

typedef struct rb_type_info {
    rb_type_class type_class;
    int width, precision;
    rb_type sum;
} rb_type_info;

RB_LOOKUP rb_type_info rb_type_info_of(rb_type type) {
#define RB_TYPE_INFO(_, constant, name, of_class, width, precision, sum, ...)                      \
    {RB_CLASS_##of_class, width, precision, sum},
    static const rb_type_info rows[] = {RB_TYPE_TABLE(RB_TYPE_INFO, )};
    return rows[type];
}

RB_LOOKUP size_t rb_type_size(rb_type type) {
    return (size_t)rb_type_info_of(type).width / 8;
}

typedef struct rb_op_info {
    rb_op_kind kind;
    rb_op_variant variant;
    rb_result_rule result;
    int inputs, outputs;
} rb_op_info;

RB_LOOKUP rb_op_info rb_op_info_of(rb_op op) {
#define RB_OP_INFO(_, constant, number, name, kind, variant, cuda, result, inputs, outputs, ...)   \
    {RB_KIND_##kind, RB_VARIANT_##variant, RB_GIVES_##result, inputs, outputs},
    static const rb_op_info rows[] = {
        RB_OP_TABLE(RB_OP_INFO, ){RB_KIND_USER, RB_VARIANT_PLAIN, RB_GIVES_ELEMENT, 1, 1}};
    return rows[op == RB_USER_OP ? RB_OP_END - 1 : (int)op - (op > RB_USER_OP)];
}

RB_LOOKUP rb_op_kind rb_op_kind_of(rb_op op) {
    return rb_op_info_of(op).kind;
}

RB_LOOKUP rb_op_variant rb_op_variant_of(rb_op op) {
    return rb_op_info_of(op).variant;
}

/* The unsigned type of a signed integer's width. Any other type is its own. */
RB_LOOKUP rb_type rb_magnitude_type(rb_type type) {
    const rb_type_info own = rb_type_info_of(type);
    for (int other = 0; own.type_class == RB_CLASS_SIGNED && other < RB_TYPE_COUNT; other++) {
        const rb_type_info info = rb_type_info_of((rb_type)other);
        if (info.type_class == RB_CLASS_UNSIGNED && info.width == own.width) {
            return (rb_type)other;
        }
    }
    return type;
}

RB_LOOKUP rb_type rb_result_type(rb_type type, rb_op op) {
    switch (rb_op_info_of(op).result) {
    case RB_GIVES_TOTAL: return rb_type_info_of(type).sum;
    case RB_GIVES_REAL: return RB_BIT(type) & RB_EVERY_FLOAT ? rb_type_info_of(type).sum : RB_F64;
    case RB_GIVES_MAGNITUDE: return rb_magnitude_type(type);
    case RB_GIVES_BOOL: return RB_BOOL;
    case RB_GIVES_COUNT: return RB_I64;
    default: return type;
    }
}

/* Of output 0 or 1. */
RB_LOOKUP rb_type rb_output_type(rb_type type, rb_op op, int output) {
    return output > 0 && rb_op_kind_of(op) == RB_KIND_ARG_EXTREME ? RB_I64
                                                                  : rb_result_type(type, op);
}

#endif
