#include "analyze/stats/ratio.h"

#include "analyze/stats/student.h"
#include "support/arena.h"
#include "support/median.h"

#include <math.h>
#include <stdlib.h>

/* In units of the typical distance from a round to its median. */
static const double outlier_distance = 5;
static const double same_level_distance = 2;

typedef struct side {
    double *logs; /* ascending */
    size_t count;
    double median;
} side;

static side side_of(rb_times times, double *room) {
    for (size_t i = 0; i < times.count; i++) {
        room[i] = log(times.items[i]);
    }
    rb_sort(room, times.count);
    const size_t count = times.count;
    return (side){room, count, count ? (room[(count - 1) / 2] + room[count / 2]) / 2 : NAN};
}

static double typical_distance(const side sides[2], double *room) {
    size_t count = 0;
    for (const side *s = sides; s < sides + 2; s++) {
        for (size_t i = 0; i < s->count; i++) {
            room[count++] = fabs(s->logs[i] - s->median);
        }
    }
    rb_sort(room, count);
    return count ? fmax(room[(count - 1) * 7 / 10], RB_LEAST_NOISE) : RB_LEAST_NOISE;
}

/* A round that sits at the other side's level stays: it shows that the case
 * has two speeds, and that the medians may differ by luck. */
static void drop_outliers(side *own, double other_median, double typical) {
    for (size_t allowed = rb_most_outliers(own->count); allowed > 0; allowed--) {
        const double first = own->logs[0];
        const double last = own->logs[own->count - 1];
        const bool low = own->median - first > last - own->median;
        const double furthest = low ? first : last;
        if (fabs(furthest - own->median) <= outlier_distance * typical ||
            fabs(furthest - other_median) <= same_level_distance * typical) {
            return;
        }
        own->logs += low;
        own->count--;
    }
}

static double sum_of_squares(const side *s) {
    double mean = 0;
    for (size_t i = 0; i < s->count; i++) {
        mean += s->logs[i] / (double)s->count;
    }
    double sum = 0;
    for (size_t i = 0; i < s->count; i++) {
        sum += (s->logs[i] - mean) * (s->logs[i] - mean);
    }
    return sum;
}

rb_noise rb_noise_of(rb_times a, rb_times b) {
    double *room = rb_allocate(2 * (a.count + b.count), sizeof *room);
    side sides[2] = {side_of(a, room), side_of(b, room + a.count)};
    const double typical = typical_distance(sides, room + a.count + b.count);
    double squares = 0;
    int freedom = 0;
    for (int i = 0; i < 2; i++) {
        drop_outliers(&sides[i], sides[!i].median, typical);
        squares += sum_of_squares(&sides[i]);
        freedom += sides[i].count ? (int)sides[i].count - 1 : 0;
    }
    free(room);
    return (rb_noise){freedom ? fmax(sqrt(squares / freedom), RB_LEAST_NOISE) : 0, freedom};
}

double rb_spread_of(rb_times times) {
    double *room = rb_allocate(times.count, sizeof *room);
    const side all = side_of(times, room);
    const double squares = sum_of_squares(&all);
    free(room);
    return times.count > 1 ? sqrt(squares / (double)(times.count - 1)) : 0;
}

double rb_median_error(size_t rounds) {
    /* The median of one or two is their mean. Of more, it varies about a fifth more than that. */
    return (rounds > 2 ? 1.2 : 1) / sqrt((double)rounds);
}

rb_ratio rb_ratio_with_error(double value, double error, int freedom) {
    static rb_student student = {.tail = 0.025};
    const double factor = freedom ? exp(rb_student_critical(&student, freedom) * error) : NAN;
    return (rb_ratio){value, value / factor, value * factor};
}

rb_ratio rb_ratio_of(rb_times top, rb_times bottom) {
    const rb_noise noise = rb_noise_of(top, bottom);
    const double spread = hypot(rb_median_error(top.count), rb_median_error(bottom.count));
    return rb_ratio_with_error(rb_median(top.items, top.count) /
                                   rb_median(bottom.items, bottom.count),
                               noise.deviation * spread, noise.freedom);
}

const char *rb_change_text(double ratio) {
    const double percent = 100 * (ratio - 1);
    return isnan(ratio)
               ? ""
               : rb_text(ratio < 1e6 ? "%+.1f%%" : "%+.2g%%", fabs(percent) < 0.05 ? 0 : percent);
}

const char *rb_interval_text(rb_ratio ratio) {
    return RB_JOIN(" to ", rb_change_text(ratio.low), rb_change_text(ratio.high));
}
