#include "verify/verify.h"

#include "sweep/instances.h"
#include "sweep/isolation.h"
#include "sweep/problems.h"
#include "verify/course.h"
#include "verify/diagnose.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct supervisor {
    rb_course course;
    struct {
        rb_failure *items;
        size_t count;
    } failures;
    void (*tick)(void *context, double done);
    void *context;
} supervisor;

/* A size on the command line means a whole array, unless rows are asked for too. */
static void plan_groups(rb_course *course) {
    const rb_axes *axes = course->verification->axes;
    const rb_axis_texts *given = &axes->given;
    for (size_t i = 0; i < axes->tasks.count; i++) {
        const rb_task *task = &axes->tasks.items[i];
        const rb_numbers types = rb_task_types(axes, task);
        const bool whole = task->is_scan || !given->segments;
        const bool rows = !task->is_scan && (given->segments || !(given->sizes || given->input));
        for (size_t type = 0; type < types.count; type++) {
            if (whole) {
                RB_APPEND(&course->groups, (rb_group){task, (rb_type)types.items[type], false});
            }
            if (rows) {
                RB_APPEND(&course->groups, (rb_group){task, (rb_type)types.items[type], true});
            }
        }
    }
}

static void plan_course(rb_course *course) {
    for (int with_rows = 0; with_rows < 2; with_rows++) {
        course->batteries[with_rows] = rb_make_battery(course->verification, with_rows);
        rb_keep(course->batteries[with_rows].items);
    }
    plan_groups(course);
    rb_keep(course->groups.items);
}

static void need_instances(const rb_course *course, const rb_group *group) {
    const rb_axes *axes = course->verification->axes;
    const rb_battery *battery = &course->batteries[group->with_rows];
    uint32_t shapes_seen = 0;
    for (const rb_probe *probe = battery->items; probe < battery->items + battery->count; probe++) {
        const rb_problem problem =
            rb_make_problem(axes, group->task, group->type, probe->n,
                            probe->segment.shape == RB_WHOLE ? NULL : &probe->segment);
        if (shapes_seen & RB_BIT(problem.shape)) {
            continue;
        }
        shapes_seen |= RB_BIT(problem.shape);
        for (size_t entry = 0; entry < axes->registry.count; entry++) {
            if (rb_is_examined(course, entry)) {
                rb_need_instance(&axes->registry.items[entry], &problem);
            }
        }
    }
}

void rb_compile_for_battery(const rb_verification *verification) {
    rb_course course = {.verification = verification};
    plan_course(&course);
    for (size_t i = 0; i < course.groups.count; i++) {
        need_instances(&course, &course.groups.items[i]);
    }
    rb_compile_instances(&verification->axes->registry, &verification->axes->target);
}

static void work(void *context) {
    rb_course *course = &((supervisor *)context)->course;
    rb_load_for_worker(&course->verification->axes->registry, course->worker);
    rb_walk_course(course);
}

static void receive(void *context, const void *message) {
    supervisor *self = context;
    const rb_verify_news *news = message;
    self->course.tallies[news->entry] = news->tally;
    if (news->has_failure) {
        RB_APPEND(&self->failures, news->failure);
    } else if (news->entry == 0) {
        self->course.group++; /* the worker sends every tally as it ends a group */
    }
}

static double share_done(const rb_course *course) {
    const rb_registry *registry = &course->verification->axes->registry;
    double all = 0;
    double done = 0;
    for (size_t entry = 0; entry < registry->count; entry++) {
        const size_t worker = registry->items[entry].worker;
        if (rb_is_examined(course, entry)) {
            all++;
            done += worker == course->worker ? (double)course->group / (double)course->groups.count
                                             : worker < course->worker;
        }
    }
    return done / all;
}

static void report_progress(void *context) {
    const supervisor *self = context;
    if (self->tick) {
        self->tick(self->context, share_done(&self->course));
    }
}

/* The battery ascends in size, so a crash needs no shrinking. */
static void blame(supervisor *self, size_t entry, const rb_worker_end *end, const rb_error *cause) {
    rb_failure failure = {.attempt.entry = entry,
                          .status = end->ending == RB_TIMED_OUT ? RB_TIMEOUT : RB_CRASHED};
    snprintf(failure.what, sizeof failure.what, "%.255s", cause->message);
    if (end->has_place) {
        memcpy(&failure.attempt, end->place, sizeof failure.attempt);
        failure.cause = end->in_strategy
                            ? rb_likely_cause_of_crash(self->course.verification->axes,
                                                       &failure.attempt.probe, failure.what)
                            : "this call or an earlier one wrote outside its buffers, or left "
                              "work running";
    }
    RB_APPEND(&self->failures, failure);
    self->course.tallies[failure.attempt.entry].failures++;
    self->course.tallies[failure.attempt.entry].stopped = true;
    self->course.group = failure.attempt.group;
    self->course.step = failure.attempt.step;
}

/* After a crash or a hang, a new process goes on with the worker's other entries. */
static void take_turn(supervisor *self) {
    rb_course *course = &self->course;
    const rb_axes *axes = course->verification->axes;
    const rb_supervision supervision = {.work = work,
                                        .receive = receive,
                                        .tick = report_progress,
                                        .context = self,
                                        .timeout_s = axes->given.timeout_s};
    course->group = course->step = 0;
    for (size_t entry = 0; entry < axes->registry.count; entry++) {
        while (rb_is_under_way(course, entry)) {
            const rb_worker_end end = rb_supervise(&supervision);
            rb_error cause;
            if (end.ending == RB_FINISHED) {
                return;
            }
            if (!rb_blames_strategy(&end, course->worker, &cause)) {
                rb_fail(end.status, "%s", end.cause.message);
            }
            blame(self, entry, &end, &cause);
        }
    }
}

/* Adds up the files that share the entry's name. False if an earlier entry speaks for them. */
static bool total_for_name(const rb_course *course, size_t entry, rb_tally *total) {
    const rb_registry *registry = &course->verification->axes->registry;
    for (size_t i = 0; i < registry->count; i++) {
        if (rb_is_examined(course, i) &&
            strcmp(registry->items[i].strategy.name, registry->items[entry].strategy.name) == 0) {
            if (i < entry) {
                return false;
            }
            total->passed += course->tallies[i].passed;
            total->declined += course->tallies[i].declined;
            total->too_slow += course->tallies[i].too_slow;
            total->no_room += course->tallies[i].no_room;
            total->failures += course->tallies[i].failures;
        }
    }
    return total->passed || total->declined || total->no_room || total->failures;
}

static void print_count(FILE *stream, int64_t count, const char *what) {
    if (count) {
        fprintf(stream, ", %" PRId64 " %s", count, what);
    }
}

static rb_verify_totals report(const supervisor *self) {
    const rb_verification *verification = self->course.verification;
    const rb_registry *registry = &verification->axes->registry;
    FILE *stream = verification->report;
    for (size_t i = 0; i < self->failures.count; i++) {
        rb_print_failure(stream, verification->axes, &self->failures.items[i]);
    }
    fputs(self->failures.count ? "\n" : "", stream);
    rb_verify_totals totals = {0};
    for (size_t entry = 0; entry < registry->count; entry++) {
        rb_tally total = {0};
        if (!rb_is_examined(&self->course, entry) ||
            !total_for_name(&self->course, entry, &total)) {
            continue;
        }
        if (total.failures || total.passed) {
            registry->items[entry].battery = total.failures ? "failed" : "passed";
        }
        totals.failed += total.failures > 0;
        totals.passed += !total.failures && total.passed;
        const char *word = total.passed ? "passed" : "untried";
        fprintf(stream, "%-8s %-28s %" PRId64 " cases right", total.failures ? "FAILED" : word,
                registry->items[entry].strategy.name, total.passed);
        print_count(stream, total.declined, "declined");
        print_count(stream, total.too_slow, "too slow to try");
        print_count(stream, total.no_room, "too large for memory");
        fputc('\n', stream);
    }
    return totals;
}

rb_verify_totals rb_verify(const rb_verification *verification,
                           void (*tick)(void *context, double done), void *context) {
    const size_t entries = verification->axes->registry.count;
    supervisor self = {.course = {.verification = verification}, .tick = tick, .context = context};
    rb_course *course = &self.course;
    bool has_work = false;
    for (size_t entry = 0; entry < entries; entry++) {
        has_work |= rb_is_examined(course, entry);
    }
    if (!has_work) {
        return (rb_verify_totals){0};
    }
    course->tallies = rb_keep(rb_allocate(entries, sizeof(rb_tally)));
    plan_course(course);
    for (; course->worker <= verification->axes->registry.last_worker; course->worker++) {
        take_turn(&self);
    }
    if (tick) {
        tick(context, -1);
    }
    const rb_verify_totals totals = report(&self);
    free(self.failures.items);
    return totals;
}
