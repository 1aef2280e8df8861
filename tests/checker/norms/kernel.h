/* The members' arithmetic, on one row that has been gathered. It is that of a GPU's kernel: in f32
 * unless the input is f64, with 256 lanes that are then added as a tree. */
#pragma once

#include "faults.h"

#include <reducebench/cpu/team.h>

enum { LANES = 256, VECTOR = 8, TILE = 1024 };

typedef struct row {
    member is;
    int64_t length;
    double *terms; /* room for a row */
} row;

static inline double rounded_to(rb_type type, double x) {
    double room = 0;
    rb_store_real(type, &room, 0, x);
    return rb_load_real(type, &room, 0);
}

/* One operation in the accumulator's type. */
static inline double real(double x) {
    return TYPE == RB_F64 ? x : (float)x;
}

/* An intermediate value, which PyTorch and Llama's norm round to the input's type. */
static inline double stored(const row *self, double x) {
    return self->is.method == ROUNDS_TERMS ? rounded_to(TYPE, x) : real(x);
}

static inline int64_t padding_of(const row *self) {
    return (VECTOR - self->length % VECTOR) % VECTOR;
}

/* How many times a sum takes the term. */
static inline int times_taken(const row *self, int64_t j, double term) {
    const int64_t n = self->length;
    switch (self->is.fault) {
    case LOSES_LAST: return j != n - 1;
    case LOSES_FIRST: return j != 0;
    case LOSES_MIDDLE: return j != n / 2;
    case LOSES_TILE_START: return j != TILE;
    case LOSES_TAIL: return j < n / VECTOR * VECTOR;
    case DOUBLES_MIDDLE: return 1 + (j == n / 2);
    case SKIPS_NAN: return !isnan(term);
    default: return 1;
    }
}

static inline double sum_terms(const row *self) {
    double lanes[LANES];
    const int64_t used = self->length < LANES ? self->length : LANES;
    const bool is_narrow = self->is.fault == NARROW_SUMS;
    for (int64_t j = 0; j < self->length; j++) {
        const int times = times_taken(self, j, self->terms[j]);
        const double sum = (j < used ? 0 : lanes[j % LANES]) + (times ? times * self->terms[j] : 0);
        lanes[j % LANES] = is_narrow ? rounded_to(RB_BF16, sum) : real(sum);
    }
    for (int64_t step = 1; step < used; step *= 2) {
        for (int64_t lane = 0; lane + step < used; lane += 2 * step) {
            const double sum = lanes[lane] + lanes[lane + step];
            lanes[lane] = is_narrow ? rounded_to(RB_BF16, sum) : real(sum);
        }
    }
    return used > 0 ? lanes[0] : 0;
}

/* The logarithm of a share is x - top - log_sum. */
typedef struct exponentials {
    double top, log_sum;
} exponentials;

/* The online method's tiles each have the maximum so far, and are scaled when that rises. */
static inline exponentials sum_exponentials(const row *self, const double *x) {
    const fault wrong = self->is.fault;
    const int64_t seen = self->length - (wrong == MAXIMUM_MISSES_LAST && self->length > 1);
    const bool runs = self->is.method == ONLINE || wrong == STALE_MAXIMUM || wrong == MASKED_START;
    double top = wrong == MAXIMUM_FROM_ZERO || wrong == NO_MAXIMUM ? 0 : -INFINITY;
    for (int64_t j = 0; j < seen && wrong != NO_MAXIMUM; j++) {
        top = fmax(top, x[j]);
    }
    double so_far = wrong == NO_MAXIMUM || wrong == MAXIMUM_FROM_ZERO ? 0 : -INFINITY;
    for (int64_t j = 0; j < self->length; j++) {
        so_far = j < seen && wrong != NO_MAXIMUM ? fmax(so_far, x[j]) : so_far;
        const double own = runs && (so_far > -INFINITY || wrong == MASKED_START) ? so_far : top;
        const double scale = own == top || wrong == STALE_MAXIMUM ? 1 : real(exp(real(own - top)));
        self->terms[j] = real(real(exp(real(x[j] - own))) * scale);
    }
    const double padded = wrong == PADDED_EXPONENTIALS ? (double)padding_of(self) * exp(-top) : 0;
    const double log_sum = real(log(real(sum_terms(self) + padded)));
    if (wrong == NARROW_LSE) {
        return (exponentials){rounded_to(RB_BF16, top + log_sum)};
    }
    return self->is.method == RECOMPUTES ? (exponentials){real(top + log_sum)}
                                         : (exponentials){top, log_sum};
}

typedef struct statistics {
    double mean, rstd;
} statistics;

static inline statistics take_statistics(const row *self, const double *x, double eps) {
    const fault wrong = self->is.fault;
    const double n = (double)self->length, padding = (double)padding_of(self);
    double mean = 0;
    if (!is_named("rms")) {
        /* The online method sums about its first element. */
        const double first = self->is.method == ONLINE ? x[0] : 0;
        for (int64_t j = 0; j < self->length; j++) {
            self->terms[j] = real(x[j] - first);
        }
        mean = real(first + real(sum_terms(self) / n));
        mean = wrong == PADDED_COUNT ? real(mean * n / (n + padding)) : mean;
    }
    const double centre = wrong == MEAN_OF_SQUARES ? 0 : mean;
    for (int64_t j = 0; j < self->length; j++) {
        self->terms[j] = real(real(x[j] - centre) * real(x[j] - centre));
    }
    const double squares = sum_terms(self) + (wrong == PADDED_VARIANCE ? padding * mean * mean : 0);
    double variance = real(squares / (wrong == UNBIASED && n > 1 ? n - 1 : n));
    variance = wrong == MEAN_OF_SQUARES ? fmax(real(variance - real(mean * mean)), 0) + 0 * mean
                                        : variance;
    eps = wrong == NO_EPS ? 0 : (wrong == FIXED_EPS ? 1e-5 : eps);
    const double root = wrong == EPS_OUTSIDE ? sqrt(variance) + eps : sqrt(real(variance + eps));
    return (statistics){mean, real(1 / real(root))};
}
