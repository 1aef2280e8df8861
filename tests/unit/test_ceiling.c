/* When a ceiling is trusted, on made-up times. */
#include "run/ceiling.h"
#include "support/unit.h"

enum { THREADS = 8, ROUNDS = 3 };

/* Each one's rounds, in µs. One that is all zero did not run. */
typedef struct times {
    double threaded[ROUNDS], falling[ROUNDS], alone[ROUNDS], built_in[ROUNDS], plugin[ROUNDS];
} times;

static double shown_us; /* in the yardstick's row */

static rb_ceiling ceiling_of(times given) {
    rb_request request = {.registry = rb_builtin_registry(),
                          .target = {.backend = RB_CPU, .info.processors = THREADS}};
    const rb_operation operation = {.name = "sum"};
    const rb_entry *yardstick = rb_ceiling_entry(&request, &operation);
    const rb_entry built_in = {.source = "cpu/simd.c"};
    const rb_entry plugin = {.worker = 1};
    const rb_entry *entries[] = {yardstick, rb_other_way(&request, yardstick, 0),
                                 rb_other_way(&request, yardstick, 3), &built_in, &plugin};
    double *rounds[] = {given.threaded, given.falling, given.alone, given.built_in, given.plugin};
    rb_sweep_case cases[RB_COUNT(entries)];
    for (size_t i = 0; i < RB_COUNT(cases); i++) {
        cases[i] = (rb_sweep_case){
            .entry = entries[i],
            .outcome = {.status = i < 3 ? RB_LIMIT : RB_OK, .proved = true, .bytes = 1000000},
            .series[RB_HOT] = {rounds[i], rounds[i][0] ? ROUNDS : 0}};
    }
    const rb_sweep sweep = {.request = &request, .cases = {cases, RB_COUNT(cases)}};
    rb_ceiling ceilings[RB_MODE_COUNT];
    rb_find_ceilings(
        &sweep, &(rb_sweep_input){.operation = &operation, .end_case = RB_COUNT(cases)}, ceilings);
    rb_registry_free(&request.registry);
    shown_us = rb_case_time_us(rb_timed_as(cases, &ceilings[RB_HOT]), RB_HOT);
    ceilings[RB_HOT].yardstick = ceilings[RB_HOT].fastest = NULL;
    return ceilings[RB_HOT];
}

static void assert_no_ceiling(times given, const char *why) {
    const rb_ceiling ceiling = ceiling_of(given);
    assert_true(isnan(ceiling.time_us) && isnan(ceiling.gb_per_s));
    assert_non_null(strstr(ceiling.disturbance, why));
}

TEST(the_quickest_round_counts_and_no_plugin_discredits_it) {
    const rb_ceiling ceiling = ceiling_of(
        (times){.threaded = {125, 100, 9000}, .alone = {500, 500, 500}, .plugin = {20, 20, 20}});
    assert_true(ceiling.time_us == 100 && ceiling.gb_per_s == 8);
    assert_string_equal(ceiling.disturbance, "");
}

TEST(the_fastest_way_gives_both_the_row_and_the_shares) {
    const times ways[] = {
        {.threaded = {90, 100, 110}, .falling = {150, 150, 150}, .alone = {120, 120, 120}},
        {.threaded = {150, 150, 150}, .falling = {90, 100, 110}, .alone = {120, 120, 120}},
        {.threaded = {150, 150, 150}, .falling = {90, 120, 120}, .alone = {100, 100, 100}}};
    for (size_t i = 0; i < RB_COUNT(ways); i++) {
        const rb_ceiling ceiling = ceiling_of(ways[i]);
        assert_true(shown_us == 100 && ceiling.gb_per_s == 10 && ceiling.time_us == 90);
        assert_string_equal(ceiling.disturbance, "");
    }
}

TEST(a_built_in_strategy_far_beyond_it_does) {
    assert_no_ceiling((times){.threaded = {900, 900, 900}, .built_in = {100, 100, 100}}, "quicker");
}

TEST(so_do_rounds_that_disagree) {
    assert_no_ceiling((times){.threaded = {900, 100, 4000}}, "disagree");
}

TEST(one_thread_stands_in_for_threads_that_waited) {
    const double honest_and_not[] = {450, 5};
    for (size_t i = 0; i < RB_COUNT(honest_and_not); i++) {
        const double us = honest_and_not[i];
        const rb_ceiling ceiling = ceiling_of((times){
            .threaded = {9000, 9000, 9000}, .alone = {400, 400, 400}, .plugin = {us, us, us}});
        assert_true(ceiling.time_us == 400);
        assert_non_null(strstr(ceiling.disturbance, "threads waited"));
    }
}

TEST(but_not_against_a_time_that_more_threads_could_reach) {
    assert_no_ceiling(
        (times){.threaded = {9000, 9000, 9000}, .alone = {400, 400, 400}, .plugin = {60, 60, 60}},
        "quicker");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_quickest_round_counts_and_no_plugin_discredits_it),
        cmocka_unit_test(the_fastest_way_gives_both_the_row_and_the_shares),
        cmocka_unit_test(a_built_in_strategy_far_beyond_it_does),
        cmocka_unit_test(so_do_rounds_that_disagree),
        cmocka_unit_test(one_thread_stands_in_for_threads_that_waited),
        cmocka_unit_test(but_not_against_a_time_that_more_threads_could_reach),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
