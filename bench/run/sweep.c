#include "run/sweep.h"

#include "support/median.h"

#include <stdlib.h>

void rb_sweep_free(rb_sweep *sweep) {
    for (size_t i = 0; i < sweep->cases.count; i++) {
        for (int mode = 0; mode < RB_MODE_COUNT; mode++) {
            free(sweep->cases.items[i].series[mode].items);
        }
    }
    free(sweep->cases.items);
    free(sweep->inputs.items);
}

double rb_case_cost(const rb_sweep_input *input) {
    const double bytes = (double)input->problem.shape.n * (double)rb_element_bytes(&input->problem);
    return 1 + fmin(bytes, 1e11) / 1e8;
}

double rb_case_time_us(const rb_sweep_case *one, rb_mode mode) {
    const bool has_time = rb_status_is_timed(one->outcome.status) && one->outcome.proved &&
                          !one->series[mode].is_skipped;
    return has_time ? rb_median(one->series[mode].items, one->series[mode].count) : NAN;
}

double rb_quickest_round_us(const rb_series *series) {
    double quickest = NAN;
    for (size_t i = 0; i < series->count; i++) {
        quickest = fmin(quickest, series->items[i]);
    }
    return quickest;
}

size_t rb_end_of_strategy(const rb_sweep *sweep, size_t first) {
    const rb_sweep_case *cases = sweep->cases.items;
    size_t end = first + 1;
    while (end < sweep->inputs.items[cases[first].input].end_case &&
           strcmp(cases[end].entry->strategy.name, cases[first].entry->strategy.name) == 0) {
        end++;
    }
    return end;
}

void rb_blame_where_none_launches(const rb_sweep *sweep) {
    for (size_t first = 0, end; first < sweep->cases.count; first = end) {
        end = rb_end_of_strategy(sweep, first);
        rb_sweep_case *cases = sweep->cases.items;
        bool may_launch = false;
        for (size_t i = first; i < end; i++) {
            may_launch |= cases[i].outcome.status != RB_SKIPPED || cases[i].search == RB_UNTRIED;
        }
        for (size_t i = first; i < end && !may_launch; i++) {
            cases[i].outcome.status = cases[i].outcome.is_refused ? RB_CRASHED : RB_SKIPPED;
        }
    }
}

bool rb_outlasts_budget(const rb_sweep *sweep, const rb_outcome *outcome) {
    return outcome->call_s > sweep->budget_s;
}

bool rb_case_lacks_round(const rb_sweep *sweep, const rb_sweep_case *one) {
    const rb_outcome *outcome = &one->outcome;
    return rb_status_is_timed(outcome->status) && outcome->rounds <= sweep->round &&
           !one->is_paused && !rb_outlasts_budget(sweep, outcome);
}

bool rb_case_is_own(const rb_sweep *sweep, const rb_sweep_case *one) {
    return one->entry->worker == sweep->worker;
}

bool rb_case_is_due(const rb_sweep *sweep, const rb_sweep_case *one) {
    return rb_case_is_own(sweep, one) && rb_case_lacks_round(sweep, one);
}

bool rb_case_awaits_proof(const rb_sweep *sweep, const rb_sweep_case *one) {
    return rb_case_is_own(sweep, one) && rb_status_is_timed(one->outcome.status) &&
           !one->is_paused && !one->outcome.proved;
}
