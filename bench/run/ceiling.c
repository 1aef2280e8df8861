#include "run/ceiling.h"

const rb_entry *rb_ceiling_entry(const rb_request *request, const rb_operation *operation) {
    const char *name = rb_gives_each_element(operation) ? "copy-ceiling" : "read-ceiling";
    for (size_t i = 0; i < request->registry.count; i++) {
        const rb_entry *entry = &request->registry.items[i];
        if (entry->source && entry->strategy.backend == request->target.backend &&
            strcmp(entry->strategy.name, name) == 0) {
            return entry;
        }
    }
    rb_fail(RB_EXIT_MACHINE, "this program was built without %s", name);
}

/* The yardsticks say what these mean. On a busy machine, threads only wait for cores. */
enum { MOST_OTHER_WAYS = 5 };
static const char *const other_ways[][MOST_OTHER_WAYS + 1] = {
    [RB_CPU] = {"FALLING=1", "STREAMS=2", "STREAMS=4", "ALONE=1", "ALONE=1 FALLING=1"},
    [RB_CUDA] = {"FALLING=1", "FALLING=1 STREAMING=1", "FALLING=1 LOADS=4", "LOADS=1", "WAVES=1"}};

static bool is_alone(const char *parameters) {
    return rb_parameter(parameters, "ALONE") > 0;
}

const rb_entry *rb_other_way(const rb_request *request, const rb_entry *ceiling, size_t number) {
    static rb_entry entries[2][MOST_OTHER_WAYS]; /* for reductions, and for scans */
    const char *parameters = other_ways[request->target.backend][number];
    if (!parameters || (is_alone(parameters) && request->target.info.processors == 1)) {
        return NULL;
    }
    rb_entry *way = &entries[(ceiling->strategy.shapes & RB_ALL_SCANS) != 0][number];
    *way = *ceiling;
    way->strategy.parameters = parameters;
    return way;
}

/* NaN for a case without a time. */
static double quickest_round_us(const rb_sweep_case *one, rb_mode mode) {
    return one && one->outcome.status == RB_LIMIT ? rb_quickest_round_us(&one->series[mode]) : NAN;
}

/* Whether a time far beyond the ceiling has an honest cause: it is a built-in strategy's, or
 * `idle_threads` more threads than the ceiling had could have reached it. */
static bool is_honestly_beaten(const rb_sweep *sweep, const rb_sweep_input *input, rb_mode mode,
                               double ceiling_us, int idle_threads) {
    for (size_t number = input->first_case; number < input->end_case; number++) {
        const rb_sweep_case *one = &sweep->cases.items[number];
        const double time_us = rb_case_time_us(one, mode);
        if (one->outcome.status != RB_LIMIT && rb_is_far_beyond(time_us, ceiling_us) &&
            (one->entry->source || !rb_is_far_beyond(time_us, ceiling_us / (1 + idle_threads)))) {
            return true;
        }
    }
    return false;
}

static rb_ceiling judge(const rb_sweep *sweep, const rb_sweep_input *input, rb_mode mode,
                        const rb_entry *entry) {
    rb_ceiling ceiling = {NAN, NAN, .disturbance = ""};
    double threaded_us = NAN, alone_us = NAN; /* their quickest rounds */
    double threaded_median_us = NAN, median_us = NAN;
    for (size_t number = input->first_case; number < input->end_case; number++) {
        const rb_sweep_case *one = &sweep->cases.items[number];
        if (one->entry->strategy.run != entry->strategy.run) {
            continue;
        }
        ceiling.yardstick = one->entry == entry ? one : ceiling.yardstick; /* it comes first */
        const double time_us = rb_case_time_us(one, mode);
        if (one == ceiling.yardstick || time_us < median_us) {
            ceiling.fastest = one;
            median_us = time_us;
        }
        if (is_alone(one->entry->strategy.parameters)) {
            alone_us = fmin(alone_us, quickest_round_us(one, mode));
        } else {
            threaded_us = fmin(threaded_us, quickest_round_us(one, mode));
            threaded_median_us = fmin(threaded_median_us, time_us);
        }
    }
    if (!ceiling.yardstick || isnan(median_us)) {
        return ceiling;
    }
    const double least_us = fmin(threaded_us, alone_us);
    const int idle_threads =
        rb_is_far_beyond(alone_us, threaded_us) ? sweep->request->target.info.processors - 1 : 0;
    if (is_honestly_beaten(sweep, input, mode, least_us, idle_threads)) {
        ceiling.disturbance = "disturbed: a strategy was far quicker, so there is no ceiling";
    } else if (rb_is_far_beyond(least_us, median_us)) {
        ceiling.disturbance = "disturbed: its rounds disagree widely, so there is no ceiling";
    } else {
        const int64_t bytes = ceiling.yardstick->outcome.bytes;
        ceiling.time_us = least_us;
        ceiling.gb_per_s = bytes > 0 ? (double)bytes / median_us / 1e3 : NAN;
        if (rb_is_far_beyond(least_us, threaded_median_us)) {
            ceiling.disturbance = "disturbed: its threads waited, so the ceiling is one thread's";
        }
    }
    return ceiling;
}

void rb_find_ceilings(const rb_sweep *sweep, const rb_sweep_input *input,
                      rb_ceiling ceilings[RB_MODE_COUNT]) {
    const rb_entry *entry = rb_ceiling_entry(sweep->request, input->operation);
    for (int mode = 0; mode < RB_MODE_COUNT; mode++) {
        ceilings[mode] = judge(sweep, input, (rb_mode)mode, entry);
    }
}
