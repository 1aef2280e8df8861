#include "cases/resolve.h"
#include "cli/commands.h"
#include "cli/ranking.h"
#include "cli/request_options.h"
#include "explain/ncu.h"
#include "explain/print.h"
#include "explain/tracing.h"
#include "model/names.h"
#include "options/lists.h"
#include "run/ceiling.h"
#include "run/plan.h"
#include "run/rounds.h"
#include "run/titles.h"
#include "support/progress.h"
#include "support/text.h"

#include <stdlib.h>

static const char usage[] =
    "Usage: reducebench explain [OPTIONS]\n\n"
    "Shows where the time of one case goes, for each strategy named and each plug-in, and gives "
    "up\n"
    "to three likely causes. By default that is onepass, on an f32 sum of 2^24 elements.";

static const char launch_floor[] = "launch-floor";

/* A profiler makes many slow passes over each kernel. */
enum { PROFILER_SLOWDOWN = 20 };

static void tick(void *context, double done, const char *activity, bool changed) {
    (void)changed;
    rb_progress_show(context, done, activity);
}

static void choose_yardsticks(rb_request *request) {
    const rb_entry *ceiling = rb_ceiling_entry(request, request->operations.items);
    for (size_t i = 0; i < request->registry.count; i++) {
        rb_entry *entry = &request->registry.items[i];
        entry->chosen |= entry == ceiling || (entry->strategy.backend == request->target.backend &&
                                              strcmp(entry->strategy.name, launch_floor) == 0);
    }
}

static void require_one_input(const rb_sweep *sweep) {
    if (sweep->inputs.count > 1) {
        rb_fail(RB_EXIT_USAGE, "explain takes one case, but these options make %zu: %s; %s%s",
                sweep->inputs.count, (char *)rb_keep(rb_input_title(&sweep->inputs.items[0])),
                (char *)rb_keep(rb_input_title(&sweep->inputs.items[1])),
                sweep->inputs.count > 2 ? "; ..." : "");
    }
}

static double empty_call_us(const rb_sweep *sweep) {
    for (size_t i = 0; i < sweep->cases.count; i++) {
        if (strcmp(sweep->cases.items[i].entry->strategy.name, launch_floor) == 0) {
            return rb_case_time_us(&sweep->cases.items[i], RB_COLD);
        }
    }
    return NAN;
}

static bool was_asked_for(const rb_sweep_case *one) {
    return !one->is_hidden && (one->entry->named || one->entry->library ||
                               !(one->entry->strategy.flags & RB_YARDSTICK));
}

/* Those that have a time. It says why any other was skipped. */
static rb_subjects list_subjects(const rb_sweep *sweep, const char *input_title) {
    const rb_sweep_input *input = sweep->inputs.items;
    rb_ceiling ceilings[RB_MODE_COUNT];
    rb_find_ceilings(sweep, input, ceilings);
    const int64_t elements = input->problem.shape.n;
    rb_subjects subjects = {0};
    for (size_t number = 0; number < sweep->cases.count; number++) {
        const rb_sweep_case *one = &sweep->cases.items[number];
        if (!was_asked_for(one)) {
            continue;
        }
        const char *title = rb_keep(rb_launch_title(&one->entry->strategy, one->launch));
        const rb_subject subject = {.title = title,
                                    .range = rb_keep(rb_range_title(title, input_title)),
                                    .number = number,
                                    .elements = (double)elements,
                                    .input_bytes = (double)rb_bytes_read(&input->problem),
                                    .bytes_needed = (double)rb_traffic_bytes(&input->problem),
                                    .time_us = rb_case_time_us(one, RB_COLD),
                                    .empty_call_us = empty_call_us(sweep),
                                    .ceiling_us = ceilings[RB_COLD].time_us};
        if (!isnan(subject.time_us)) {
            RB_APPEND(&subjects, subject);
        }
        if (one->outcome.status == RB_SKIPPED || one->outcome.status == RB_INACCURATE) {
            rb_notice("%s is %s: %s", title, rb_status_names[one->outcome.status],
                      one->outcome.note);
        }
    }
    if (*ceilings[RB_COLD].disturbance) {
        rb_notice("the memory floor was %s", ceilings[RB_COLD].disturbance);
    }
    return subjects;
}

typedef struct invocation {
    int argc;
    char **argv;
    const char *ncu;
    bool no_counters, as_csv;
} invocation;

static void investigate(const invocation *asked, const rb_sweep *sweep,
                        const rb_subjects *subjects) {
    if (!sweep->request->target.device->trace) {
        for (size_t i = 0; i < subjects->count; i++) {
            rb_error_set(&subjects->items[i].untraced, "only a GPU has them");
            subjects->items[i].uncounted = subjects->items[i].untraced;
        }
        return;
    }
    rb_trace_subjects(sweep, subjects);
    if (!asked->no_counters) {
        rb_count_subjects(asked->ncu, asked->argc, asked->argv, subjects);
    }
}

/* Returns how many strategies it could explain. */
static size_t explain(const invocation *asked, const rb_sweep *sweep) {
    const char *title = rb_keep(rb_input_title(sweep->inputs.items));
    const rb_subjects subjects = list_subjects(sweep, title);
    if (subjects.count) {
        investigate(asked, sweep, &subjects);
        if (asked->as_csv) {
            rb_write_explanation_csv(stdout, &subjects);
            rb_print_gaps(stderr, &subjects);
        } else {
            rb_write_plain(stdout, title);
            printf(", on %s\n", sweep->request->target.info.name);
            rb_print_gaps(stdout, &subjects);
            rb_print_explanation(stdout, &subjects);
        }
    }
    for (size_t i = 0; i < subjects.count; i++) {
        free(subjects.items[i].launches.items);
    }
    free(subjects.items);
    return subjects.count;
}

static rb_exit measure_and_explain(const invocation *asked, rb_sweep *sweep) {
    rb_progress progress = rb_progress_start();
    const rb_worker_end end = rb_run_rounds(sweep, sweep->rounds, &(rb_observer){tick, &progress});
    rb_progress_clear(&progress);
    if (end.ending != RB_FINISHED) {
        rb_fail(end.status, "%s", end.cause.message);
    }
    const bool is_done = sweep->profile || explain(asked, sweep) > 0;
    const size_t findings = rb_print_findings(asked->as_csv ? stderr : stdout, sweep);
    rb_sweep_free(sweep);
    if (!is_done && !findings) {
        rb_fail(RB_EXIT_USAGE, "nothing to explain: no chosen strategy took this case");
    }
    return findings ? RB_EXIT_FINDING : RB_EXIT_OK;
}

rb_exit rb_explain_command(int argc, char **argv) {
    rb_request_options given = {0};
    invocation asked = {.argc = argc, .argv = argv, .ncu = "ncu"};
    rb_sweep sweep = {.budget_s = 0.1};
    const char *format = "text";
    const rb_option options[] = {
        RB_REQUEST_OPTIONS(given),
        {"data", "NAME", "uniform, signed, normal, ones, ramp, wide, cancel", .text = &given.data},
        {"format", "NAME", "text (default) or csv", .text = &format},
        {"ncu", "PROGRAM", "Nsight Compute, for the counters (default ncu)", .text = &asked.ncu},
        {"no-counters", NULL, "leave out the counters, which take longest",
         .flag = &asked.no_counters},
        {"profile", NULL, "only call each strategy once, for Nsight", .flag = &sweep.profile},
        {0}};
    rb_parse_request_options(argc, argv, usage, options, &given);
    asked.as_csv = strcmp(format, "csv") == 0;
    if (!asked.as_csv && strcmp(format, "text") != 0) {
        rb_fail(RB_EXIT_USAGE, "--format: '%s' is not one of text, csv", format);
    }
    sweep.data =
        rb_parse_names("data", given.data ? given.data : "uniform", rb_data_names, RB_DATA_COUNT);
    /* The trace and ncu see single calls on a cold cache too, so all the figures agree. */
    sweep.modes = rb_parse_names("modes", "cold", rb_mode_names, RB_MODE_COUNT);
    sweep.rounds = sweep.profile ? 1 : 3;
    sweep.shard = sweep.shards = 1;
    given.texts.timeout_s *= sweep.profile ? PROFILER_SLOWDOWN : 1;

    const rb_request_defaults defaults = {"onepass,cpu-simd", "f32", "sum", "2^24", "0", "auto"};
    rb_request request = rb_resolve_request(&given.texts, &defaults);
    if (!sweep.profile) {
        choose_yardsticks(&request);
    }
    sweep.request = &request;
    rb_plan_sweep(&sweep);
    require_one_input(&sweep);
    rb_announce_target(&request.target);
    rb_compile_for_sweep(&sweep);
    return measure_and_explain(&asked, &sweep);
}
