#include "measure/sampler.h"

#include "support/median.h"

#include <math.h>

enum { MOST_SAMPLES = 512 };

typedef struct series {
    double times[MOST_SAMPLES], clocks[MOST_SAMPLES];
    size_t count;
} series;

/* Slower than this process has run, or far below the rating. An unknown clock is neither. */
static bool is_throttled(const rb_sampling *sampling, double clock_mhz) {
    return clock_mhz < 0.95 * *sampling->fastest_mhz || clock_mhz < 0.7 * sampling->rated_mhz;
}

/* The median's 95% interval lies between two ranks, whatever the distribution: single calls' times
 * fall on a few steps, and some are strays. */
static bool is_tight(series *kept, const rb_sampling *sampling) {
    const size_t count = kept->count;
    if (count < (size_t)sampling->least_samples) {
        return false;
    }
    rb_sort(kept->times, count);
    const size_t outside = (size_t)fmax(0, (double)count / 2 - 0.98 * sqrt((double)count) - 0.5);
    const double width = kept->times[count - 1 - outside] - kept->times[outside];
    return width <= 2 * sampling->precision * kept->times[count / 2];
}

rb_timing rb_sample_until_tight(const rb_sampling *sampling) {
    series kept = {.count = 0};
    series slowed = {.count = 0};
    double spent_s = 0;
    double next_s = 0;
    rb_sample sample;
    do {
        sample = sampling->take(sampling->context);
        series *into = is_throttled(sampling, sample.clock_mhz) ? &slowed : &kept;
        into->times[into->count] = sample.time_us;
        into->clocks[into->count++] = sample.clock_mhz;
        spent_s += sample.cost_s;
        next_s = spent_s / (double)(kept.count + slowed.count);
    } while (!sample.is_last && spent_s + next_s <= sampling->budget_s &&
             kept.count + slowed.count < MOST_SAMPLES && !is_tight(&kept, sampling));

    const series *used = kept.count ? &kept : &slowed;
    const rb_timing timing = {.time_us = rb_median(used->times, used->count),
                              .clock_mhz = rb_median(used->clocks, used->count),
                              .samples = (int32_t)used->count,
                              .throttled = (int32_t)slowed.count,
                              .is_throttled = kept.count == 0};
    /* A median, so that one odd reading can't make all later ones look slow. */
    if (kept.count >= 3 && timing.clock_mhz > *sampling->fastest_mhz) {
        *sampling->fastest_mhz = timing.clock_mhz;
    }
    return timing;
}
