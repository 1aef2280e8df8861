#include "verify/verifier.h"

#include "cases/problems.h"
#include "check/contexts.h"
#include "process/supervisor.h"
#include "verify/patterns.h"
#include "verify/shrink.h"

#include <stdlib.h>

/* A strategy with more pairs of type and operator than this shares the battery out among them. */
enum { FEW_PAIRS = 4 };
/* A built-in strategy that was not asked for gets one small input in this many. */
enum { UNNAMED_THINNING = 3, TYPES_TO_ONE_TAKEN = 7 };
static const double slowest_call_s = 0.25;
static const double slowest_call_past_int32_s = 5;

typedef struct progress {
    int64_t pairs;
    const rb_operation *first;                /* that it takes */
    bool returns_narrow;                      /* in this group */
    double seconds_per_element[RB_KEYED + 1]; /* in this group, for each form */
} progress;

typedef struct battery_state {
    rb_verifier *verifier;
    const rb_request *request;
    rb_examiner examiner;
    progress *entries;
} battery_state;

bool rb_is_examined(const rb_verifier *verifier, size_t entry) {
    const rb_entry *known = &verifier->verification->request->registry.items[entry];
    return known->chosen && !known->battery && !rb_entry_failure(known) &&
           !(known->strategy.flags & RB_YARDSTICK) &&
           !(verifier->verification->plugins_only && !rb_entry_is_plug_in(known));
}

bool rb_is_under_way(const rb_verifier *verifier, size_t entry) {
    return rb_is_examined(verifier, entry) && !verifier->tallies[entry].stopped &&
           verifier->verification->request->registry.items[entry].worker == verifier->worker;
}

/* Each instance of a built-in strategy costs a compilation, and the later operators share their
 * kernels with the first seven. So unless types or operators are named, each of those gets f32 and
 * a few other types, in turns that give every type to some operator. */
bool rb_takes_group(const rb_verifier *verifier, size_t entry, const rb_verify_group *group) {
    const rb_request *request = verifier->verification->request;
    const rb_op op = group->operation->op;
    const rb_strategy *strategy = &request->registry.items[entry].strategy;
    if (!rb_claims(strategy, group->operation) ||
        !(group->operation->user || (strategy->types & RB_BIT(group->type)))) {
        return false;
    }
    return !request->registry.items[entry].source || request->given.types || request->given.ops ||
           rb_shapes_are_given(&request->given) || group->operation->user ||
           (RB_BIT(op) & RB_ALL_OPS) || group->operation->formula || group->type == RB_F32 ||
           (group->type + op) % TYPES_TO_ONE_TAKEN == 0;
}

static bool is_lowest(uint32_t set, unsigned member) {
    return (set & (RB_BIT(member) - 1)) == 0;
}

/* Index arithmetic is the same for every type and operator, and inputs past 2^31 are costly. So
 * among many they are for the narrowest type (and f32 on a GPU), with the first operator and
 * argmax. Such a scan has as many answers to work out, so only a whole array gets one. So do
 * meanvar and count, for their counters. Each formula has kernels of its own. */
static bool takes_past_int32(const battery_state *self, const rb_verify_case *one, bool is_whole) {
    const rb_request *request = self->request;
    const rb_strategy *strategy = &request->registry.items[one->entry].strategy;
    const rb_op op = one->operation->op;
    if (one->operation->formula) {
        return request->given.types || is_lowest(strategy->types, one->type);
    }
    if (rb_gives_each_element(one->operation) &&
        (!is_whole || one->input.pattern != RB_PATTERN_SPARSE)) {
        return false;
    }
    const bool usual_type = one->type == RB_F32 && request->target.backend == RB_CUDA &&
                            !rb_gives_each_element(one->operation);
    return (request->given.types || usual_type || is_lowest(strategy->types, one->type)) &&
           (request->given.ops || op == RB_ARGMAX || op == self->entries[one->entry].first->op ||
            (is_whole && (op == RB_MEANVAR || op == RB_COUNT)));
}

static bool is_main(const rb_verify_case *one) {
    return one->type == RB_F32 && (one->operation->op == RB_SUM || one->operation->op == RB_ARGMAX);
}

/* The pairs share the inputs out, large ones more thinly, but each goes to at least about four.
 * Whoever takes a small share takes a part of a larger one, so that few inputs are staged. */
static bool takes_share(const battery_state *self, const rb_verify_case *one) {
    const rb_request *request = self->request;
    const double n = (double)rb_input_size(&one->input);
    const int64_t pairs = self->entries[one->entry].pairs;
    const bool is_named = !request->registry.items[one->entry].source || request->given.strategies;
    const double sharers = is_named ? (double)pairs : (double)self->verifier->groups.count;
    double period =
        is_main(one) || pairs <= FEW_PAIRS ? 1 : fmin(2 + n / (1 << 13), sharers / FEW_PAIRS);
    period *= is_named ? 1 : UNNAMED_THINNING + n / (1 << 16);
    const uint64_t random = rb_random_at(rb_random_at(request->given.seed, one->group), one->step);
    return one->input.is_essential || ldexp((double)random, -64) * period < 1;
}

/* A needle's place tries index arithmetic, so a built-in strategy's many pairs take the places in
 * turns. Each takes the first few, which are the ends and the middle of a row. */
static bool takes_pass(const battery_state *self, const rb_verify_case *one) {
    enum { FIRST_NEEDLES = 5, NEEDLES_TO_ONE_TAKEN = 31 };
    return !rb_pattern_has_needles(one->input.pattern) || one->pass < FIRST_NEEDLES ||
           is_main(one) || !self->request->registry.items[one->entry].source ||
           self->entries[one->entry].pairs < NEEDLES_TO_ONE_TAKEN ||
           (one->pass + (int64_t)one->group) % NEEDLES_TO_ONE_TAKEN == 0;
}

static bool takes_input(const battery_state *self, const rb_verify_case *one,
                        const rb_problem *problem) {
    const rb_verifier *verifier = self->verifier;
    const rb_entry *entry = &self->request->registry.items[one->entry];
    if (!rb_is_under_way(verifier, one->entry) ||
        verifier->tallies[one->entry].failed_group == one->group + 1 ||
        !rb_takes_group(verifier, one->entry, &verifier->groups.items[one->group]) ||
        !rb_entry_supports(entry, problem)) {
        return false;
    }
    if (rb_shapes_are_given(&self->request->given)) {
        return true;
    }
    const bool is_whole = problem->shape.form == RB_WHOLE || problem->shape.form == RB_SCAN ||
                          (problem->shape.bins && problem->shape.given.rank == 1);
    return !rb_ruled_out(&entry->strategy, &problem->shape) &&
           (rb_is_past_int32(&one->input) ? takes_past_int32(self, one, is_whole)
                                          : takes_share(self, one));
}

static void send_tally(const battery_state *self, size_t entry, const rb_failure *failure) {
    _Static_assert(sizeof(rb_verify_news) <= RB_MAX_MESSAGE, "it is sent whole");
    rb_verify_news news = {.entry = entry, .tally = self->verifier->tallies[entry]};
    rb_worker_send(&news, sizeof news);
    if (failure) {
        news = (rb_verify_news){.entry = entry, .is_failure = true, .failure = *failure};
        rb_worker_send(&news, sizeof news);
    }
}

static void examine_launch(battery_state *self, rb_verify_case one, const rb_problem *plain) {
    rb_tally *tally = &self->verifier->tallies[one.entry];
    if (tally->stopped || tally->failed_group == one.group + 1) {
        return;
    }
    const rb_result result = rb_examine(&self->examiner, &one);
    const rb_stage *stage = &self->examiner.stage;
    const bool was_tried = result.kind == RB_PASSED || result.kind == RB_FAILED;
    tally->passed += result.kind == RB_PASSED;
    tally->declined += result.kind == RB_DECLINED;
    tally->no_room += result.kind == RB_NO_ROOM;
    self->entries[one.entry].returns_narrow |= was_tried && stage->giving.own_precision.applies;
    tally->has_launched |= was_tried && plain->shape.n > 0;
    rb_tally_input(tally, &stage->problem, stage->holds, was_tried);
    if (result.kind == RB_DECLINED) {
        rb_tally_declined(tally, result.reason, 1);
    }
    if (result.kind == RB_PASSED && plain->shape.n >= 1 << 16 && !one.input.launch.block &&
        isfinite(result.call_s)) {
        double *rate = &self->entries[one.entry].seconds_per_element[plain->shape.form];
        *rate = fmin(*rate ? *rate : INFINITY, result.call_s / (double)plain->shape.n);
    }
    if (result.kind == RB_REFUSED && !tally->has_refused) {
        rb_failure failure = {
            .failing = one, .status = RB_CRASHED, .is_refusal = true, .fails_alone = true};
        snprintf(failure.what, sizeof failure.what, "does not launch: %s", result.reason);
        tally->has_refused = true;
        send_tally(self, one.entry, &failure);
    }
    if (result.kind == RB_FAILED) {
        rb_failure failure = rb_describe_failure(stage, &one, &result);
        failure.shrunk = one;
        rb_shrink(&self->examiner, &failure.shrunk);
        tally->failed_group = one.group + 1;
        tally->stopped = ++tally->failures >= RB_MOST_FAILURES;
        send_tally(self, one.entry, &failure);
    }
}

static void examine_entry(battery_state *self, rb_verify_case one, const rb_problem *plain) {
    const rb_request_texts *given = &self->request->given;
    const uint32_t flags = self->request->registry.items[one.entry].strategy.flags;
    rb_launch *launch = &one.input.launch;
    launch->block = flags & RB_TAKES_BLOCK ? launch->block : 0;
    launch->grid = flags & RB_TAKES_GRID ? launch->grid : 0;
    launch->items = flags & RB_TAKES_ITEMS ? launch->items : 0;
    if ((launch->block || launch->grid || launch->items) &&
        !(given->blocks || given->grids || given->items)) {
        rb_verify_case own = one;
        own.input.launch = (rb_launch){0};
        examine_launch(self, own, plain);
    }
    examine_launch(self, one, plain);
}

/* Counts an input that the entry takes, but that is too large or would take too long. */
static bool can_afford(const battery_state *self, const rb_verify_case *one,
                       const rb_problem *plain) {
    rb_tally *tally = &self->verifier->tallies[one->entry];
    const double expected_s =
        self->entries[one->entry].seconds_per_element[plain->shape.form] * (double)plain->shape.n;
    if (!rb_may_fit(plain, self->request->target.info.memory_bytes)) {
        tally->no_room++;
    } else if (!rb_shapes_are_given(&self->request->given) &&
               expected_s >
                   (rb_is_past_int32(&one->input) ? slowest_call_past_int32_s : slowest_call_s)) {
        tally->too_slow++;
    } else {
        return true;
    }
    rb_tally_input(tally, plain, 0, false);
    return false;
}

static void walk_input(battery_state *self, rb_verify_case one) {
    const bool quick = self->verifier->verification->quick;
    const rb_segment *segment = one.input.segment.name ? &one.input.segment : NULL;
    if (!rb_shape_is_for(self->request, &one.input.shape, segment, one.operation, one.type)) {
        return;
    }
    const rb_problem plain =
        rb_make_problem(self->request, one.operation, one.type, &one.input.shape, segment);
    one.input.shape.tensor = plain.shape.given;
    /* Uncut, it needs no rows to be generated. */
    const rb_problem uncut =
        rb_make_problem(self->request, one.operation, one.type, &one.input.shape, NULL);
    if (rb_pattern_passes(one.input.pattern, one.input.segment.is_ragged ? &uncut : &plain,
                          quick) == 0) {
        return;
    }
    rb_numbers takers = {0};
    for (one.entry = 0; one.entry < self->request->registry.count; one.entry++) {
        if (takes_input(self, &one, &plain) && can_afford(self, &one, &plain)) {
            RB_APPEND(&takers, (int64_t)one.entry);
        }
    }
    int64_t passes = takers.count ? rb_case_passes(&self->examiner, &one, quick) : 0;
    passes = one.input.is_brief ? rb_least(passes, 2) : passes;
    for (one.pass = 0; one.pass < passes; one.pass++) {
        for (size_t i = 0; i < takers.count; i++) {
            one.entry = (size_t)takers.items[i];
            if (takes_pass(self, &one) &&
                (self->entries[one.entry].returns_narrow ||
                 !rb_is_only_for_narrow_results(one.input.pattern, &plain, one.pass))) {
                examine_entry(self, one, &plain);
            }
        }
    }
    free(takers.items);
}

void rb_work_battery(rb_verifier *verifier) {
    const rb_request *request = verifier->verification->request;
    const size_t entries = request->registry.count;
    battery_state self = {verifier, request, .entries = rb_allocate(entries, sizeof(progress))};
    rb_examiner_open(&self.examiner, verifier->verification);
    for (size_t i = 0; i < entries * verifier->groups.count; i++) {
        const rb_verify_group *group = &verifier->groups.items[i / entries];
        progress *entry = &self.entries[i % entries];
        if (rb_takes_group(verifier, i % entries, group) && entry->pairs++ == 0) {
            entry->first = group->operation;
        }
    }
    for (; verifier->group < verifier->groups.count; verifier->group++, verifier->step = 0) {
        const rb_verify_group *group = &verifier->groups.items[verifier->group];
        bool is_taken = false;
        for (size_t entry = 0; entry < entries; entry++) {
            self.entries[entry] = (progress){self.entries[entry].pairs, self.entries[entry].first};
            is_taken |= rb_is_under_way(verifier, entry) && rb_takes_group(verifier, entry, group);
        }
        const rb_battery *battery = rb_battery_for(verifier, group);
        for (; is_taken && verifier->step < battery->count; verifier->step++) {
            walk_input(&self, (rb_verify_case){.group = verifier->group,
                                               .step = verifier->step,
                                               .operation = group->operation,
                                               .type = group->type,
                                               .input = battery->items[verifier->step]});
        }
        for (size_t entry = 0; entry < entries; entry++) {
            send_tally(&self, entry, NULL);
        }
    }
    rb_worker_resume();
    rb_close_contexts(self.examiner.stage.device);
    rb_worker_leave();
    rb_examiner_free(&self.examiner);
    free(self.entries);
}
