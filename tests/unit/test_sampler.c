#include "measure/sampler.h"
#include "support/random.h"
#include "support/unit.h"

#include <math.h>

/* A device whose calls take 100 µs, and twice that while its clock is halved. */
typedef struct script {
    double noise, cost_s, clock_mhz, fastest_mhz;
    int slowed_samples, outlier_at, taken;
} script;

static rb_sample take(void *context) {
    script *self = context;
    const double jitter = (double)(rb_random_at(1, (uint64_t)self->taken) >> 11) * 0x1p-53 - 0.5;
    const double slowing = ++self->taken <= self->slowed_samples ? 2 : 1;
    const double time_us = self->taken == self->outlier_at ? 1e6 : 100 + self->noise * jitter;
    return (rb_sample){time_us * slowing, self->clock_mhz / slowing, self->cost_s};
}

static rb_timing sample(script *device) {
    return rb_sample_until_tight(&(rb_sampling){.take = take,
                                                .context = device,
                                                .least_samples = 9,
                                                .precision = 0.01,
                                                .budget_s = 1,
                                                .rated_mhz = 2000,
                                                .fastest_mhz = &device->fastest_mhz});
}

TEST(quiet_samples_stop_at_the_least_even_with_an_outlier) {
    const rb_timing timing = sample(&(script){.clock_mhz = 2000, .outlier_at = 3});
    assert_int_equal(timing.samples, 9);
    assert_true(timing.time_us == 100);
    assert_int_equal(timing.throttled, 0);
}

TEST(noisier_samples_go_on_until_the_median_is_tight) {
    const rb_timing some = sample(&(script){.clock_mhz = 2000, .noise = 8});
    const rb_timing more = sample(&(script){.clock_mhz = 2000, .noise = 20});
    assert_true(some.samples >= 10 && some.samples <= more.samples - 1);
    assert_true(more.samples >= 100 && more.samples <= 500);
    assert_true(fabs(more.time_us - 100) < 2);
}

TEST(sampling_ends_even_if_samples_are_free_and_never_tight) {
    assert_int_equal(sample(&(script){.clock_mhz = 2000, .noise = 190}).samples, 512);
}

TEST(the_budget_is_not_overspent_except_on_the_first_sample) {
    assert_int_equal(sample(&(script){.clock_mhz = 2000, .cost_s = 0.3}).samples, 3);
    assert_int_equal(sample(&(script){.clock_mhz = 2000, .cost_s = 5}).samples, 1);
}

TEST(throttled_samples_are_taken_again) {
    const rb_timing timing = sample(&(script){.clock_mhz = 2000, .slowed_samples = 20});
    assert_true(timing.time_us == 100 && timing.clock_mhz == 2000 && !timing.is_throttled);
    assert_int_equal(timing.samples, 9);
    assert_int_equal(timing.throttled, 20);
}

TEST(a_time_is_flagged_if_the_clock_never_recovers) {
    const rb_timing timing =
        sample(&(script){.clock_mhz = 2000, .slowed_samples = 1000, .cost_s = 0.125});
    assert_true(timing.time_us == 200 && timing.is_throttled);
    assert_int_equal(timing.throttled, 8);
}

TEST(a_clock_is_judged_by_the_best_that_the_process_has_held) {
    script device = {.clock_mhz = 1800};
    assert_false(sample(&device).is_throttled);
    device.clock_mhz = 2000;
    assert_false(sample(&device).is_throttled);
    device.clock_mhz = 1800;
    assert_true(sample(&device).is_throttled);
}

TEST(an_unknown_clock_is_not_throttled) {
    const rb_timing timing = sample(&(script){.clock_mhz = NAN, .fastest_mhz = NAN});
    assert_int_equal(timing.samples, 9);
    assert_false(timing.is_throttled);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quiet_samples_stop_at_the_least_even_with_an_outlier),
        cmocka_unit_test(noisier_samples_go_on_until_the_median_is_tight),
        cmocka_unit_test(sampling_ends_even_if_samples_are_free_and_never_tight),
        cmocka_unit_test(the_budget_is_not_overspent_except_on_the_first_sample),
        cmocka_unit_test(throttled_samples_are_taken_again),
        cmocka_unit_test(a_time_is_flagged_if_the_clock_never_recovers),
        cmocka_unit_test(a_clock_is_judged_by_the_best_that_the_process_has_held),
        cmocka_unit_test(an_unknown_clock_is_not_throttled)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
