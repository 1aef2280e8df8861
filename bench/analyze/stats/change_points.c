#include "analyze/stats/change_points.h"

#include "analyze/stats/ratio.h"
#include "support/arena.h"
#include "support/median.h"

#include <math.h>
#include <stdlib.h>

enum {
    RUNS_TO_SHOW_NOISE = 8,
    SHORTEST_SLOPE = 4,
    LONGEST_SEGMENT = 500 /* keeps the search linear; longer ones are joined afterwards */
};

/* Runs `first` up to some later run, fitted by a level or a slope. */
typedef struct segment {
    size_t first;
    double start, end; /* the fitted logarithms there */
    double cost;       /* of the best split of all the runs up to its end */
} segment;

/* From the differences between neighbours, which a few steps and a steady drift leave alone. */
static double noise_between_runs(const double *logs, size_t count) {
    if (count < RUNS_TO_SHOW_NOISE) {
        return 0;
    }
    double *gaps = rb_allocate(count - 1, sizeof *gaps);
    for (size_t i = 1; i < count; i++) {
        gaps[i - 1] = logs[i] - logs[i - 1];
    }
    const double drift = rb_median(gaps, count - 1);
    for (size_t i = 0; i + 1 < count; i++) {
        gaps[i] = fabs(gaps[i] - drift);
    }
    rb_sort(gaps, count - 1);
    /* 70% of normal differences lie within 1.036 of their deviation, which is √2 of a run's. */
    const double noise = gaps[(count - 1) * 7 / 10] / (1.036 * M_SQRT2);
    free(gaps);
    return noise;
}

/* A run that is far from both its neighbours, on one side, was disturbed: no commit did that. */
static void clip_outliers(double *logs, size_t count, double height) {
    for (size_t i = 1; i + 1 < count; i++) {
        const double low = fmin(logs[i - 1], logs[i + 1]);
        const double high = fmax(logs[i - 1], logs[i + 1]);
        if (logs[i] > high + height || logs[i] < low - height) {
            logs[i] = logs[i] > high ? high : low;
        }
    }
}

/* Given the best splits of fewer runs, the last segment of the best split of `end` runs. */
static segment best_last_segment(const double *logs, const segment *best, size_t end,
                                 double penalty, double limit) {
    segment chosen = {.cost = INFINITY};
    double sum = 0;
    double squares = 0;
    double moment = 0;
    for (size_t length = 1; length <= end && length <= LONGEST_SEGMENT; length++) {
        const size_t first = end - length;
        const double n = (double)length;
        const double y = logs[first] - logs[end - 1];
        sum += y;
        squares += y * y;
        moment -= y * (n - 1);
        const double mean = logs[end - 1] + sum / n;
        const double flat = best[first].cost + penalty + squares - sum * sum / n;
        if (flat < chosen.cost) {
            chosen = (segment){first, mean, mean, flat};
        }
        if (length < SHORTEST_SLOPE) {
            continue;
        }
        const double covariance = moment + sum * (n - 1) / 2;
        const double slope = covariance / (n * (n * n - 1) / 12);
        const double sloped = flat - slope * covariance + penalty * 0.75;
        /* A slope past the threshold at every run is a row of steps. */
        if (fabs(slope) < limit && sloped < chosen.cost) {
            const double half = slope * (n - 1) / 2;
            chosen = (segment){first, mean - half, mean + half, sloped};
        }
    }
    return chosen;
}

static void add_if_large(rb_level_changes *changes, rb_level_change change, double limit) {
    if (fabs(log(change.after_us / change.before_us)) > limit) {
        RB_ADD(changes, change);
    }
}

/* Walks back from the last run. Slopes and small steps between two large steps add up to drift. */
static rb_level_changes describe(const segment *best, size_t count, double limit) {
    rb_level_changes changes = {0};
    rb_level_change drift = {true, .to = count - 1, .after_us = exp(best[count].end)};
    for (size_t end = count; end > 0; end = best[end].first) {
        const size_t first = best[end].first;
        drift.from = first;
        drift.before_us = exp(best[end].start);
        if (first == 0) {
            add_if_large(&changes, drift, limit);
        } else if (fabs(best[end].start - best[first].end) > limit) {
            const double earlier_us = exp(best[first].end);
            add_if_large(&changes, drift, limit);
            RB_ADD(&changes,
                   (rb_level_change){false, first - 1, first, earlier_us, drift.before_us});
            drift = (rb_level_change){true, .to = first - 1, .after_us = earlier_us};
        }
    }
    for (size_t i = 0; i < changes.count / 2; i++) {
        const rb_level_change later = changes.items[i];
        changes.items[i] = changes.items[changes.count - 1 - i];
        changes.items[changes.count - 1 - i] = later;
    }
    return changes;
}

rb_level_changes rb_find_level_changes(const double *times_us, size_t count,
                                       rb_level_search search) {
    if (count < 2) {
        return (rb_level_changes){0};
    }
    double *logs = rb_allocate(count, sizeof *logs);
    for (size_t i = 0; i < count; i++) {
        logs[i] = log(times_us[i]);
    }
    /* The most that noise alone would save in squared error, in units of its variance, about once
     * in a hundred searches of every run of every series. A segment must save more. */
    const double critical_value = 2 * log(100 * (double)count * (double)search.series);
    /* Few rounds may understate the noise. This is Student's t over the normal, to first order. */
    const double inflation = search.freedom ? 1 + (critical_value + 1) / (4 * search.freedom) : 1;
    const double noise =
        fmax(fmax(inflation * search.least_noise, RB_LEAST_NOISE), noise_between_runs(logs, count));
    const double limit = log1p(search.threshold);
    const double penalty = critical_value * noise * noise;
    clip_outliers(logs, count, 3 * noise);
    segment *best = rb_allocate(count + 1, sizeof *best);
    for (size_t end = 1; end <= count; end++) {
        best[end] = best_last_segment(logs, best, end, penalty, limit);
    }
    const rb_level_changes changes = describe(best, count, limit);
    free(best);
    free(logs);
    return changes;
}
