#include "analyze/gate/significance.h"

#include "analyze/stats/student.h"
#include "support/median.h"
#include "support/sort.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { NEIGHBOURS = 12, BORROWED_FREEDOM = 8, MOST_ROUNDS = 100 };

/* The chance that noise alone makes any case of the suite look slower. */
static const double suite_false_alarms = 0.01;
/* A case whose own interval lies wholly past this change counts as changed in a suite of any size.
 */
static const double gross_change = 0.25;
/* The share of those false alarms that the test against the baseline's noise may add. */
static const double second_test_share = 0.1;
static const double noise_of_few_rounds = 0.03;
static const double noise_when_unknown = 0.1;

typedef struct estimate {
    double change; /* the ratio's logarithm */
    double scale_error;
    rb_noise noise;
    size_t base_rounds, new_rounds;
} estimate;

rb_timed_pair rb_timed_pair_of(rb_compared_case *item) {
    const rb_row *base = item->base_row;
    const rb_noise noise = rb_noise_of(base->round_us, item->new_row->round_us);
    return (rb_timed_pair){
        item, noise, rb_spread_of(base->round_us), 1, 0, base->backend, base->mode, base->time_us};
}

static int backend_and_mode_order(const rb_timed_pair *a, const rb_timed_pair *b) {
    const int order = strcmp(a->backend, b->backend);
    return order ? order : strcmp(a->mode, b->mode);
}

static int by_backend_mode_and_time(const void *left, const void *right) {
    const rb_timed_pair *a = left, *b = right;
    int order = backend_and_mode_order(a, b);
    RB_THEN(order, RB_ORDER(a->time_us, b->time_us));
    return order ? order : RB_ORDER(a->item, b->item);
}

/* Of the cases nearest in time. Both are NaN if none has any to show. */
typedef struct neighbourhood {
    double noise;       /* their median */
    double base_spread; /* their upper quartile, which shows whether some have two speeds */
} neighbourhood;

static neighbourhood noise_nearby(const rb_timed_pair *pairs, size_t count, size_t own) {
    const size_t width = count < NEIGHBOURS + 1 ? count : NEIGHBOURS + 1;
    size_t first = own > NEIGHBOURS / 2 ? own - NEIGHBOURS / 2 : 0;
    first = first + width > count ? count - width : first;
    double noises[NEIGHBOURS], spreads[NEIGHBOURS];
    size_t found = 0;
    for (size_t i = first; i < first + width; i++) {
        if (i != own && pairs[i].noise.freedom) {
            spreads[found] = pairs[i].base_spread;
            noises[found++] = pairs[i].noise.deviation;
        }
    }
    rb_sort(spreads, found);
    return (neighbourhood){rb_median(noises, found), found ? spreads[found * 3 / 4] : NAN};
}

/* The noise of cases with similar times can raise a case's own, never lower it. It adds degrees of
 * freedom only as far as the two agree. */
static rb_noise combine(rb_noise own, double nearby, size_t neighbours) {
    if (isnan(nearby)) {
        return own;
    }
    const double deviation = fmax(own.deviation, nearby);
    const double most = fmin(BORROWED_FREEDOM, (double)neighbours);
    return (rb_noise){deviation, own.freedom + (int)lround(most * pow(nearby / deviation, 2))};
}

static double error_of(const estimate *effect, double deviation) {
    const double spread =
        hypot(rb_median_error(effect->base_rounds), rb_median_error(effect->new_rounds));
    return hypot(deviation * spread, effect->scale_error);
}

/* The margin of error of the ratio's logarithm, with Bonferroni's correction for the suite's size.
 */
static double suite_margin(const estimate *effect, double limit, rb_student *suite) {
    rb_noise assumed = effect->noise;
    if (effect->base_rounds < RB_ROBUST_ROUNDS || effect->new_rounds < RB_ROBUST_ROUNDS) {
        assumed.deviation =
            fmax(assumed.deviation, assumed.freedom ? noise_of_few_rounds : noise_when_unknown);
        assumed.freedom = assumed.freedom > BORROWED_FREEDOM ? assumed.freedom : BORROWED_FREEDOM;
    }
    const rb_ratio own =
        rb_ratio_with_error(1, error_of(effect, effect->noise.deviation), effect->noise.freedom);
    return fmin(rb_student_critical(suite, assumed.freedom) * error_of(effect, assumed.deviation),
                log(own.high) + fmax(limit, log1p(gross_change)));
}

static rb_gate_verdict decide(const estimate *effect, double limit, rb_student *suite) {
    const double size = fabs(effect->change);
    if (size > limit && size > suite_margin(effect, limit, suite)) {
        return effect->change > 0 ? RB_VERDICT_SLOWER : RB_VERDICT_FASTER;
    }
    const rb_ratio furthest = rb_ratio_with_error(
        exp(size), error_of(effect, effect->noise.deviation), effect->noise.freedom);
    return log(furthest.high) < limit ? RB_VERDICT_SAME : RB_VERDICT_INCONCLUSIVE;
}

/* Supposes that more rounds would show the same change and the same noise. */
static int rounds_needed(estimate effect, double limit, rb_student *suite) {
    static const int choices[] = {5, 10, 20, 40, MOST_ROUNDS};
    if (effect.noise.freedom == 0) {
        return choices[0];
    }
    const size_t had =
        effect.base_rounds < effect.new_rounds ? effect.base_rounds : effect.new_rounds;
    for (size_t i = 0; i < sizeof choices / sizeof *choices; i++) {
        estimate more = effect;
        more.base_rounds = more.new_rounds = (size_t)choices[i];
        more.noise.freedom = 2 * choices[i] - 2;
        more.scale_error *= sqrt((double)had / choices[i]);
        if (more.new_rounds > had && decide(&more, limit, suite) != RB_VERDICT_INCONCLUSIVE) {
            return choices[i];
        }
    }
    return 0;
}

/* Had nothing changed, the new run would be as steady as the baseline: its own spread is no excuse.
 */
static bool exceeds_baseline_noise(const rb_timed_pair *pair, estimate effect, double nearby_spread,
                                   size_t neighbours, rb_student *test) {
    const rb_compared_case *item = pair->item;
    if (effect.base_rounds < RB_ROBUST_ROUNDS || effect.new_rounds < RB_ROBUST_ROUNDS) {
        return false;
    }
    /* The new median tells an outlier of the baseline's from its second speed. */
    const rb_noise own =
        rb_noise_of(item->base_row->round_us, (rb_times){&item->new_row->time_us, 1});
    const rb_noise noise = combine(own, nearby_spread, neighbours);
    return effect.change >
           rb_student_critical(test, noise.freedom) * error_of(&effect, noise.deviation);
}

/* Its median does, or more of its rounds than can be outliers are that far past all the baseline's.
 */
static bool looks_much_slower(const rb_timed_pair *pair, double ratio, double limit) {
    const double gross = exp(fmax(limit, log1p(gross_change)));
    const rb_times before = pair->item->base_row->round_us, after = pair->item->new_row->round_us;
    double slowest = 0;
    for (size_t i = 0; i < before.count; i++) {
        slowest = fmax(slowest, before.items[i]);
    }
    size_t past = 0;
    for (size_t i = 0; i < after.count; i++) {
        past += after.items[i] / pair->scale > gross * slowest;
    }
    return ratio > gross || past > rb_most_outliers(after.count);
}

static void judge_one_mode(rb_timed_pair *pairs, size_t count, double limit, rb_student *suite,
                           rb_student *second) {
    for (size_t i = 0; i < count; i++) {
        rb_compared_case *item = pairs[i].item;
        const rb_times before = item->base_row->round_us;
        const rb_times after = item->new_row->round_us;
        const double ratio = rb_median(after.items, after.count) /
                             rb_median(before.items, before.count) / pairs[i].scale;
        const neighbourhood near = noise_nearby(pairs, count, i);
        const rb_noise noise = combine(pairs[i].noise, near.noise, count - 1);
        const estimate effect = {log(ratio), pairs[i].scale_error, noise, before.count,
                                 after.count};
        item->ratio = rb_ratio_with_error(ratio, error_of(&effect, noise.deviation), noise.freedom);
        item->verdict = decide(&effect, limit, suite);
        item->has_spread =
            item->verdict == RB_VERDICT_INCONCLUSIVE && effect.change > limit &&
            exceeds_baseline_noise(&pairs[i], effect, near.base_spread, count - 1, second);
        if (item->has_spread) {
            item->verdict = RB_VERDICT_SLOWER;
        } else if (item->verdict != RB_VERDICT_SLOWER &&
                   looks_much_slower(&pairs[i], ratio, limit)) {
            item->verdict = RB_VERDICT_INCONCLUSIVE;
            item->looks_much_slower = true;
        }
        if (item->verdict == RB_VERDICT_INCONCLUSIVE) {
            item->rounds_needed = rounds_needed(effect, limit, suite);
            /* Show the suite-wide interval, since the case's own would contradict the verdict. */
            item->is_widened = log(item->ratio.low) > limit || log(item->ratio.high) < -limit;
        }
        if (item->is_widened) {
            const double factor = exp(suite_margin(&effect, limit, suite));
            item->ratio = (rb_ratio){ratio, ratio / factor, ratio * factor};
        }
    }
}

void rb_judge_times(rb_timed_pair *pairs, size_t count, double threshold) {
    if (count == 0) {
        return;
    }
    rb_student suite = {.tail = suite_false_alarms / (double)count};
    rb_student second = {.tail = second_test_share * suite.tail};
    qsort(pairs, count, sizeof *pairs, by_backend_mode_and_time);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && backend_and_mode_order(&pairs[first], &pairs[end]) == 0) {
            end++;
        }
        judge_one_mode(pairs + first, end - first, log1p(threshold), &suite, &second);
    }
}
