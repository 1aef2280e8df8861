/* What can go wrong in a kernel of one TYPE and OP, and the data that shows it. */
#pragma once

#include "model/scalar.h"

#ifndef TYPE
#define TYPE RB_F32
#define OP RB_SUM
#define SCANS 0
#endif

enum {
    IS_FLOAT = (RB_BIT(TYPE) & RB_EVERY_FLOAT) != 0,
    IS_BYTE = TYPE == RB_I8 || TYPE == RB_U8,
    TAKES_GIANTS = IS_BYTE && OP != RB_ASUM, /* each such input takes seconds */
    GIVES_INDEX = (RB_BIT(OP) & RB_ARG_EXTREMES) != 0,
    ORDERS_VALUES = GIVES_INDEX || (RB_BIT(OP) & RB_EXTREMES) || OP == RB_ABSMAX,
    ORDERS_SIGNED = ORDERS_VALUES && OP != RB_ABSMAX && TYPE != RB_U32,
    IS_TRUTH = OP == RB_ANY || OP == RB_ALL || OP == RB_COUNT,
    PICKS = ORDERS_VALUES || OP == RB_ANY || OP == RB_ALL,
    UP = OP == RB_MIN || OP == RB_ARGMIN || OP == RB_ALL ? -1 : 1, /* the way to a winner */
    IS_TOTAL = (RB_BIT(OP) & RB_SUMS) || OP == RB_DOT,
    AVERAGES = OP == RB_MEAN || OP == RB_MEANVAR,
    IS_STATISTIC = AVERAGES || OP == RB_NORM || OP == RB_LOGSUMEXP,
    ADDS = !PICKS && OP != RB_LOGSUMEXP
};

/* Where a witness has its needles in each row. The rest is hay. */
typedef enum placing {
    WHERE_IT_SLIPS, /* on the elements that the fault drops or doubles */
    ONCE,           /* two thirds of the way along */
    ODD,            /* every second element */
    LATER_HALF,     /* and the first element is 0 */
    BY_RULE         /* none is run: it is the 16-bit fault, on more elements than a test can fill */
} placing;

/* Any needle among these changes any answer. */
#define LOUD OP == RB_ALL, OP == RB_ALL ? 0 : 100 * UP
/* The needle wins by its last bit. */
#define BIG                                                                                        \
    (TYPE == RB_F16   ? 0x1p10L                                                                    \
     : TYPE == RB_F32 ? 0x1p23L                                                                    \
     : TYPE == RB_F64 ? 0x1p52L                                                                    \
     : TYPE == RB_I64 ? 0x1p60L                                                                    \
                      : 0x1p30L)
#define CLOSE BIG + 8, BIG + 8 + UP

/* X(constant, name, whether it can arise, placing, hay, needle) */
/* clang-format off */
#define COMMON_FAULTS(X) \
    X(DROPS_FIRST,    "drops-first",          1,      WHERE_IT_SLIPS, LOUD) \
    X(DROPS_LAST,     "drops-last",           1,      WHERE_IT_SLIPS, LOUD) \
    X(DROPS_TAIL,     "drops-tail",           1,      WHERE_IT_SLIPS, LOUD) \
    X(DROPS_HEAD,     "drops-unaligned-head", 1,      WHERE_IT_SLIPS, LOUD) \
    X(DROPS_SEAM,     "drops-seam",           1,      WHERE_IT_SLIPS, LOUD) \
    X(DROPS_TILE_END, "drops-tile-end",       1,      WHERE_IT_SLIPS, LOUD) \
    X(DROPS_WARP,     "drops-last-warp",      1,      WHERE_IT_SLIPS, LOUD) \
    X(STOPS_EARLY,    "stops-at-4096",        1,      WHERE_IT_SLIPS, LOUD) \
    X(DOUBLES_SEAM,   "doubles-seam",         !PICKS, WHERE_IT_SLIPS, LOUD) \
    X(DOUBLES_TAIL,   "overlaps-last-vector", !PICKS, WHERE_IT_SLIPS, LOUD) \
    X(READS_PAST,     "reads-past-row",       !SCANS, ONCE,           OP == RB_ALL, OP == RB_ALL) \
    X(OFFSET_16,      "16-bit-offset",        1,      ONCE,           LOUD) \
    X(ROW_START_16,   "16-bit-row-start",     1,      ONCE,           LOUD) \
    X(UNIT_STRIDE,    "assumes-unit-stride",  1,      ONCE,           LOUD) \
    X(STALE_PLAN,     "stale-strides",        1,      ONCE,           LOUD) \
    X(STALE_ANSWER,   "stale-answer",         !SCANS, ONCE,           LOUD) \
    X(STALE_COUNTER,  "counter-not-reset",    1,      ONCE,           LOUD) \
    X(SKIPS_EMPTY,    "empty-rows-unwritten", !SCANS, ONCE,           LOUD) \
    X(SKIPS_LAST_ROW, "last-rows-unwritten",  1,      ONCE,           LOUD) \
    X(SKIPS_65536,    "grid-stops-at-65535",  1,      ONCE,           LOUD) \
    X(LEAKS_ROW,      "not-reset-for-row",    1,      ONCE,           LOUD) \
    X(WRITES_PAST,    "writes-past-output",   1,      ONCE,           LOUD)
#define OPERATOR_FAULTS(X) \
    X(DROPS_NAN,      "drops-nan",            IS_FLOAT,                    ONCE, OP == RB_ALL, NAN) \
    X(DROPS_MINUS_NAN, "drops-negative-nan",  IS_FLOAT && ORDERS_VALUES,   ONCE, 1, -NAN) \
    X(LAST_NAN,       "last-nan-wins",        IS_FLOAT && GIVES_INDEX,     ONCE, NAN, NAN) \
    X(CLAMPS,         "clamps-infinity",      IS_FLOAT && !IS_TRUTH,       ONCE, 0, UP * INFINITY) \
    X(FLUSHES,        "flushes-subnormals",   IS_FLOAT && TYPE != RB_F16 && OP != RB_DOT && OP != RB_LOGSUMEXP, ODD, 0, UP * (TYPE == RB_F64 ? 0x1p-1040L : 0x1p-130L)) \
    X(MINUS_ZERO,     "negative-zero-true",   IS_FLOAT && IS_TRUTH,        ONCE, OP == RB_ALL, -0.0) \
    X(ZERO_IDENTITY,  "starts-from-zero",     ORDERS_SIGNED,               ONCE, -2 * UP, -UP) \
    X(FINITE_IDENTITY, "starts-from-limit",   IS_FLOAT && ORDERS_SIGNED,   ONCE, -UP * INFINITY, -UP * INFINITY) \
    X(LAST_TIE,       "last-of-tie",          GIVES_INDEX,                 ONCE, 1, 1) \
    X(LATER_PART,     "later-part-wins-tie",  GIVES_INDEX,                 ONCE, 1, 1) \
    X(LOCAL_INDEX,    "index-within-tile",    GIVES_INDEX,                 ONCE, LOUD) \
    X(INDEX_16,       "16-bit-index",         GIVES_INDEX,                 ONCE, LOUD) \
    X(AS_FLOAT,       "compares-as-float",    ORDERS_VALUES && BIG > 0x1p24 && !IS_BYTE, ONCE, CLOSE) \
    X(TOP_BITS,       "compares-top-bits",    ORDERS_VALUES && !IS_BYTE,   ONCE, CLOSE) \
    X(OTHER_SIGN,     "mistakes-signedness",  !IS_FLOAT && (IS_BYTE || ORDERS_VALUES), ONCE, 1, TYPE == RB_U32 ? 4e9 : TYPE == RB_U8 ? 200 : -1) \
    X(AS_INTEGERS,    "compares-float-bits",  IS_FLOAT && ORDERS_SIGNED,   ONCE, -2, -2 + UP) \
    X(ABS_WRAPS,      "abs-of-lowest-wraps",  TYPE == RB_I8 && OP == RB_ASUM, ONCE, 0, -128) \
    X(ROUNDS_TERMS,   "rounds-terms",         IS_FLOAT && (IS_TOTAL || AVERAGES), ONCE, 0, TYPE == RB_F64 ? 0x1p30 + 1 : 2049) \
    X(NARROW_PARTS,   "narrow-partials",      IS_FLOAT && (IS_TOTAL || OP == RB_MEAN), LATER_HALF, TYPE == RB_F64 ? 0x1p24 + 1 : 3, TYPE == RB_F64 ? -0x1p24 - 1 : -3) \
    X(PARTS_16,       "16-bit-partials",      IS_BYTE && IS_TOTAL,         ONCE, TYPE == RB_U8 ? 255 : -128, 0) \
    X(TOTAL_32,       "32-bit-total",         (IS_BYTE || TYPE == RB_I64) && IS_TOTAL, ONCE, TYPE == RB_U8 ? 255 : TYPE == RB_I8 ? -128 : 0x1p30, 0) \
    X(TOTAL_AS_FLOAT, "total-in-a-float",     (!IS_FLOAT && IS_TOTAL) || OP == RB_COUNT, ONCE, IS_BYTE ? 127 : BIG + 1, OP == RB_COUNT) \
    X(ONE_PASS,       "one-pass-variance",    OP == RB_MEANVAR && TYPE == RB_F32, ODD, 10000, 10001) \
    X(SAMPLE_VARIANCE, "divides-by-n-less-1", OP == RB_MEANVAR,            ODD, -1, 1) \
    X(NO_DELTA,       "merges-without-delta", OP == RB_MEANVAR,            LATER_HALF, 3, -3) \
    X(PADDED_COUNT,   "counts-padding",       AVERAGES,                    ONCE, 1, 1) \
    X(NO_MAXIMUM,     "no-maximum-subtracted", OP == RB_LOGSUMEXP,         ONCE, 0, 100) \
    X(NO_RESCALE,     "merges-without-rescale", OP == RB_LOGSUMEXP,        ONCE, 0, 100) \
    X(MASKED_TILE,    "masked-tile-gives-nan", OP == RB_LOGSUMEXP,         ONCE, -INFINITY, 1) \
    X(UNSCALED,       "squares-overflow",     OP == RB_NORM,               ONCE, 0, 0x1p100) \
    X(NEVER_ZEROED,   "output-never-zeroed",  IS_TOTAL && !SCANS,          ONCE, LOUD) \
    X(TRUSTS_SCRATCH, "scratch-never-zeroed", IS_TOTAL,                    ONCE, LOUD) \
    X(DROPS_CARRY,    "look-back-too-short",  SCANS,                       ONCE, 1, 1) \
    X(EXCLUSIVE,      "exclusive-last-tile",  SCANS,                       ONCE, 1, 1) \
    X(OFFSET_32,      "32-bit-offset",        TAKES_GIANTS,                BY_RULE, 0, 0) \
    X(LENGTH_31,      "int-length",           TAKES_GIANTS,                BY_RULE, 0, 0) \
    X(ROW_START_32,   "32-bit-row-start",     TAKES_GIANTS,                BY_RULE, 0, 0) \
    X(INDEX_32,       "32-bit-index",         TAKES_GIANTS && GIVES_INDEX, BY_RULE, 0, 0)
/* clang-format on */

#define CONSTANT(constant, ...) constant,
typedef enum fault { NO_FAULT, COMMON_FAULTS(CONSTANT) OPERATOR_FAULTS(CONSTANT) FAULTS } fault;

/* Whether the fault drops or doubles element `j` of a row of `n`, which starts at this address. */
static inline bool slips(fault fault, int64_t j, int64_t n, const void *start) {
    switch (fault) {
    case DROPS_FIRST: return j == 0;
    case DROPS_LAST: return j == n - 1;
    case DROPS_TAIL: return j >= n / 16 * 16;
    case DROPS_HEAD: return j < (int64_t)(-(uintptr_t)start % 16 / rb_type_size(TYPE));
    case DROPS_SEAM: return j == n / 2;
    case DROPS_TILE_END: return j % 1024 == 1023;
    case DROPS_WARP: return j % 256 >= 224;
    case STOPS_EARLY: return j >= 4096;
    case DOUBLES_SEAM: return j == (n + 2) / 3;
    case DOUBLES_TAIL: return j >= n - 4 && j < n / 4 * 4 && n % 4;
    default: return false;
    }
}
