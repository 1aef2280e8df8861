/* The faults, paths and methods of the family for softmax, the norms and cross-entropy. A member is
 * one of each, and its fault is on only for its path. */
#pragma once

#include <reducebench/types.h>
#include <stdbool.h>
#include <string.h>

#ifndef TYPE
#define TYPE RB_BF16
#define OPERATION "layernorm-backward"
#endif

/* What the operation has, and what a path must have for a fault to change anything. */
enum {
    EXPONENTIALS = 1 << 0, /* it sums them itself */
    STATISTICS = 1 << 1,   /* it works a norm's out itself */
    CENTRES = 1 << 2,
    WEIGHTS = 1 << 3,
    SUMS_WEIGHTS = 1 << 4,
    SUMS_ROWS = 1 << 5,
    TARGETS = 1 << 6,
    ELEMENTS = 1 << 7, /* has an output for each */
    BACKWARD = 1 << 8,
    WIDE = 1 << 9, /* f32 or f64: a narrow result would hide the fault in its own rounding */
    TAIL = 1 << 10,
    LONG = 1 << 11,    /* rows past 1024 */
    SHORT = 1 << 12,   /* some rows of at most 64, where one more in the count shows in any type */
    ROWS = 1 << 13,    /* several */
    VIEWS = 1 << 14,   /* whose axes are not in C order */
    COLUMNS = 1 << 15, /* a weight for each */
    SHARES = 1 << 16   /* its outputs are small, and not their logarithms */
};

/* clang-format off */
#define FAULTS(X) \
    X(NONE,                     "none",                         0) \
    X(LOSES_LAST,               "loses-last-term",              SUMS_ROWS) \
    X(LOSES_FIRST,              "loses-first-term",             SUMS_ROWS) \
    X(LOSES_MIDDLE,             "loses-middle-term",            SUMS_ROWS) \
    X(LOSES_TILE_START,         "loses-term-1024",              SUMS_ROWS | LONG) \
    X(LOSES_TAIL,               "loses-last-vector",            SUMS_ROWS | TAIL) \
    X(DOUBLES_MIDDLE,           "doubles-middle-term",          SUMS_ROWS) \
    X(NARROW_SUMS,              "sums-in-bf16",                 SUMS_ROWS | LONG) \
    X(SKIPS_NAN,                "skips-nan",                    SUMS_ROWS) \
    X(NO_MAXIMUM,               "no-maximum",                   EXPONENTIALS) \
    X(MAXIMUM_FROM_ZERO,        "maximum-from-zero",            EXPONENTIALS) \
    X(MAXIMUM_MISSES_LAST,      "maximum-misses-last",          EXPONENTIALS) \
    X(STALE_MAXIMUM,            "stale-maximum",                EXPONENTIALS) \
    X(MASKED_START,             "running-maximum-of-minus-inf", EXPONENTIALS) \
    X(PADDED_EXPONENTIALS,      "padding-in-the-sum",           EXPONENTIALS | TAIL) \
    X(NARROW_LSE,               "lse-in-bf16",                  EXPONENTIALS) \
    X(PADDED_COUNT,             "padding-in-the-mean",          STATISTICS | TAIL | CENTRES) \
    X(PADDED_VARIANCE,          "padding-in-the-variance",      STATISTICS | TAIL | CENTRES) \
    X(UNBIASED,                 "divides-by-n-less-1",          STATISTICS | SHORT) \
    X(EPS_OUTSIDE,              "eps-outside-the-root",         STATISTICS) \
    X(NO_EPS,                   "no-eps",                       STATISTICS) \
    X(FIXED_EPS,                "eps-is-always-1e-5",           STATISTICS) \
    X(MEAN_OF_SQUARES,          "mean-of-squares",              STATISTICS | CENTRES | WIDE) \
    X(NARROW_MEAN,              "mean-in-bf16",                 WEIGHTS | CENTRES) \
    X(NARROW_RSTD,              "rstd-in-bf16",                 WEIGHTS | WIDE) \
    X(WEIGHTS_WRAP,             "weights-wrap-at-1024",         COLUMNS | LONG) \
    X(WEIGHT_IS_POSITIVE,       "weight-loses-its-sign",        WEIGHTS) \
    X(DWEIGHT_MISSES_LAST_ROW,  "dweight-misses-last-row",      SUMS_WEIGHTS | ROWS) \
    X(DWEIGHT_MISSES_MIDDLE,    "dweight-misses-middle-row",    SUMS_WEIGHTS | ROWS) \
    X(DWEIGHT_ADDS_TO_OLD,      "dweight-is-not-zeroed",        SUMS_WEIGHTS) \
    X(DBIAS_MISSES_FIRST_ROW,   "dbias-misses-first-row",       SUMS_WEIGHTS | CENTRES | ROWS) \
    X(DX_LACKS_MEAN,            "dx-lacks-the-mean",            SUMS_WEIGHTS | CENTRES) \
    X(IGNORES_NO_TARGET,        "ignored-target-counts",        TARGETS | ROWS) \
    X(MISSES_LAST_TARGET,       "misses-last-target",           TARGETS | ELEMENTS | ROWS) \
    X(NO_DY,                    "dy-is-taken-for-1",            TARGETS | BACKWARD) \
    X(SMALL_ARE_ZERO,           "small-outputs-are-zero",       ELEMENTS | EXPONENTIALS | SHARES) \
    X(LAST_ROW_UNWRITTEN,       "last-row-unwritten",           ROWS) \
    X(TAIL_UNWRITTEN,           "last-vector-unwritten",        ELEMENTS | TAIL) \
    X(WRITES_C_ORDER,           "writes-in-c-order",            ELEMENTS | VIEWS)

#define PATHS(X) \
    X(EVERYWHERE,   "everywhere",    TAIL | LONG | SHORT | ROWS | VIEWS) \
    X(TO_32,        "rows-to-32",    TAIL | SHORT | ROWS) \
    X(TO_1024,      "rows-to-1024",  TAIL | ROWS) \
    X(TO_16384,     "rows-to-16384", TAIL | LONG | ROWS) \
    X(PAST_16384,   "longer-rows",   TAIL | LONG | ROWS) \
    X(ODD,          "odd-lengths",   TAIL | LONG | SHORT | ROWS) \
    X(ROUND,        "round-lengths", LONG | ROWS) \
    X(STRIDED,      "strided-rows",  TAIL | LONG | SHORT | ROWS | VIEWS) \
    X(MANY_ROWS,    "many-rows",     TAIL | SHORT | ROWS) \
    X(MISALIGNED,   "misaligned",    TAIL | LONG | ROWS)

/* Right ways to work, as real kernels do. */
#define METHODS(X) \
    X(TWO_PASSES,   "two-passes") \
    X(ONLINE,       "online") \
    X(RECOMPUTES,   "recomputes") \
    X(ROUNDS_TERMS, "rounds-terms")

#define CONSTANT(constant, ...) constant,
typedef enum fault { FAULTS(CONSTANT) FAULT_COUNT } fault;
typedef enum path { PATHS(CONSTANT) PATH_COUNT } path;
typedef enum method { METHODS(CONSTANT) METHOD_COUNT } method;
/* clang-format on */

typedef struct member {
    fault fault;
    path path;
    method method;
} member;

static inline member member_numbered(uint64_t number) {
    return (member){(fault)(number / 1000 % FAULT_COUNT), (path)(number / 10 % 100 % PATH_COUNT),
                    (method)(number % 10 % METHOD_COUNT)};
}

static inline bool is_named(const char *word) {
    return strstr(OPERATION, word) != NULL;
}

static inline unsigned traits_of(method how) {
    const bool is_backward = is_named("backward"), has_weights = is_named("norm");
    const bool has_targets = is_named("entropy");
    const bool starts_afresh = !is_backward || (how == RECOMPUTES && (has_weights || has_targets));
    return (starts_afresh ? (has_weights ? STATISTICS : EXPONENTIALS) : 0U) |
           (has_weights ? WEIGHTS : 0U) | (has_weights && !is_named("rms") ? CENTRES : 0U) |
           (is_named("rms") || is_named("layer") ? COLUMNS : 0U) |
           (has_weights && is_backward ? SUMS_WEIGHTS : 0U) |
           (starts_afresh || !has_targets ? SUMS_ROWS : 0U) | (has_targets ? TARGETS : 0U) |
           (strcmp(OPERATION, "cross-entropy") != 0 ? ELEMENTS : 0U) |
           (is_named("log") ? 0U : SHARES) | (is_backward ? BACKWARD : 0U) |
           (rb_type_size(TYPE) > 2 ? WIDE : 0U);
}
