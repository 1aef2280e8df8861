/* One row's reduction or scan. It is right in each order of addition, unless it is given a fault.
 */
#pragma once

#include "faults.h"

#include <reducebench/indexing.h>

/* A row is cut into this many parts, and those again, until each fits a tile. */
typedef struct order {
    const char *name;
    int64_t tile, parts;
    bool backwards, adds_singles, narrows_result;
} order;

enum { LARGEST_TILE = 1024, LANES = 8, ORDERS = TYPE == RB_BF16 && !PICKS ? 5 : 4 };
static const order orders[] = {{"chain-in-doubles", 512, INT32_MAX},
                               {"pairwise", 64, 2, .adds_singles = true},
                               {"backward-chain", 1024, INT32_MAX, true, .adds_singles = true},
                               {"eight-way-tree", 256, 8, .adds_singles = true},
                               {"narrow-result", 256, 8, false, true, .narrows_result = true}};

typedef __typeof__(__builtin_choose_expr(IS_FLOAT, 0.0, (int64_t)0)) number;

typedef struct part {
    number value; /* a total, or an extreme */
    double rest;  /* the squared deviations, or the exponentials below the extreme */
    int64_t count, index;
} part;

typedef struct row {
    const rb_call *call;
    const order *order;
    fault fault;
    const rb_axis_list *axes;
    int64_t start, length;
} row;

static number element(const void *input, int64_t i) {
    const uint64_t bits = rb_load_bits(TYPE, input, i);
    return IS_FLOAT ? (number)rb_real_of(TYPE, bits) : (number)(int64_t)rb_extended(TYPE, bits);
}

static double to_bits(double x, int bits) {
    int exponent = 0;
    const double fraction = frexp(x, &exponent);
    return ldexp(rint(ldexp(fraction, bits)), exponent - bits);
}

static number identity(void) {
    if (ADDS || OP == RB_ABSMAX || IS_TRUTH) {
        return OP == RB_ALL;
    }
    const uint64_t limit = UP > 0 ? rb_lowest_bits(TYPE) : rb_highest_bits(TYPE);
    return IS_FLOAT ? (number)(-UP * INFINITY) : (number)(int64_t)rb_extended(TYPE, limit);
}

/* Integers wrap. */
static number plus(number a, number b) {
    return IS_FLOAT ? a + b : (number)(int64_t)((uint64_t)a + (uint64_t)b);
}

static bool adds_singles(const row *self) {
    return self->order->adds_singles && IS_FLOAT && TYPE != RB_F64 && OP != RB_NORM && !IS_TRUTH;
}

static number add(const row *self, number a, number b) {
    return adds_singles(self) ? (number)(float)(a + b) : plus(a, b);
}

static number misread(fault fault, number x) {
    const double real = (double)x;
    const double largest = rb_real_of(TYPE, rb_highest_bits(TYPE));
    switch (fault) {
    case DROPS_NAN: return isnan(real) ? (IS_TRUTH ? 0 : identity()) : x;
    case DROPS_MINUS_NAN: return isnan(real) && signbit(real) ? identity() : x;
    case CLAMPS: return isinf(real) ? (number)copysign(largest, real) : x;
    case FLUSHES: return fabs(real) < rb_least_normal(TYPE) ? 0 : x;
    case MINUS_ZERO: return real == 0 && signbit(real) ? 1 : x;
    case ROUNDS_TERMS: return (number)to_bits(real, TYPE == RB_F64 ? 24 : TYPE == RB_F32 ? 11 : 7);
    case OTHER_SIGN: return IS_TOTAL && IS_BYTE ? x + 256 * ((x < 0) - (x > 127)) : x;
    default: return x;
    }
}

static number term(const row *self, int64_t at, fault fault) {
    const number read = element(self->call->input, at);
    const number x = fault ? misread(fault, read) : read;
    if (OP == RB_ASUM || OP == RB_ABSMAX) {
        return x < 0 && !(fault == ABS_WRAPS && x == -128) ? -x : x;
    }
    if (OP == RB_DOT) {
        return x * element(self->call->inputs[OP == RB_DOT], at);
    }
    return IS_TRUTH ? x != 0 : OP == RB_SUMSQ || OP == RB_NORM ? x * x : x;
}

/* These get loops with no test for a fault in them. */
static bool spares_terms(fault fault) {
    return fault == NO_FAULT || fault >= OFFSET_32;
}

static void load_tile(const row *self, int64_t first, int64_t count, number *terms) {
    const fault fault = self->fault;
    if (spares_terms(fault) && self->axes->rank == 1 && self->axes->strides[0] == 1) {
        const int64_t from = self->start + (fault == OFFSET_32 ? (uint32_t)first : first);
        for (int64_t k = 0; k < count; k++) {
            terms[k] = term(self, from + k, NO_FAULT);
        }
        return;
    }
    if (fault == NO_FAULT && self->axes->rank == 1) {
        for (int64_t k = 0; k < count; k++) {
            terms[k] = term(self, self->start + (first + k) * self->axes->strides[0], NO_FAULT);
        }
        return;
    }
    const char *start = (const char *)self->call->input + self->start * (int64_t)rb_type_size(TYPE);
    for (int64_t k = 0, j = first; k < count; k++, j++) {
        const int64_t wrapped = fault == OFFSET_16   ? (uint16_t)j
                                : fault == OFFSET_32 ? (uint32_t)j
                                                     : j;
        terms[k] = term(self, self->start + rb_offset_along(self->axes, wrapped), fault);
        if (slips(fault, j, self->length, start)) {
            const number twice =
                OP == RB_LOGSUMEXP ? terms[k] + (number)M_LN2 : add(self, terms[k], terms[k]);
            terms[k] = fault >= DOUBLES_SEAM ? twice : identity();
        }
    }
}

/* What is compared in place of a value. */
static long double key(fault fault, number x) {
    const uint64_t bits = IS_FLOAT ? rb_bits_of(TYPE, (double)x) : (uint64_t)(int64_t)x;
    const uint64_t top = bits & ~(uint64_t)0xff;
    switch (fault) {
    case AS_FLOAT: return TYPE == RB_I64 ? (double)x : (float)x;
    case TOP_BITS: return IS_FLOAT ? (long double)rb_real_of(TYPE, top) : (int64_t)top;
    default: return TYPE == RB_U32 ? (long double)(int32_t)bits : bits;
    }
}

/* Whether `b` takes the place of `a`, which comes before it in the row. */
static bool beats(fault fault, number a, number b) {
    if (isnan((double)a) || isnan((double)b)) {
        return isnan((double)b) && (!isnan((double)a) || fault == LAST_NAN);
    }
    if (fault == AS_INTEGERS && a < 0 && b < 0) {
        return UP > 0 ? b < a : b > a;
    }
    if (fault >= AS_FLOAT && fault <= OTHER_SIGN) {
        return UP * key(fault, b) > UP * key(fault, a);
    }
    return (UP > 0 ? b > a : b < a) || (fault == LAST_TIE && b == a);
}

static part pick_from_tile(fault fault, const number *terms, int64_t first, int64_t count) {
    int64_t best = 0;
    number value = terms[0];
    for (int64_t k = 1; k < count; k++) {
        if (beats(fault, value, terms[k])) {
            best = k;
            value = terms[k];
        }
    }
    double rest = 0;
    for (int64_t k = 0; OP == RB_LOGSUMEXP && k < count; k++) {
        const bool is_guarded = terms[k] == value && !(fault == MASKED_TILE && value < 0);
        rest += is_guarded ? 1 : exp((double)(terms[k] - value));
    }
    return (part){value, rest, count, fault == LOCAL_INDEX ? best : first + best};
}

/* In lanes, as a vector unit adds. A variance needs its tile's mean to a rounding or so. */
static number total_of(const row *self, const number *terms, int64_t count) {
    float singles[LANES] = {0};
    number wide[LANES] = {0};
    const bool is_single = adds_singles(self) && OP != RB_MEANVAR;
    int64_t k = 0;
    for (; k + LANES <= count; k += LANES) {
        for (int lane = 0; lane < LANES; lane++) {
            singles[lane] += IS_FLOAT ? (float)terms[k + lane] : 0;
            wide[lane] = plus(wide[lane], terms[k + lane]);
        }
    }
    number total = 0;
    for (int lane = 0; k > 0 && lane < LANES; lane++) {
        total = plus(total, is_single ? (number)singles[lane] : wide[lane]);
    }
    for (; k < count; k++) {
        total = plus(total, terms[k]);
    }
    return total;
}

__attribute__((flatten)) static part reduce_tile(const row *self, int64_t first, int64_t count) {
    number terms[LARGEST_TILE];
    terms[0] = 0;
    load_tile(self, first, count, terms);
    if (!ADDS) {
        return spares_terms(self->fault) ? pick_from_tile(NO_FAULT, terms, first, count)
                                         : pick_from_tile(self->fault, terms, first, count);
    }
    part tile = {total_of(self, terms, count), .count = count};
    for (int64_t k = 0; OP == RB_MEANVAR && k < count; k++) {
        const double deviation = (double)terms[k] - (double)tile.value / (double)count;
        tile.rest += deviation * deviation;
    }
    tile.value = add(self, tile.value, 0);
    if (self->fault == NARROW_PARTS) {
        tile.value = (number)to_bits((double)tile.value, TYPE == RB_F64 ? 24 : 8);
    } else if (self->fault == PARTS_16) {
        tile.value =
            (number)(TYPE == RB_U8 ? (uint16_t)(int64_t)tile.value : (int16_t)(int64_t)tile.value);
    }
    return tile;
}

/* `b` comes after `a` in the row. */
static part join(const row *self, part a, part b) {
    if (a.count == 0 || b.count == 0) {
        return a.count ? a : b;
    }
    const int64_t count = a.count + b.count;
    if (ADDS) {
        const double delta = (double)b.value / (double)b.count - (double)a.value / (double)a.count;
        const double weight = (double)a.count * (double)b.count / (double)count;
        const double between = self->fault == NO_DELTA ? 0 : delta * delta * weight;
        return (part){add(self, a.value, b.value), a.rest + b.rest + between, count};
    }
    const bool b_wins = beats(self->fault == LATER_PART ? LAST_TIE : self->fault, a.value, b.value);
    part best = b_wins ? b : a;
    const part other = b_wins ? a : b;
    if (OP == RB_LOGSUMEXP) {
        const bool rescales = other.value != best.value && self->fault != NO_RESCALE;
        best.rest += other.rest * (rescales ? exp((double)(other.value - best.value)) : 1);
    }
    best.count = count;
    return best;
}

/* NOLINTNEXTLINE(misc-no-recursion): each level at least halves the count */
static part reduce(const row *self, int64_t first, int64_t count) {
    const order *order = self->order;
    if (count <= order->tile) {
        return count > 0 ? reduce_tile(self, first, count) : (part){identity(), .index = -1};
    }
    const int64_t each = ((count - 1) / order->tile / order->parts + 1) * order->tile;
    const int64_t parts = (count - 1) / each + 1;
    part total = {0};
    for (int64_t k = 0; k < parts; k++) {
        const int64_t from = (order->backwards ? parts - 1 - k : k) * each;
        const part next = reduce(self, first + from, count - from < each ? count - from : each);
        total = order->backwards ? join(self, next, total) : join(self, total, next);
    }
    return total;
}

/* The faults that come to light only in a row's whole total. */
static number mistaken_total(fault fault, number total) {
    const double limit = rb_real_of(TYPE, UP > 0 ? rb_lowest_bits(TYPE) : rb_highest_bits(TYPE));
    switch (fault) {
    case ZERO_IDENTITY: return beats(NO_FAULT, total, 0) ? 0 : total;
    case FINITE_IDENTITY: return beats(NO_FAULT, total, (number)limit) ? (number)limit : total;
    case TOTAL_32:
        return (number)(TYPE == RB_U8 ? (int64_t)(uint32_t)(int64_t)total
                                      : (int32_t)(int64_t)total);
    case TOTAL_AS_FLOAT:
        return (number)fmin(to_bits((double)total, TYPE == RB_I64 ? 53 : 24), 0x1p63 - 1024);
    case UNSCALED: return (number)(float)total;
    default: return total;
    }
}

static number first_result(fault fault, part whole) {
    const number total = fault ? mistaken_total(fault, whole.value) : whole.value;
    if (OP == RB_LOGSUMEXP && fault == NO_MAXIMUM) {
        return (number)logf(expf((float)total) * (float)whole.rest);
    }
    if (OP == RB_LOGSUMEXP) {
        return total + (number)log(whole.rest);
    }
    if (AVERAGES) {
        const int64_t count = fault == PADDED_COUNT ? (whole.count + 31) / 32 * 32 : whole.count;
        return (number)((double)total / (double)count);
    }
    return OP == RB_NORM ? (number)sqrt((double)total) : total;
}

static double variance(fault fault, part whole) {
    const double count = (double)whole.count;
    const double mean = (double)whole.value / count;
    if (fault == ONE_PASS) {
        return (float)(whole.rest / count + mean * mean) - (float)mean * (float)mean;
    }
    return whole.rest / (fault == SAMPLE_VARIANCE && count > 1 ? count - 1 : count);
}
