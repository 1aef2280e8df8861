/* The ratio of two times, and how far the noise between processes could move it. */
#pragma once

#include "table/row.h"

/* Noise is the standard deviation of the logarithm of a round's time: 0.01 is about 1%. A coarse
 * timer can make rounds identical, so it is never taken for less than this. */
#define RB_LEAST_NOISE 0.001

typedef struct rb_noise {
    double deviation;
    int freedom; /* 0 where the rounds are too few to tell */
} rb_noise;

typedef struct rb_ratio {
    double value;
    double low, high; /* its 95% interval; NaN where the noise is unknown */
} rb_ratio;

/* The median of `top` over the median of `bottom`. Each has at least one round. */
rb_ratio rb_ratio_of(rb_times top, rb_times bottom);

/* Pooled over both sides, without outliers. Either side may be empty. */
rb_noise rb_noise_of(rb_times a, rb_times b);

/* The deviation of one side's rounds, with its outliers; 0 for one round. */
double rb_spread_of(rb_times times);

/* About one round in five may be an outlier. */
static inline size_t rb_most_outliers(size_t rounds) {
    return (rounds + 2) / 5;
}

/* The standard error of the median of some rounds, for a noise of 1. */
double rb_median_error(size_t rounds);

/* `error` is the standard error of the ratio's logarithm. */
rb_ratio rb_ratio_with_error(double value, double error, int freedom);

/* "+3.1%" for 1.031, and "+1.0% to +5.2%"; "" for NaN. They are in the arena. */
const char *rb_change_text(double ratio);
const char *rb_interval_text(rb_ratio ratio);
