/* Every mode, through the real measuring code, on a device whose clock follows a script. */
#include "measure/modes.h"
#include "support/flat_problem.h"
#include "support/memory.h"
#include "support/unit.h"

#include <stdlib.h>

/* Microseconds. A call's own time depends on where its input is. */
enum { IN_CACHE = 10, JUST_WRITTEN = 20, IN_MEMORY = 30, BEHIND_DIRTY_LINES = 40 };
enum { TIMER = 4, LAUNCH = 5, DOWNLOAD = 11, EVICTION = 1000, REWRITE = 70, TRANSFER = 3, SET = 2 };
enum { N = 1000, CALLS = RB_MOST_CALLS };

typedef struct step {
    enum { CALLS_STRATEGY, TRANSFERS, REWRITES } kind;
    rb_call call;
    rb_transfer transfer;
} step;

typedef struct graph {
    step *items;
    size_t count;
} graph;

static struct fake {
    double now, start, stop;
    bool is_held, gave_up;
    graph *recording;
    const void *cached;
    int next_miss;
    bool strategy_waits, cache_is_claimed;
} fake;

static void sum_input(const rb_call *call) {
    double total = 0;
    for (int64_t i = 0; i < call->what->n; i++) {
        total += ((const float *)call->input)[i];
    }
    *(float *)call->output = (float)total;
    fake.now += call->input == fake.cached ? IN_CACHE : fake.next_miss;
    fake.cached = call->input;
    fake.next_miss = IN_MEMORY;
}

static void enqueue(step next) {
    if (fake.recording) {
        RB_APPEND(fake.recording, next);
    } else if (next.kind == CALLS_STRATEGY) {
        sum_input(&next.call);
    } else if (next.kind == TRANSFERS) {
        rb_cpu_device.transfer(&next.transfer);
        fake.now += TRANSFER;
    } else {
        fake.now += REWRITE;
        fake.cached = NULL;
        fake.next_miss = JUST_WRITTEN;
    }
}

static void fake_transfer(const rb_transfer *transfer) {
    enqueue((step){TRANSFERS, .transfer = *transfer});
}

static void fake_rewrite(void *memory, size_t bytes) {
    assert_true(memory && bytes >= N * sizeof(float));
    enqueue((step){REWRITES});
}

static void fake_set(void *to, int byte, size_t bytes) {
    memset(to, byte, bytes);
    fake.now += SET;
}

static void fake_download(void *to, const void *from, size_t bytes) {
    rb_cpu_device.download(to, from, bytes);
    fake.now += DOWNLOAD;
}

static void fake_reclaim_cache(const void *memory, size_t bytes) {
    const char *cached = fake.cached;
    fake.cache_is_claimed &=
        cached < (const char *)memory || cached >= (const char *)memory + bytes;
}

static void fake_evict(rb_eviction eviction) {
    if (eviction != RB_KEEP_CACHE) {
        fake.now += EVICTION;
        fake.cached = fake.cache_is_claimed ? fake.cached : NULL;
        fake.next_miss = eviction == RB_EVICT_BY_WRITING ? BEHIND_DIRTY_LINES : IN_MEMORY;
    }
}

static void fake_hold(void) {
    fake.is_held = true;
    fake.gave_up = false;
}

static void fake_start_timer(void) {
    fake.start = fake.now;
}

static void fake_stop_timer(void) {
    fake.stop = fake.now += TIMER;
}

static double fake_read_timer(void) {
    const bool gave_up = fake.is_held && fake.gave_up;
    fake.is_held = false;
    return gave_up ? NAN : fake.stop - fake.start;
}

static double fake_host_seconds(void) {
    return fake.now * 1e-6;
}

static void fake_discard(void *recorded) {
    free(((graph *)recorded)->items);
    free(recorded);
}

static void *fake_record(rb_work *work, void *context) {
    graph *recorded = fake.recording = rb_allocate(1, sizeof *recorded);
    const char *failure = work(context);
    fake.recording = NULL;
    if (failure) {
        fake_discard(recorded);
        return NULL;
    }
    return recorded;
}

static void fake_replay(void *recorded) {
    const graph *steps = recorded;
    fake.now += fake.is_held ? 0 : LAUNCH;
    for (size_t i = 0; i < steps->count; i++) {
        enqueue(steps->items[i]);
    }
}

static rb_device fake_device(void) {
    rb_device device = rb_cpu_device;
    device.set = fake_set;
    device.download = fake_download;
    device.transfer = fake_transfer;
    device.rewrite = fake_rewrite;
    device.reclaim_cache = fake_reclaim_cache;
    device.evict = fake_evict;
    device.hold = fake_hold;
    device.start_timer = fake_start_timer;
    device.stop_timer = fake_stop_timer;
    device.read_timer = fake_read_timer;
    device.host_seconds = fake_host_seconds;
    device.record = fake_record;
    device.replay = fake_replay;
    device.discard = fake_discard;
    return device;
}

static const char *plan(const rb_case *what, rb_plan *chosen) {
    (void)what;
    (void)chosen;
    return NULL;
}

/* It also tries to keep its input in the cache. */
static const char *run(const rb_call *call) {
    if (fake.recording && fake.strategy_waits) {
        return "a graph can't wait";
    }
    fake.gave_up |= fake.strategy_waits;
    fake.now += fake.is_held || fake.recording ? 0 : LAUNCH;
    fake.cache_is_claimed = true;
    enqueue((step){CALLS_STRATEGY, .call = *call});
    return NULL;
}

static void assert_times(bool waits, uint32_t flags, const double *expected_us) {
    const rb_device device = fake_device();
    const rb_device_info info = {.cache_bytes = 1 << 20, .memory_bytes = 1 << 30, .rated_mhz = NAN};
    const rb_strategy strategy = {.flags = flags, .plan = plan, .run = run};
    rb_problem problem = {.recipe = {.type = RB_F32, .seed = 1}};
    make_flat(&problem, N);
    rb_stage stage = {.device = &device, .info = &info};
    rb_watch watch = {0};
    rb_trial trial;
    fake = (struct fake){.strategy_waits = waits, .next_miss = IN_MEMORY};
    assert_true(rb_stage_problem(&stage, &problem, rb_steady_copies(&problem, &info)));
    assert_null(rb_trial_open(&trial, &stage, &strategy, (rb_launch){0}, RB_POISON));
    rb_watch_plan(&watch, &stage, rb_plan_light_edits, 1);
    const double call_s = rb_trial_call(&trial);
    for (rb_mode mode = 0; mode < RB_MODE_COUNT; mode++) {
        /* So small a budget allows one sample, which then can't be outvoted. */
        for (int samples = 1; samples <= 2; samples++) {
            const double budget_s = samples == 1 ? 1.1 * call_s : 1;
            fake.cache_is_claimed = true;
            const rb_measurement got = rb_time_trial(&trial, &watch, mode, call_s, budget_s);
            if (!(fabs(got.timing.time_us - expected_us[mode]) < 1e-6)) {
                fail_msg("%s: %g, not %g", rb_mode_names[mode], got.timing.time_us,
                         expected_us[mode]);
            }
            assert_true(samples == 1 ? got.timing.samples == 1 : got.timing.samples >= 5);
            assert_int_equal(got.timing.is_unhidden, waits && mode != RB_HOST);
            assert_int_equal(got.verdict.fault, RB_NO_FAULT);
            assert_int_equal(rb_judge_damage(&stage).fault, RB_NO_FAULT);
        }
    }
    rb_watch_free(&watch);
    rb_stage_free(&stage);
}

TEST(each_mode_times_the_call_and_none_of_the_work_around_it) {
    const double expected_us[RB_MODE_COUNT] = {
        [RB_COLD] = IN_MEMORY + TIMER,
        [RB_STEADY] = IN_MEMORY + (double)TIMER / CALLS,
        [RB_HOT] = IN_CACHE + (double)TIMER / CALLS,
        [RB_DIRTY] = BEHIND_DIRTY_LINES + TIMER,
        [RB_HOST] = LAUNCH + IN_MEMORY + DOWNLOAD,
        [RB_CHAINED] = JUST_WRITTEN,
    };
    assert_times(false, 0, expected_us);
}

TEST(a_strategy_that_waits_pays_for_its_launches_whether_or_not_it_says_so) {
    const double expected_us[RB_MODE_COUNT] = {
        [RB_COLD] = LAUNCH + IN_MEMORY + TIMER,
        [RB_STEADY] = LAUNCH + IN_MEMORY + (double)TIMER / CALLS,
        [RB_HOT] = LAUNCH + IN_CACHE + (double)TIMER / CALLS,
        [RB_DIRTY] = LAUNCH + BEHIND_DIRTY_LINES + TIMER,
        [RB_HOST] = LAUNCH + IN_MEMORY + DOWNLOAD,
        [RB_CHAINED] = LAUNCH + JUST_WRITTEN + TIMER,
    };
    assert_times(true, RB_SYNCHRONOUS, expected_us);
    assert_times(true, 0, expected_us);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_mode_times_the_call_and_none_of_the_work_around_it),
        cmocka_unit_test(a_strategy_that_waits_pays_for_its_launches_whether_or_not_it_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
