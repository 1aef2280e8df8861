#include "run/contest.h"

/* How far behind the leader's median a clear loser's quickest round is, after 1, 2, 3... rounds. */
static const double margins[] = {0.12, 0.04, 0.02, 0.01};

static bool has_time(const rb_contender *self, rb_mode mode, rb_search_state state) {
    return self->one->search == state && !isnan(rb_case_time_us(self->one, mode));
}

static bool is_ahead(const rb_contender *a, const rb_contender *b, rb_mode mode) {
    if (a->may_win != b->may_win) {
        return a->may_win;
    }
    return rb_case_time_us(a->one, mode) < rb_case_time_us(b->one, mode);
}

/* NULL if none in that state has a time. */
static const rb_contender *leader(const rb_contest *contest, rb_mode mode, rb_search_state state,
                                  const bool *passed_over) {
    const rb_contender *best = NULL;
    for (size_t i = 0; i < contest->count; i++) {
        const rb_contender *next = &contest->items[i];
        if (has_time(next, mode, state) && !(passed_over && passed_over[i]) &&
            (!best || is_ahead(next, best, mode))) {
            best = next;
        }
    }
    return best;
}

static bool is_near(const rb_contender *self, const rb_contender *first, rb_mode mode) {
    const rb_series *series = &self->one->series[mode];
    const size_t rounds = series->count < RB_COUNT(margins) ? series->count : RB_COUNT(margins);
    return self->may_win == first->may_win &&
           rb_quickest_round_us(series) <=
               rb_case_time_us(first->one, mode) * (1 + margins[rounds - 1]);
}

static void mark_near(const rb_contest *contest, rb_mode mode, bool *stays) {
    const rb_contender *first = leader(contest, mode, RB_SEARCHING, NULL);
    for (size_t i = 0; first && i < contest->count; i++) {
        const rb_contender *next = &contest->items[i];
        stays[i] |= has_time(next, mode, RB_SEARCHING) && is_near(next, first, mode);
    }
}

static void mark_leaders(const rb_contest *contest, rb_mode mode, bool *stays) {
    bool *taken = rb_keep(rb_allocate(contest->count, sizeof *taken));
    for (int place = 0; place < RB_FINALISTS; place++) {
        const rb_contender *next = leader(contest, mode, RB_SEARCHING, taken);
        if (next) {
            stays[next - contest->items] = taken[next - contest->items] = true;
        }
    }
}

static void drop_unmarked(const rb_contest *contest,
                          void (*mark)(const rb_contest *contest, rb_mode mode, bool *stays)) {
    bool *stays = rb_keep(rb_allocate(contest->count, sizeof *stays));
    for (size_t i = 0; i < contest->modes->count; i++) {
        mark(contest, (rb_mode)contest->modes->items[i], stays);
    }
    for (size_t i = 0; i < contest->count; i++) {
        rb_sweep_case *one = contest->items[i].one;
        if (one->search == RB_SEARCHING && !stays[i]) {
            one->search = RB_DROPPED;
        }
    }
}

void rb_drop_clear_losers(const rb_contest *contest) {
    drop_unmarked(contest, mark_near);
}

void rb_drop_all_but_leaders(const rb_contest *contest) {
    drop_unmarked(contest, mark_leaders);
}

bool rb_is_undecided(const rb_contest *contest) {
    size_t left = 0;
    for (size_t i = 0; i < contest->count; i++) {
        left += contest->items[i].one->search == RB_SEARCHING;
    }
    return left > RB_FINALISTS;
}

void rb_send_to_final(rb_sweep_case *one) {
    one->search = RB_FINALIST;
    one->is_paused = false;
    one->has_stale_times = true;
    one->outcome.rounds = 0;
    one->outcome.call_s = 0; /* or one that outlasts the budget would not be called again */
}

size_t rb_recall_challengers(const rb_contest *contest) {
    bool *recalls = rb_keep(rb_allocate(contest->count, sizeof *recalls));
    for (size_t k = 0; k < contest->modes->count; k++) {
        const rb_mode mode = (rb_mode)contest->modes->items[k];
        const rb_contender *winner = leader(contest, mode, RB_FINALIST, NULL);
        for (size_t i = 0; i < contest->count; i++) {
            const rb_contender *next = &contest->items[i];
            recalls[i] |=
                has_time(next, mode, RB_DROPPED) && (!winner || is_ahead(next, winner, mode));
        }
    }
    size_t recalled = 0;
    for (size_t i = 0; i < contest->count; i++) {
        if (recalls[i]) {
            rb_send_to_final(contest->items[i].one);
            recalled++;
        }
    }
    return recalled;
}
