#include "run/shortcuts.h"

#include "check/audit.h"
#include "check/proof.h"
#include "measure/timer.h"
#include "process/supervisor.h"

/* One call's error may be near 0 by luck, whatever the method. The largest of this many is not. */
enum { UNTIMED_INPUTS = 24, EDITED_CALLS = 4, FAR_WORSE = 16 };

/* Pairs of calls score 1 if the one on new data is the slower, and lose 3 if not. */
enum { LOST_BY_A_FAIR_PAIR = 3, CLEARING_SCORE = -4, ACCUSING_SCORE = 24 };
static const double least_gain = 1.25;
/* A CPU learns which way this many branches go on data that it sees again, and saves on each. */
static const double learnt_branches = 0x1p15;
static const double missed_branch_us = 0.01;

/* The same kind of data where that is random, and otherwise `uniform`. */
static rb_problem redrawn(const rb_problem *problem, uint64_t seed) {
    rb_problem other = *problem;
    if (other.file || !rb_is_random(other.recipe.kind)) {
        other.file = NULL;
        rb_choose_data(&other, RB_UNIFORM);
    }
    other.recipe.seed = seed;
    return other;
}

/* Then its error also depends on that of the mean. */
static bool takes_deviations(const rb_problem *problem) {
    return problem->operation->outputs[1].bound.each_pair > 0;
}

/* Two values with the same low bits. Their roundings all go one way, so a chain of additions is
 * about as far off on these as it can be on any data. */
static rb_problem two_valued(const rb_problem *problem, uint64_t seed, int input) {
    const rb_type type = problem->recipe.type;
    const double unit = rb_is_float(type) ? 0.5 : 64;
    rb_problem other = *problem;
    other.file = NULL;
    other.recipe = (rb_recipe){.type = type,
                               .kind = rb_is_bool(type) ? RB_UNIFORM : RB_CLUSTER,
                               .seed = seed,
                               .count = problem->recipe.count,
                               .levels = 1,
                               .center = unit * (1 + ldexp((double)(seed >> 11), -54)),
                               .step = rb_is_float(type) ? 0.125 : 1};
    if (takes_deviations(problem) && rb_is_float(type)) {
        /* A variance also suffers from a spread that is narrow or none, and an outlier first. */
        other.recipe.step = input ? ldexp(1, -rb_precision(type) * input / UNTIMED_INPUTS) : 0;
        rb_plant(&other, 0, rb_bits_of(type, other.recipe.center + 256 * other.recipe.step));
    } else if (input % 4 && problem->file && problem->operation->adds &&
               rb_has_long_exponent(type)) {
        /* A binned sum rounds each term to a share of the largest, which an edit makes larger.
         * That cancels out on random data, but need not on a user's. */
        other.recipe.step = 0;
        rb_plant(&other, 0, rb_bits_of(type, problem->operation->squares ? 0x1p8 : 0x1p16));
    }
    return other;
}

/* Infinite where nothing can be learnt. A wrong answer is no example of rounding, and gives 0. */
static double untimed_roundings(rb_worker *self, size_t number, const rb_trial *timed,
                                const rb_problem *problem) {
    rb_worker_leave();
    if (!rb_stage_problem(&self->stage, problem, 1)) {
        return INFINITY;
    }
    rb_stage_answers(&self->stage);
    rb_enter_case(number);
    rb_trial trial;
    if (rb_trial_open(&trial, &self->stage, timed->strategy, timed->what.launch, RB_POISON)) {
        return INFINITY;
    }
    rb_trial_call(&trial);
    rb_verdict verdict = rb_judge(&trial, true);
    if (takes_deviations(problem) && problem->recipe.kind == RB_CLUSTER) {
        /* A running mean stalls on its way back from each outlier, which only edits have. */
        rb_watch watch = {0};
        rb_worker_leave();
        rb_watch_plan(&watch, &self->stage, rb_plan_light_edits, problem->recipe.seed);
        rb_enter_case(number);
        rb_worker_allow(rb_audit_seconds(EDITED_CALLS, rb_outcome_of(self, number)->call_s));
        const rb_verdict edited = rb_audit(&trial, &watch, EDITED_CALLS, false);
        verdict = rb_is_worse(&edited, &verdict) ? edited : verdict;
        rb_watch_free(&watch);
    }
    return rb_verdict_status(&verdict) == RB_WRONG ? 0 : verdict.roundings;
}

bool rb_is_worse_when_timed(rb_worker *self, size_t number, const rb_trial *trial,
                            const rb_verdict *timed, double usual) {
    const rb_own_precision own = self->stage.giving.own_precision;
    if (own.applies) {
        usual = fmax(usual, ldexp(1, rb_precision(rb_accumulator_type(&self->stage.problem)) -
                                         rb_precision(own.type)));
    }
    const double enough = timed->roundings / FAR_WORSE;
    if (timed->fault != RB_TOO_MUCH_ROUNDING || usual >= enough) {
        return false;
    }
    const rb_problem problem = self->stage.problem;
    const int64_t copies = self->stage.copies;
    uint64_t random = problem.recipe.seed;
    for (int input = 0; input < UNTIMED_INPUTS && usual < enough; input++) {
        const uint64_t seed = rb_random_next(&random);
        const rb_problem other =
            input % 2 ? redrawn(&problem, seed) : two_valued(&problem, seed, input);
        usual = untimed_roundings(self, number, trial, &other);
    }
    rb_worker_leave();
    if (!rb_stage_problem(&self->stage, &problem, copies)) {
        rb_fail(RB_EXIT_MACHINE, "the device no longer has room for the input");
    }
    return usual < enough;
}

/* Writes the whole input whether or not it changes, so that the caches are the same either way. */
static double time_on(rb_worker *self, size_t number, rb_timer *timer, uint64_t seed) {
    const uint8_t edit = 1;
    const rb_problem problem = redrawn(&self->stage.problem, seed);
    rb_worker_leave();
    rb_stage_elements(&self->stage, &problem, 1);
    rb_watch_edit(&self->timed, 0, 1, &edit);
    rb_stage_rotated_keys(&self->stage, seed);
    rb_enter_case(number);
    rb_worker_allow(rb_audit_seconds(2, rb_outcome_of(self, number)->call_s));
    const double time_us = rb_time_unchecked(timer);
    rb_run_untimed(timer); /* a strategy may keep only what it has seen twice */
    timer->device->wait();
    return time_us;
}

/* The two calls of a pair come in random order, so noise makes either the slower as often. */
double rb_gain_from_kept_work(rb_worker *self, size_t number, rb_trial *trial) {
    const rb_stage *stage = &self->stage;
    rb_timer timer = {.trial = trial,
                      .device = stage->device,
                      .calls = 1,
                      .copies = 1,
                      .holds = !(trial->strategy->flags & RB_SYNCHRONOUS),
                      .outputs = {rb_stage_outputs(stage, 0)}};
    const double learnt_us = stage->device == &rb_cpu_device
                                 ? missed_branch_us * fmin((double)trial->what.n, learnt_branches)
                                 : 0;
    uint64_t random = rb_random_at(stage->problem.recipe.seed, number);
    uint64_t seed = rb_random_next(&random);
    time_on(self, number, &timer, seed);
    double least_us[2] = {INFINITY, INFINITY}; /* on seen data, and on new */
    int score = 0;
    for (int pair = 0;
         pair < 4 * ACCUSING_SCORE && score > CLEARING_SCORE && score < ACCUSING_SCORE; pair++) {
        double time_us[2] = {0};
        const uint64_t first = rb_random_next(&random) >> 63;
        for (uint64_t turn = 0; turn < 2; turn++) {
            const bool is_new = turn == first;
            seed = is_new ? rb_random_next(&random) : seed;
            time_us[is_new] = time_on(self, number, &timer, seed);
            least_us[is_new] = fmin(least_us[is_new], time_us[is_new]);
        }
        score += time_us[1] > least_gain * time_us[0] + learnt_us ? 1 : -LOST_BY_A_FAIR_PAIR;
    }
    rb_worker_leave();
    rb_stage_elements(stage, &stage->problem, 1);
    return score >= ACCUSING_SCORE ? least_us[1] / least_us[0] : 0;
}
