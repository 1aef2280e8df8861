/* The lanes of mean, meanvar, norm and logsumexp. Their combines divide, branch or call exp(), so
 * these loops find a lane's state by other means, which vectorise. Each line is first widened to
 * doubles, so one copy of a loop serves every type. */
#pragma once

#include <float.h>
#include <reducebench/cpu/lanes.h>
#include <reducebench/cpu/statistics.h>

typedef struct rb_real_tile {
    rb_tile tile;
    void (*widen)(const void *input, int64_t first, int count, double *numbers);
    bool gives_f32;
} rb_real_tile;

typedef struct rb_real_lanes {
    _Alignas(64) double of[RB_WIDEST_TILE];
} rb_real_lanes;

/* Returns its width. */
static inline int rb_widen_line(const rb_real_tile *real, int line, rb_real_lanes *x) {
    const int width = rb_width_of(&real->tile, line);
    real->widen(real->tile.inputs[0], line * real->tile.stride, width, x->of);
    return width;
}

static inline int rb_count_in_lane(const rb_tile *tile, int lane) {
    return tile->lines + (lane < tile->rest);
}

static inline double rb_element_of_lane(const rb_real_tile *real, int line, int lane) {
    double x;
    real->widen(real->tile.inputs[0], line * real->tile.stride + lane, 1, &x);
    return x;
}

static inline void rb_clear_lanes(rb_real_lanes *lanes, const rb_tile *tile) {
    memset(lanes->of, 0, (size_t)tile->width * sizeof *lanes->of);
}

RB_VECTORISED static inline void rb_fold_sums(const rb_real_tile *real, rb_counted_sum *states) {
    rb_real_lanes x, sums;
    rb_clear_lanes(&sums, &real->tile);
    for (int line = 0; line < rb_lines_of(&real->tile); line++) {
        const int width = rb_widen_line(real, line, &x);
        RB_FOR_LANES(k, width) {
            sums.of[k] += x.of[k];
        }
    }
    for (int k = 0; k < real->tile.width; k++) {
        states[k] = (rb_counted_sum){rb_count_in_lane(&real->tile, k), sums.of[k]};
    }
}

/* Two passes over a tile that the cache holds. Measuring from the first line keeps the mean of a
 * constant lane exact. */
RB_VECTORISED static inline void rb_fold_moments(const rb_real_tile *real, rb_moments *states) {
    const rb_tile *tile = &real->tile;
    rb_real_lanes x, means, sums;
    rb_clear_lanes(&means, tile);
    rb_clear_lanes(&sums, tile);
    rb_widen_line(real, 0, &means);
    for (int line = 1; line < rb_lines_of(tile); line++) {
        const int width = rb_widen_line(real, line, &x);
        RB_FOR_LANES(k, width) {
            sums.of[k] += x.of[k] - means.of[k];
        }
    }
    for (int k = 0; k < tile->width; k++) {
        means.of[k] += sums.of[k] / rb_count_in_lane(tile, k);
    }
    rb_clear_lanes(&sums, tile);
    for (int line = 0; line < rb_lines_of(tile); line++) {
        const int width = rb_widen_line(real, line, &x);
        RB_FOR_LANES(k, width) {
            sums.of[k] += (x.of[k] - means.of[k]) * (x.of[k] - means.of[k]);
        }
    }
    for (int k = 0; k < tile->width; k++) {
        const int count = rb_count_in_lane(tile, k);
        const bool is_plain = count > 0 && isfinite(sums.of[k]);
        states[k] = is_plain ? (rb_moments){count, means.of[k], sums.of[k]} : (rb_moments){0};
        for (int line = 0; !is_plain && line < count; line++) {
            states[k] =
                rb_pool_moments(states[k], rb_moments_of(rb_element_of_lane(real, line, k)));
        }
    }
}

/* A lane whose largest element is far from the limits needs no scaling. */
RB_VECTORISED static inline void rb_fold_squares(const rb_real_tile *real,
                                                 rb_scaled_squares *states) {
    const rb_tile *tile = &real->tile;
    rb_real_lanes x, tops, sums;
    rb_clear_lanes(&tops, tile);
    rb_clear_lanes(&sums, tile);
    for (int line = 0; line < rb_lines_of(tile); line++) {
        const int width = rb_widen_line(real, line, &x);
        RB_FOR_LANES(k, width) {
            sums.of[k] += x.of[k] * x.of[k];
            tops.of[k] = fabs(x.of[k]) > tops.of[k] ? fabs(x.of[k]) : tops.of[k];
        }
    }
    for (int k = 0; k < tile->width; k++) {
        const bool is_plain = tops.of[k] == 0 || (tops.of[k] > 0x1p-400 && tops.of[k] < 0x1p400);
        states[k] = (rb_scaled_squares){.medium = is_plain ? sums.of[k] : 0};
        for (int line = 0; !is_plain && line < rb_count_in_lane(tile, k); line++) {
            states[k] = rb_add_scaled_squares(
                states[k], rb_scaled_square_of(rb_element_of_lane(real, line, k)));
        }
    }
}

/* exp(x) from -700 to 0, as 2^k exp(r) with r within ln(2) / 2, and that by its series. It keeps
 * NaN. Adding `shift` rounds to a whole number, and leaves that in the lowest bits. */
__attribute__((always_inline)) static inline double rb_exp_by_series(double x, int terms) {
    static const double coefficients[] = {
        1,         1,          1. / 2,      1. / 6,       1. / 24,       1. / 120,      1. / 720,
        1. / 5040, 1. / 40320, 1. / 362880, 1. / 3628800, 1. / 39916800, 1. / 479001600};
    const double shift = 0x1.8p52;
    const double ln2_high = 0x1.62e42feep-1;
    const double ln2_low = 0x1.a39ef35793c76p-33;
    const double shifted = x * 0x1.71547652b82fep0 + shift;
    const double r = x - (shifted - shift) * ln2_high - (shifted - shift) * ln2_low;
    double series = coefficients[terms - 1];
#pragma GCC unroll 16
    for (int i = terms - 2; i >= 0; i--) {
        series = series * r + coefficients[i];
    }
    uint64_t bits;
    double power;
    memcpy(&bits, &shifted, sizeof bits);
    bits = (bits + 1023) << 52;
    memcpy(&power, &bits, sizeof power);
    return series * power;
}

static inline double rb_clamped(double x, double least, double most) {
    x = x < least ? least : x;
    return x > most ? most : x;
}

/* One pass finds each lane's largest element, and a second adds the exponentials. An infinite top
 * is measured from as a finite one, since it outweighs any sum. */
RB_VECTORISED static inline void rb_fold_exponentials(const rb_real_tile *real,
                                                      rb_exponentials *states) {
    enum { TERMS_FOR_F32 = 8, TERMS_FOR_F64 = 13 };
    const rb_tile *tile = &real->tile;
    rb_real_lanes x, tops, sums;
    for (int k = 0; k < tile->width; k++) {
        tops.of[k] = -INFINITY;
    }
    for (int line = 0; line < rb_lines_of(tile); line++) {
        const int width = rb_widen_line(real, line, &x);
        RB_FOR_LANES(k, width) {
            /* NOLINTNEXTLINE(clang-analyzer-core.*): no line is wider than the tile */
            tops.of[k] = x.of[k] > tops.of[k] ? x.of[k] : tops.of[k];
        }
    }
    for (int k = 0; k < tile->width; k++) {
        states[k].top = tops.of[k];
        tops.of[k] = rb_clamped(tops.of[k], -DBL_MAX, DBL_MAX);
    }
    rb_clear_lanes(&sums, tile);
    for (int line = 0; line < rb_lines_of(tile); line++) {
        const int width = rb_widen_line(real, line, &x);
        RB_FOR_LANES(k, width) {
            x.of[k] = rb_clamped(x.of[k] - tops.of[k], -700, 0);
        }
        if (real->gives_f32) {
            RB_FOR_LANES(k, width) {
                sums.of[k] += rb_exp_by_series(x.of[k], TERMS_FOR_F32);
            }
        } else {
            RB_FOR_LANES(k, width) {
                sums.of[k] += rb_exp_by_series(x.of[k], TERMS_FOR_F64);
            }
        }
    }
    for (int k = 0; k < tile->width; k++) {
        states[k].sum = sums.of[k];
    }
}
