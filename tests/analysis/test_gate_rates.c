/* The error rates of compare and history, on simulated runs. */
#include "analyze/gate/compare.h"
#include "analyze/stats/change_points.h"
#include "analyze/stats/student.h"
#include "support/median.h"
#include "support/memory.h"
#include "support/random.h"
#include "support/unit.h"
#include "table/columns.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 5, MOST_CASES = 1000 };

typedef struct machine {
    size_t cases;
    double least_noise, most_noise;
    double outlier_chance;  /* of a round that is 1% to 10% slow */
    double two_speed_share; /* of the cases, the shortest, whose rounds are 10% slow at random */
    double tick;            /* of the timer, as a fraction of the time */
} machine;

typedef struct rates {
    double failed_pairs, undecided_pairs, inconclusive_cases;
    double stopped_pairs; /* with exit status 1 */
} rates;

static const machine steady = {50, 0.001, 0.005, 0.02};
static const machine two_speeds = {50, 0.002, 0.01, 0.02, 0.6};

static double uniform(uint64_t *random) {
    return ((double)(rb_random_next(random) >> 11) + 0.5) / 0x1p53;
}

static double normal(uint64_t *random) {
    const double radius = sqrt(-2 * log(uniform(random)));
    return radius * cos(2 * M_PI * uniform(random));
}

static rb_row measure(machine model, size_t index, double noise, const double *factors,
                      double *rounds, uint64_t *random) {
    const bool has_two_speeds = (double)index < model.two_speed_share * (double)model.cases;
    for (int i = 0; i < ROUNDS; i++) {
        double time = factors[i] * exp(noise * normal(random));
        time *= uniform(random) < model.outlier_chance ? 1.01 + 0.09 * uniform(random) : 1;
        time *= has_two_speeds && uniform(random) < 0.5 ? 1.1 : 1;
        rounds[i] =
            (double)(index + 1) * (model.tick ? round(time / model.tick) * model.tick : time);
    }
    rb_row row = rb_empty_row();
    row.n = (int64_t)index;
    row.round_us = (rb_times){rounds, ROUNDS};
    row.time_us = rb_median(rounds, ROUNDS);
    return row;
}

/* One case of each new run has its rounds multiplied by the factors. */
static rates simulate_rounds(machine model, const double *factors, int pairs) {
    static const double ones[ROUNDS] = {1, 1, 1, 1, 1};
    static rb_row rows[2][MOST_CASES];
    static double rounds[2][MOST_CASES][ROUNDS];
    uint64_t random = 2026;
    rates seen = {0};
    for (int pair = 0; pair < pairs; pair++) {
        const size_t slowed = rb_random_next(&random) % model.cases;
        for (size_t i = 0; i < model.cases; i++) {
            const double noise =
                model.least_noise + (model.most_noise - model.least_noise) * uniform(&random);
            rows[0][i] = measure(model, i, noise, ones, rounds[0][i], &random);
            rows[1][i] =
                measure(model, i, noise, i == slowed ? factors : ones, rounds[1][i], &random);
        }
        rb_comparison result;
        rb_error error;
        assert_true(rb_compare((rb_rows){rows[0], model.cases}, (rb_rows){rows[1], model.cases},
                               (rb_compare_options){RB_DEFAULT_THRESHOLD}, &result, &error));
        seen.failed_pairs += result.failures > 0;
        seen.stopped_pairs += (result.failures || result.undecided_fails) / (double)pairs;
        seen.undecided_pairs += (!result.failures && result.undecided) / (double)pairs;
        for (size_t i = 0; i < result.count; i++) {
            assert_true(result.items[i].fails ||
                        result.items[i].ratio.low <= 1 + RB_DEFAULT_THRESHOLD);
        }
        seen.inconclusive_cases +=
            (double)result.verdicts[RB_VERDICT_INCONCLUSIVE] / (double)model.cases / pairs;
        rb_arena_release(0);
    }
    seen.failed_pairs /= pairs;
    return seen;
}

static rates simulate(machine model, double slowdown, int pairs) {
    const double factor = 1 + slowdown;
    return simulate_rounds(model, (double[ROUNDS]){factor, factor, factor, factor, factor}, pairs);
}

static void assert_in_manual(const char *line) {
    FILE *page = fopen("../docs/gate.md", "re");
    assert_non_null(page);
    char *text = NULL;
    size_t room = 0;
    const bool found = getdelim(&text, &room, '\0', page) > 0 && strstr(text, line);
    free(text);
    fclose(page);
    if (!found) {
        fail_msg("docs/gate.md lacks this line:\n%s", line);
    }
}

typedef struct published_rates {
    rates unchanged, slowed; /* by 3% */
} published_rates;

/* A line of the manual's table. */
static published_rates published(const char *name, machine model) {
    const rates unchanged = simulate(model, 0, 1000), slowed = simulate(model, 0.03, 1000);
    char line[200];
    snprintf(line, sizeof line, "| %s | %.1f%% | %.1f%% | %.1f%% | %.1f%% |\n", name,
             100 * unchanged.failed_pairs, 100 * unchanged.undecided_pairs,
             100 * unchanged.inconclusive_cases, 100 * slowed.failed_pairs);
    assert_in_manual(line);
    return (published_rates){unchanged, slowed};
}

static void assert_meets_targets(published_rates seen) {
    assert_true(seen.unchanged.failed_pairs <= 0.01);
    assert_true(seen.unchanged.undecided_pairs == 0);
    assert_true(seen.unchanged.inconclusive_cases <= 0.05);
    assert_true(seen.slowed.failed_pairs >= 0.95);
}

TEST(a_steady_machine_meets_the_targets) {
    assert_meets_targets(published("0.1% to 0.5%", steady));
    assert_true(simulate(steady, 0.01, 500).failed_pairs <= 0.02);
    assert_true(simulate(steady, 0.05, 500).failed_pairs >= 0.98);
}

TEST(so_does_the_noisiest_steady_machine) {
    assert_meets_targets(published("0.5%, no outliers", (machine){50, 0.005, 0.005}));
}

TEST(so_does_a_coarse_timer) {
    const machine coarse = {50, 0.001, 0.005, 0.02, .tick = 0.003};
    assert_meets_targets(published("0.1% to 0.5%, timer ticks of 0.3%", coarse));
}

/* Ticks this long are close to the gap between 3% and the threshold, so they cost some power. */
TEST(a_very_coarse_timer_is_no_alarm) {
    const machine coarse = {50, 0.001, 0.005, 0.02, .tick = 0.008};
    const published_rates seen = published("0.1% to 0.5%, timer ticks of 0.8%", coarse);
    assert_true(seen.unchanged.failed_pairs <= 0.01);
    assert_true(seen.slowed.failed_pairs >= 0.9);
}

TEST(noise_is_no_alarm_however_many_cases_there_are) {
    const machine noisy = {50, 0.001, 0.05, 0.02}, large = {MOST_CASES, 0.001, 0.05, 0.02};
    assert_true(published("0.1% to 5%", noisy).unchanged.failed_pairs <= 0.01);
    assert_true(simulate(large, 0, 100).failed_pairs <= 0.01);
}

/* The price of never excusing a gross slowdown, on a machine too noisy for any case to pass. */
TEST(wild_noise_is_seldom_an_alarm_and_never_a_pass) {
    const rates wild = published("5% to 30%", (machine){50, 0.05, 0.3, 0.02}).unchanged;
    assert_true(wild.failed_pairs <= 0.05);
    assert_true(wild.failed_pairs + wild.undecided_pairs >= 0.99);
}

TEST(two_speeds_are_no_alarm) {
    const char *name = "0.2% to 1%, and 30 cases with two speeds 10% apart";
    assert_true(published(name, two_speeds).unchanged.failed_pairs <= 0.01);
}

/* A line of the manual's second table. Returns the share on the steady machine. */
static double published_rounds(const double f[ROUNDS]) {
    const double stopped = simulate_rounds(steady, f, 500).stopped_pairs;
    char line[200];
    snprintf(line, sizeof line, "| %g, %g, %g, %g, %g | %.1f%% | %.1f%% |\n", f[0], f[1], f[2],
             f[3], f[4], 100 * stopped, 100 * simulate_rounds(two_speeds, f, 500).stopped_pairs);
    assert_in_manual(line);
    return stopped;
}

TEST(spread_hides_no_slowdown_and_an_outlier_is_none) {
    assert_true(published_rounds((double[]){2, 2, 2, 8, 8}) >= 0.999);
    assert_true(published_rounds((double[]){1, 1, 1, 8, 8}) >= 0.999);
    assert_true(published_rounds((double[]){1, 1.2, 1.2, 1.2, 1.2}) >= 0.99);
    assert_true(published_rounds((double[]){1, 1.05, 1.05, 1.05, 1.05}) >= 0.75);
    assert_true(published_rounds((double[]){1, 1, 1, 1, 8}) <= 0.01);
}

TEST(critical_values_match_the_tables) {
    rb_student usual = {.tail = 0.025};
    rb_student far = {.tail = 0.0005};
    assert_float_equal(rb_student_critical(&usual, 1), 12.706, 1e-3);
    assert_float_equal(rb_student_critical(&usual, 8), 2.306, 1e-3);
    assert_float_equal(rb_student_critical(&far, 7), 5.408, 1e-3);
}

/* The share of 200 series of 40 runs in which exactly the planted change is found. */
static double share_found(double step, double drift, double spike) {
    enum { RUNS = 40, STEP_AT = 23, SERIES = 200 };
    uint64_t random = 7;
    int right = 0;
    for (int series = 0; series < SERIES; series++) {
        double times[RUNS];
        for (int i = 0; i < RUNS; i++) {
            times[i] = exp(0.003 * normal(&random) + (i >= STEP_AT) * step + drift * i / RUNS +
                           (i == 11) * spike);
        }
        const rb_level_search search = {RB_DEFAULT_THRESHOLD, 0.001, 50};
        const rb_level_changes found = rb_find_level_changes(times, RUNS, search);
        const rb_level_change *only = found.count == 1 ? found.items : NULL;
        right += step    ? only && !only->is_drift && only->to == STEP_AT
                 : drift ? only && only->is_drift
                         : found.count == 0;
    }
    return (double)right / SERIES;
}

TEST(history_finds_steps_and_drift_and_nothing_else) {
    assert_true(share_found(0, 0, 0) >= 0.995);
    assert_true(share_found(0, 0, 0.2) >= 0.995);
    assert_true(share_found(0.03, 0, 0) >= 0.97);
    assert_true(share_found(-0.03, 0, 0.2) >= 0.97);
    assert_true(share_found(0, 0.05, 0) >= 0.97);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_steady_machine_meets_the_targets),
        cmocka_unit_test(so_does_the_noisiest_steady_machine),
        cmocka_unit_test(so_does_a_coarse_timer),
        cmocka_unit_test(a_very_coarse_timer_is_no_alarm),
        cmocka_unit_test(noise_is_no_alarm_however_many_cases_there_are),
        cmocka_unit_test(wild_noise_is_seldom_an_alarm_and_never_a_pass),
        cmocka_unit_test(two_speeds_are_no_alarm),
        cmocka_unit_test(spread_hides_no_slowdown_and_an_outlier_is_none),
        cmocka_unit_test(critical_values_match_the_tables),
        cmocka_unit_test(history_finds_steps_and_drift_and_nothing_else),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
