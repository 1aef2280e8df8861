#include "analyze/gate/compare.h"

#include "analyze/cases/case.h"
#include "analyze/cases/doubt.h"
#include "analyze/cases/group.h"
#include "analyze/cases/pool.h"
#include "analyze/cases/setup.h"
#include "analyze/gate/normalize.h"

#include <inttypes.h>
#include <math.h>

const char *const rb_verdict_names[RB_VERDICT_COUNT] = {
    "broken",       "inaccurate",   "non-repeatable", "slower", "missing", "skipped",
    "inconclusive", "still-broken", "faster",         "fixed",  "new",     "same"};

enum { MOST_SETUP_CHANGES = 12 };

static bool is_yardstick(const rb_row *row) {
    return row && row->status == RB_LIMIT;
}

static void note_change(rb_comparison *result, const char *column, const char *before,
                        const char *after) {
    if (rb_same_setting(before, after)) {
        return;
    }
    RB_EACH_AT(known, result->changes) {
        if (strcmp(known->column, column) == 0 && strcmp(known->before, before) == 0 &&
            strcmp(known->after, after) == 0) {
            return;
        }
    }
    if (result->changes.count < MOST_SETUP_CHANGES) {
        RB_ADD(&result->changes, (rb_setup_change){column, before, after});
    }
}

static bool check_setup(rb_comparison *result, const rb_row *base, const rb_row *new,
                        rb_error *error) {
    if (strcmp(base->device, new->device) != 0 && !result->options.allow_other_device) {
        return rb_error_set(error,
                            "the baseline ran on '%s' and the new run on '%s'; "
                            "--allow-other-device compares them all the same",
                            base->device, new->device);
    }
    for (size_t i = 0; i < RB_SETUP_COUNT; i++) {
        const rb_setup_fact before = rb_setup_of(base, i), after = rb_setup_of(new, i);
        if (*before.value && *after.value) {
            note_change(result, before.column, before.value, after.value);
        }
    }
    if (base->seed != new->seed && base->seed != RB_ABSENT && new->seed != RB_ABSENT) {
        note_change(result, "seed", rb_text("%" PRId64, base->seed),
                    rb_text("%" PRId64, new->seed));
    }
    return true;
}

static bool has_only_plug_ins(rb_row_list cases) {
    bool found = false;
    RB_EACH(row, cases) {
        if (rb_row_is_judged(row) && row->plugin != RB_YES) {
            return false;
        }
        found |= rb_row_is_judged(row);
    }
    return found;
}

/* Walks the two sorted lists together. */
static bool match_cases(const rb_row_list sides[2], rb_comparison *result,
                        rb_yardsticks *yardsticks, rb_error *error) {
    /* An older `--suite ci --plugin` ran built-in strategies too, and its file must still serve. */
    const bool only_plug_ins = has_only_plug_ins(sides[1]);
    size_t common = 0;
    result->items = rb_arena_allocate(sides[0].count + sides[1].count, sizeof *result->items);
    for (size_t i = 0, j = 0; i < sides[0].count || j < sides[1].count;) {
        const int order = i == sides[0].count ? 1
                          : j == sides[1].count
                              ? -1
                              : rb_case_order(sides[0].items[i], sides[1].items[j]);
        const rb_row *base = order <= 0 ? sides[0].items[i++] : NULL;
        const rb_row *new = order >= 0 ? sides[1].items[j++] : NULL;
        if (base && new && !check_setup(result, base, new, error)) {
            return false;
        }
        if (is_yardstick(base) && is_yardstick(new)) {
            rb_add_yardstick(yardsticks, base, new);
        }
        if (only_plug_ins && !new && rb_row_is_judged(base) && base->plugin == RB_NO) {
            result->built_in_left_out++;
        } else if (rb_row_is_judged(base) || rb_row_is_judged(new)) {
            result->items[result->count] =
                (rb_compared_case){base, new, {NAN, NAN, NAN}, result->count};
            result->count++;
            common += base && new;
        }
    }
    return common || rb_error_set(error, "the runs have no case in common, apart from yardsticks "
                                         "and cases that both skipped; use the same axes for both");
}

/* A strategy that never promised the same bits may have repeated in the baseline by luck. */
static bool stopped_repeating(const rb_row *base, const rb_row *new) {
    const bool promised = base->deterministic == RB_YES || new->deterministic == RB_YES;
    const bool disclaimed = base->deterministic == RB_NO || new->deterministic == RB_NO;
    return base->repeatable == RB_YES && new->repeatable == RB_NO && (promised || !disclaimed);
}

enum { FINDING = 1, FAILED_BATTERY = 2, FAR_BEYOND = 4 };

static unsigned faults_of(const rb_row *row) {
    if (!rb_row_is_judged(row)) {
        return 0;
    }
    return (rb_status_is_finding(row->status) ? FINDING : 0U) |
           (rb_row_failed_battery(row) ? FAILED_BATTERY : 0U) |
           (rb_row_has_time(row) && rb_row_is_far_beyond(row) ? FAR_BEYOND : 0U);
}

/* The verdict on the times stands unless the statuses say something weightier. */
static rb_gate_verdict verdict_of(const rb_compared_case *item) {
    const rb_row *base = item->base_row;
    const rb_row *new = item->new_row;
    if (!new || new->status == RB_SKIPPED) {
        return new ? RB_VERDICT_SKIPPED : RB_VERDICT_MISSING;
    }
    const unsigned had = faults_of(base), has = faults_of(new);
    if (is_yardstick(new) || has & ~had) {
        return RB_VERDICT_BROKEN;
    }
    const bool timed = rb_row_is_result(base) && rb_row_is_result(new);
    if (timed && base->status == RB_OK && new->status == RB_INACCURATE) {
        return RB_VERDICT_INACCURATE;
    }
    if (timed && stopped_repeating(base, new)) {
        return RB_VERDICT_NON_REPEATABLE;
    }
    if (had && !(timed && item->verdict == RB_VERDICT_SLOWER)) {
        const bool unproved = had & FAILED_BATTERY && !*new->battery;
        return has || unproved ? RB_VERDICT_STILL_BROKEN : RB_VERDICT_FIXED;
    }
    return timed ? item->verdict : RB_VERDICT_NEW;
}

static bool fails(rb_gate_verdict verdict, rb_compare_options options) {
    switch (verdict) {
    case RB_VERDICT_MISSING:
    case RB_VERDICT_SKIPPED: return !options.allow_missing;
    case RB_VERDICT_INCONCLUSIVE: return options.strict;
    default: return verdict <= RB_VERDICT_SLOWER;
    }
}

static int worst_first(const void *left, const void *right) {
    const rb_compared_case *a = left, *b = right;
    const int by_ratio = RB_ORDER(fmax(0, b->ratio.value), fmax(0, a->ratio.value));
    int order = RB_ORDER(b->fails, a->fails);
    RB_THEN(order, RB_ORDER(a->verdict, b->verdict));
    RB_THEN(order, a->verdict == RB_VERDICT_FASTER ? -by_ratio : by_ratio);
    return order ? order : RB_ORDER(a->position, b->position);
}

/* A row with a note may have few rounds by design, as when one call outlasts the budget. */
static bool lacks_rounds(const rb_row *row, bool looks_slower) {
    return row->round_us.count < RB_ROBUST_ROUNDS && (looks_slower || !*row->note);
}

static void check_decidable(rb_comparison *result, const rb_timed_pair *pairs, size_t count) {
    size_t open = 0;
    bool too_few_rounds = false, any_looks_slower = false, much_slower = false;
    for (size_t i = 0; i < count; i++) {
        const rb_compared_case *item = pairs[i].item;
        if (item->verdict == RB_VERDICT_INCONCLUSIVE) {
            const bool slower = item->ratio.value > 1 + result->options.threshold;
            open++;
            too_few_rounds |=
                lacks_rounds(item->base_row, slower) || lacks_rounds(item->new_row, slower);
            any_looks_slower |= slower;
            much_slower |= item->looks_much_slower;
        }
    }
    const bool partial = result->partial[0] || result->partial[1];
    /* Among many cases, a few are decided by luck. */
    const bool noisy = 10 * open > 9 * count;
    result->undecided =
        partial          ? "a partial run can't pass; let it finish"
        : too_few_rounds ? "too few rounds to decide; use --rounds 3 or more on both sides"
        : much_slower    ? "a case looks much slower, and is too noisy to confirm or clear"
        : noisy          ? "too noisy to decide even one case in ten"
                         : NULL;
    result->undecided_fails =
        !result->options.allow_undecided &&
        (partial || too_few_rounds || much_slower || (noisy && any_looks_slower));
}

static bool is_timed_in(const rb_compared_case *item, const char *mode) {
    return rb_row_is_result(item->base_row) && rb_row_is_result(item->new_row) &&
           strcmp(item->new_row->mode, mode) == 0;
}

/* A `chained` time is a difference of two, and moves between runs by more than its rounds show. */
static void leave_out_chained(rb_comparison *result) {
    bool has_steady = false;
    RB_EACH_AT(item, *result) {
        has_steady |= is_timed_in(item, "steady");
    }
    size_t kept = 0;
    RB_EACH(item, *result) {
        item.verdict = RB_VERDICT_SAME;
        if (has_steady && is_timed_in(&item, "chained") &&
            !fails(verdict_of(&item), result->options)) {
            result->chained_left_out++;
        } else {
            result->items[kept++] = item;
        }
    }
    result->count = kept;
}

static bool judge(rb_comparison *result, rb_yardsticks *yardsticks, rb_error *error) {
    if (!result->options.judges_chained) {
        leave_out_chained(result);
    }
    rb_timed_pair *pairs = rb_arena_allocate(result->count, sizeof *pairs);
    size_t timed = 0;
    RB_EACH_AT(item, *result) {
        if (rb_row_is_result(item->base_row) && rb_row_is_result(item->new_row)) {
            pairs[timed++] = rb_timed_pair_of(item);
        }
    }
    const bool scaled = !result->options.normalize || rb_normalize(yardsticks, pairs, timed, error);
    rb_judge_times(pairs, timed, result->options.threshold);
    check_decidable(result, pairs, timed);
    RB_EACH_AT(item, *result) {
        item->verdict = verdict_of(item);
        item->fails = fails(item->verdict, result->options);
        result->verdicts[item->verdict]++;
        result->failures += item->fails;
    }
    qsort(result->items, result->count, sizeof *result->items, worst_first);
    result->yardstick_ratio = rb_median_yardstick_ratio(yardsticks);
    return scaled && (timed || result->failures ||
                      rb_error_set(error, "the runs have no case in common that both timed"));
}

bool rb_compare(rb_rows base, rb_rows new, rb_compare_options options, rb_comparison *result,
                rb_error *error) {
    *result =
        (rb_comparison){.options = options, .partial = {rb_any_partial(base), rb_any_partial(new)}};
    rb_row_list sides[2] = {0};
    rb_yardsticks yardsticks = {0};
    return rb_pool_cases(base, "the baseline", &sides[0], error) &&
           rb_pool_cases(new, "the new run", &sides[1], error) &&
           match_cases(sides, result, &yardsticks, error) && judge(result, &yardsticks, error);
}
