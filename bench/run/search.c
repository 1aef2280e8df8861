#include "run/search.h"

#include "run/contest.h"
#include "run/results.h"
#include "support/clock.h"
#include "support/random.h"

#include <stdio.h>
#include <stdlib.h>

/* Settings enter in batches, each on every input, so a search that runs out of time has served all
 * inputs alike. */
enum { FIRST_BATCH = 8, BATCH_GROWTH = 8, MOST_REPEATS = 5 };
/* The rest of the time is for telling the leaders apart. */
static const double share_for_entries = 0.75;

typedef struct search {
    rb_sweep *sweep;
    const rb_observer *observer;
    struct {
        rb_contest *items;
        size_t count;
    } contests;
    size_t largest; /* contest */
    double start, seconds;
    double final_start;
    double round_s; /* what the last round took */
    rb_worker_end end;
} search;

/* By worker, so that a batch starts few of them, and then at random, but alike on every input. */
static int by_turn(const void *left, const void *right, void *context) {
    const rb_sweep *sweep = context;
    const rb_sweep_case *cases[] = {((const rb_contender *)left)->one,
                                    ((const rb_contender *)right)->one};
    uint64_t lots[2];
    for (int i = 0; i < 2; i++) {
        const size_t place = (size_t)(cases[i] - sweep->cases.items) -
                             sweep->inputs.items[cases[i]->input].first_case;
        lots[i] = rb_random_at(sweep->request->given.seed, place);
    }
    if (cases[0]->entry->worker != cases[1]->entry->worker) {
        return cases[0]->entry->worker < cases[1]->entry->worker ? -1 : 1;
    }
    return (lots[0] > lots[1]) - (lots[0] < lots[1]);
}

/* A strategy as it comes, with nothing set, is what others are compared with. */
static bool is_contender(const rb_sweep_case *one) {
    const rb_launch launch = one->launch;
    return one->outcome.status == RB_OK &&
           (*one->entry->strategy.parameters || launch.block || launch.grid || launch.items);
}

static void add_contest(search *self, const rb_sweep_input *input, size_t first, size_t end) {
    rb_contest contest = {&self->sweep->modes, input};
    for (size_t number = first; number < end; number++) {
        if (is_contender(&self->sweep->cases.items[number])) {
            RB_APPEND(&contest, (rb_contender){&self->sweep->cases.items[number]});
        }
    }
    rb_keep(contest.items);
    if (contest.count > RB_FINALISTS) {
        qsort_r(contest.items, contest.count, sizeof *contest.items, by_turn, self->sweep);
        for (size_t i = 0; i < contest.count; i++) {
            contest.items[i].one->search = RB_UNTRIED;
        }
        self->largest = contest.count > self->largest ? contest.count : self->largest;
        RB_APPEND(&self->contests, contest);
    }
}

static void find_contests(search *self) {
    const rb_sweep *sweep = self->sweep;
    for (size_t i = 0; i < sweep->inputs.count; i++) {
        const rb_sweep_input *input = &sweep->inputs.items[i];
        for (size_t first = input->first_case, end; first < input->end_case; first = end) {
            end = rb_end_of_strategy(sweep, first);
            add_contest(self, input, first, end);
        }
    }
    rb_keep(self->contests.items);
}

static void judge_contenders(const search *self) {
    const rb_sweep *sweep = self->sweep;
    const rb_registry *registry = &sweep->request->registry;
    bool *has_finding = rb_allocate(registry->count, sizeof *has_finding);
    for (size_t i = 0; i < sweep->cases.count; i++) {
        const rb_sweep_case *one = &sweep->cases.items[i];
        if (!one->is_hidden && rb_status_is_finding(one->outcome.status)) {
            has_finding[one->entry - registry->items] = true;
        }
    }
    for (size_t i = 0; i < self->contests.count; i++) {
        const rb_contest *contest = &self->contests.items[i];
        rb_ceiling ceilings[RB_MODE_COUNT];
        rb_find_ceilings(sweep, contest->input, ceilings);
        for (rb_contender *next = contest->items; next < contest->items + contest->count; next++) {
            next->may_win = next->one->outcome.status == RB_OK &&
                            !has_finding[next->one->entry - registry->items] &&
                            !rb_case_doubt_in_any_mode(sweep, next->one, ceilings);
        }
    }
    free(has_finding);
}

static void rest_all(const rb_sweep *sweep) {
    for (size_t i = 0; i < sweep->cases.count; i++) {
        sweep->cases.items[i].is_paused = true;
    }
}

static double spent_s(const search *self) {
    return rb_seconds() - self->start;
}

static void tick_in_search(void *context, double done, const char *activity, bool changed) {
    (void)done, (void)activity;
    const search *self = context;
    self->observer->tick(self->observer->context, fmin(spent_s(self) / self->seconds, 1),
                         "searching", changed);
}

/* The observer's clock began with the search, so its share is that of the time. */
static void tick_in_final(void *context, double done, const char *activity, bool changed) {
    const search *self = context;
    const double so_far = spent_s(self) * done;
    const double left = (rb_seconds() - self->final_start) * (1 - done);
    self->observer->tick(self->observer->context, so_far / (so_far + left), activity, changed);
}

/* Of the cases that are not paused. False if it was cut short. */
static bool run_round(search *self) {
    const double start = rb_seconds();
    self->end = rb_run_rounds(self->sweep, 1, &(rb_observer){tick_in_search, self});
    self->round_s = rb_seconds() - start;
    rest_all(self->sweep);
    judge_contenders(self);
    for (size_t i = 0; self->end.ending == RB_FINISHED && i < self->contests.count; i++) {
        rb_drop_clear_losers(&self->contests.items[i]);
    }
    return self->end.ending == RB_FINISHED;
}

static bool try_each_once(search *self) {
    for (size_t first = 0, batch = FIRST_BATCH; batch && first < self->largest;) {
        for (size_t i = 0; i < self->contests.count; i++) {
            const rb_contest *contest = &self->contests.items[i];
            for (size_t k = first; k < first + batch && k < contest->count; k++) {
                contest->items[k].one->search = RB_SEARCHING;
                contest->items[k].one->is_paused = false;
            }
        }
        if (!run_round(self)) {
            return false;
        }
        first += batch;
        const double left_s = fmax(share_for_entries * self->seconds - spent_s(self), 0);
        batch = (size_t)((double)batch * fmin(left_s / self->round_s, BATCH_GROWTH));
    }
    return true;
}

static bool wake_undecided(const search *self) {
    bool has_woken = false;
    for (size_t i = 0; i < self->contests.count; i++) {
        const rb_contest *contest = &self->contests.items[i];
        if (rb_is_undecided(contest)) {
            has_woken = true;
            for (size_t k = 0; k < contest->count; k++) {
                contest->items[k].one->is_paused = contest->items[k].one->search != RB_SEARCHING;
            }
        }
    }
    return has_woken;
}

static bool narrow(search *self) {
    for (int repeat = 0; repeat < MOST_REPEATS; repeat++) {
        if (spent_s(self) + (repeat ? self->round_s : 0) >= self->seconds ||
            !wake_undecided(self)) {
            break;
        }
        if (!run_round(self)) {
            return false;
        }
    }
    return true;
}

static void choose_finalists(const search *self) {
    for (size_t i = 0; i < self->contests.count; i++) {
        rb_drop_all_but_leaders(&self->contests.items[i]);
    }
    for (size_t i = 0; i < self->sweep->cases.count; i++) {
        rb_sweep_case *one = &self->sweep->cases.items[i];
        one->is_paused = one->search != RB_NOT_SEARCHED;
        if (one->search == RB_SEARCHING) {
            rb_send_to_final(one);
        } else if (one->search == RB_UNTRIED && one->outcome.status == RB_OK) {
            one->outcome.status = RB_SKIPPED;
            strcpy(one->outcome.note, "over the time budget: not tried (see --search-for)");
        }
    }
}

static bool recall_challengers(const search *self) {
    rest_all(self->sweep);
    judge_contenders(self);
    size_t recalled = 0;
    for (size_t i = 0; i < self->contests.count; i++) {
        recalled += rb_recall_challengers(&self->contests.items[i]);
    }
    return recalled > 0;
}

rb_worker_end rb_search(rb_sweep *sweep, double seconds, const rb_observer *observer) {
    search self = {sweep, observer, .start = rb_seconds(), .seconds = seconds};
    find_contests(&self);
    rest_all(sweep);
    if (try_each_once(&self) && narrow(&self)) {
        choose_finalists(&self);
        do {
            self.final_start = rb_seconds();
            self.end = rb_run_rounds(sweep, sweep->rounds, &(rb_observer){tick_in_final, &self});
        } while (self.end.ending == RB_FINISHED && recall_challengers(&self));
    }
    return self.end;
}

void rb_print_search(FILE *stream, const rb_sweep *sweep) {
    size_t counts[RB_FINALIST + 1] = {0};
    for (size_t i = 0; i < sweep->cases.count; i++) {
        counts[sweep->cases.items[i].search]++;
    }
    const size_t all = sweep->cases.count - counts[RB_NOT_SEARCHED];
    if (all == 0) {
        fprintf(stream, "\nNothing to search: no strategy has more than %d settings.\n",
                RB_FINALISTS);
        return;
    }
    fprintf(stream, "\nThe search tried %zu of %zu cases, and measured %zu again afresh.%s\n",
            all - counts[RB_UNTRIED], all, counts[RB_FINALIST],
            counts[RB_UNTRIED] ? " A longer --search-for tries more." : "");
}
