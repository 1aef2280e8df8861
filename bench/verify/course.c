#include "verify/course.h"

#include "sweep/problems.h"
#include "sweep/supervisor.h"
#include "verify/patterns.h"

#include <stdlib.h>

/* A strategy with more pairs of type and operator than this shares the battery out among them. */
enum { FEW_PAIRS = 8, THINNING = 3 };
static const double slowest_call_s = 0.25;
static const double slowest_giant_call_s = 5;

typedef struct walker {
    rb_course *course;
    const rb_axes *axes;
    rb_examiner examiner;
    double *seconds_per_element; /* for each entry, in this group */
} walker;

bool rb_is_examined(const rb_course *course, size_t entry) {
    const rb_entry *known = &course->verification->axes->registry.items[entry];
    return known->chosen && !(known->strategy.flags & RB_YARDSTICK) &&
           !(course->verification->plugins_only && known->source);
}

bool rb_is_under_way(const rb_course *course, size_t entry) {
    return rb_is_examined(course, entry) && !course->tallies[entry].stopped &&
           course->verification->axes->registry.items[entry].worker == course->worker;
}

static bool is_lowest(uint32_t set, unsigned member) {
    return (set & (RB_BIT(member) - 1)) == 0;
}

/* Index arithmetic is the same for every type and operator, and giants are costly. So they are for
 * the narrowest type (and f32 on a GPU), with the first operator and argmax. */
static bool takes_giants(const walker *self, const rb_strategy *strategy, const rb_group *group) {
    const rb_axes *axes = self->axes;
    const bool usual_type =
        group->type == RB_F32 && axes->target.backend == RB_CUDA && !group->task->is_scan;
    return (axes->given.types || usual_type || is_lowest(strategy->types, group->type)) &&
           (axes->given.ops || group->task->op == RB_ARGMAX ||
            is_lowest(strategy->ops, group->task->op));
}

static bool takes_probe(const walker *self, const rb_strategy *strategy,
                        const rb_attempt *attempt) {
    const rb_group *group = &self->course->groups.items[attempt->group];
    if (attempt->probe.is_giant) {
        return takes_giants(self, strategy, group);
    }
    const int pairs = __builtin_popcount(strategy->types) * __builtin_popcount(strategy->ops);
    const bool is_main =
        group->type == RB_F32 && (group->task->op == RB_SUM || group->task->op == RB_ARGMAX);
    return attempt->probe.is_essential || pairs <= FEW_PAIRS || is_main || group->task->user ||
           (self->axes->given.types && self->axes->given.ops) ||
           (attempt->step + attempt->group) % THINNING == 0;
}

static void send_tally(const walker *self, size_t entry, const rb_failure *failure) {
    rb_verify_news news = {.entry = entry, .tally = self->course->tallies[entry]};
    if (failure) {
        news.has_failure = true;
        news.failure = *failure;
    }
    rb_worker_send(&news, sizeof news);
}

static void examine_launch(walker *self, rb_attempt attempt) {
    rb_tally *tally = &self->course->tallies[attempt.entry];
    if (tally->stopped || tally->failed_group == attempt.group + 1) {
        return;
    }
    rb_result result = rb_examine(&self->examiner, &attempt);
    tally->passed += result.kind == RB_PASSED;
    tally->declined += result.kind == RB_DECLINED;
    tally->no_room += result.kind == RB_NO_ROOM;
    if (result.kind == RB_PASSED && attempt.probe.n >= 1 << 16 && !attempt.probe.launch.block) {
        double *rate = &self->seconds_per_element[attempt.entry];
        *rate = fmin(*rate ? *rate : INFINITY, result.call_s / (double)attempt.probe.n);
    }
    if (result.kind == RB_FAILED) {
        rb_shrink(&self->examiner, &attempt, &result);
        const rb_failure failure = rb_explain_failure(&self->examiner.stage, &attempt, &result);
        tally->failed_group = attempt.group + 1;
        tally->stopped = ++tally->failures >= RB_MOST_FAILURES;
        send_tally(self, attempt.entry, &failure);
    }
}

static void examine_entry(walker *self, rb_attempt attempt) {
    const rb_axis_texts *given = &self->axes->given;
    const uint32_t flags = self->axes->registry.items[attempt.entry].strategy.flags;
    const double expected_s = self->seconds_per_element[attempt.entry] * (double)attempt.probe.n;
    if (!given->sizes &&
        expected_s > (attempt.probe.is_giant ? slowest_giant_call_s : slowest_call_s)) {
        self->course->tallies[attempt.entry].too_slow++;
        return;
    }
    rb_launch *launch = &attempt.probe.launch;
    launch->block = flags & RB_TAKES_BLOCK ? launch->block : 0;
    launch->grid = flags & RB_TAKES_GRID ? launch->grid : 0;
    launch->items = flags & RB_TAKES_ITEMS ? launch->items : 0;
    if ((launch->block || launch->grid || launch->items) &&
        !(given->blocks || given->grids || given->items)) {
        rb_attempt own = attempt;
        own.probe.launch = (rb_launch){0};
        examine_launch(self, own);
    }
    examine_launch(self, attempt);
}

static void walk_probe(walker *self, rb_attempt attempt) {
    const rb_registry *registry = &self->axes->registry;
    const rb_segment *segment = &attempt.probe.segment;
    /* As a whole array, which needs no rows to be generated and has at least as many passes. */
    rb_problem problem = rb_make_problem(self->axes, attempt.task, attempt.type, attempt.probe.n,
                                         segment->listed ? segment : NULL);
    attempt.probe.n = problem.n;
    const bool fits =
        problem.n <= self->axes->target.info.memory_bytes / rb_element_bytes(&problem);
    const int64_t passes = fits ? rb_pattern_passes(attempt.probe.pattern, &problem) : 1;
    problem.shape = segment->shape == RB_WHOLE ? problem.shape : segment->shape;
    for (attempt.pass = 0; attempt.pass < passes; attempt.pass++) {
        for (attempt.entry = 0; attempt.entry < registry->count; attempt.entry++) {
            const rb_entry *entry = &registry->items[attempt.entry];
            if (!rb_is_under_way(self->course, attempt.entry) ||
                !rb_entry_supports(entry, &problem) ||
                !takes_probe(self, &entry->strategy, &attempt)) {
                continue;
            }
            if (fits) {
                examine_entry(self, attempt);
            } else {
                self->course->tallies[attempt.entry].no_room++;
            }
        }
    }
}

void rb_walk_course(rb_course *course) {
    const rb_axes *axes = course->verification->axes;
    const size_t entries = axes->registry.count;
    walker self = {.course = course,
                   .axes = axes,
                   .examiner = {.axes = axes, .stage = rb_open_stage(&axes->target)},
                   .seconds_per_element = rb_allocate(entries, sizeof(double))};
    self.examiner.stage.bare = course->verification->bare;
    for (; course->group < course->groups.count; course->group++, course->step = 0) {
        const rb_group *group = &course->groups.items[course->group];
        const rb_battery *battery = &course->batteries[group->with_rows];
        memset(self.seconds_per_element, 0, entries * sizeof(double));
        for (; course->step < battery->count; course->step++) {
            walk_probe(&self, (rb_attempt){.group = course->group,
                                           .step = course->step,
                                           .task = group->task,
                                           .type = group->type,
                                           .probe = battery->items[course->step]});
        }
        for (size_t entry = 0; entry < entries; entry++) {
            send_tally(&self, entry, NULL);
        }
    }
    rb_worker_leave();
    rb_watch_free(&self.examiner.watch);
    rb_stage_free(&self.examiner.stage);
    free(self.examiner.rows.offsets);
    free(self.seconds_per_element);
}
