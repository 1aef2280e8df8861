#include "verify/verify.h"

#include "cases/problems.h"
#include "registry/instances.h"
#include "registry/isolation.h"
#include "run/titles.h"
#include "support/text.h"
#include "verify/confirm.h"
#include "verify/diagnose.h"
#include "verify/verifier.h"

#include <stdlib.h>

typedef struct supervisor {
    rb_verifier verifier;
    struct {
        rb_failure *items;
        size_t count;
    } failures;
    const char **skip_reasons; /* for each entry, why it is skipped, or NULL */
    void (*tick)(void *context, double done);
    void *context;
} supervisor;

static void plan(rb_verifier *verifier) {
    const rb_request *request = verifier->verification->request;
    for (size_t i = 0; i < request->operations.count; i++) {
        const rb_operation *operation = &request->operations.items[i];
        const rb_numbers types = rb_operation_types(request, operation);
        rb_battery *battery = &verifier->batteries[operation->formula != NULL];
        if (!battery->items) {
            *battery = rb_make_battery(verifier->verification, operation->formula);
            rb_keep(battery->items);
        }
        for (size_t type = 0; type < types.count; type++) {
            RB_APPEND(&verifier->groups, (rb_verify_group){operation, (rb_type)types.items[type]});
        }
    }
    rb_keep(verifier->groups.items);
}

static void need_instances(const rb_verifier *verifier, const rb_verify_group *group) {
    const rb_request *request = verifier->verification->request;
    const rb_battery *battery = rb_battery_for(verifier, group);
    uint32_t shapes_seen = 0;
    for (const rb_verify_input *input = battery->items; input < battery->items + battery->count;
         input++) {
        const rb_segment *segment = input->segment.name ? &input->segment : NULL;
        if (!rb_shape_is_for(request, &input->shape, segment, group->operation, group->type)) {
            continue;
        }
        const rb_problem problem =
            rb_make_problem(request, group->operation, group->type, &input->shape, segment);
        if (shapes_seen & RB_BIT(problem.shape.form)) {
            continue;
        }
        shapes_seen |= RB_BIT(problem.shape.form);
        for (size_t entry = 0; entry < request->registry.count; entry++) {
            if (rb_is_examined(verifier, entry) && rb_takes_group(verifier, entry, group)) {
                rb_need_instance(&request->registry.items[entry], &problem);
            }
        }
    }
}

void rb_compile_for_battery(const rb_verification *verification) {
    rb_verifier verifier = {.verification = verification};
    plan(&verifier);
    for (size_t i = 0; i < verifier.groups.count; i++) {
        need_instances(&verifier, &verifier.groups.items[i]);
    }
    rb_compile_instances(&verification->request->registry, &verification->request->target);
}

static void work(void *context) {
    rb_verifier *verifier = &((supervisor *)context)->verifier;
    rb_load_for_worker(&verifier->verification->request->registry, verifier->worker);
    rb_work_battery(verifier);
}

static void receive(void *context, const void *message) {
    supervisor *self = context;
    const rb_verify_news *news = message;
    if (news->is_failure) {
        RB_APPEND(&self->failures, news->failure);
        return;
    }
    rb_tally *tally = &self->verifier.tallies[news->entry];
    /* The worker sends every tally as it ends a group, and otherwise only for a failure. */
    self->verifier.group += news->entry == 0 && news->tally.failures == tally->failures &&
                            news->tally.has_refused == tally->has_refused;
    *tally = news->tally;
}

static double share_done(const rb_verifier *verifier) {
    const rb_registry *registry = &verifier->verification->request->registry;
    double all = 0;
    double done = 0;
    for (size_t entry = 0; entry < registry->count; entry++) {
        if (!rb_is_examined(verifier, entry)) {
            continue;
        }
        const size_t worker = registry->items[entry].worker;
        for (size_t group = 0; group < verifier->groups.count; group++) {
            if (rb_takes_group(verifier, entry, &verifier->groups.items[group])) {
                all++;
                done += worker == verifier->worker ? group < verifier->group
                                                   : worker < verifier->worker;
            }
        }
    }
    return all > 0 ? done / all : 1;
}

static void report_progress(void *context) {
    const supervisor *self = context;
    if (self->tick) {
        self->tick(self->context, share_done(&self->verifier));
    }
}

/* The battery ascends in size, so a crash needs no shrinking. */
static void blame(supervisor *self, size_t entry, const rb_worker_end *end, const rb_error *cause) {
    rb_failure failure = {.failing.entry = entry,
                          .status = end->ending == RB_TIMED_OUT ? RB_TIMEOUT : RB_CRASHED};
    snprintf(failure.what, sizeof failure.what, "%.255s", cause->message);
    if (end->has_place) {
        memcpy(&failure.failing, end->place, sizeof failure.failing);
        failure.cause = end->in_strategy
                            ? rb_likely_cause_of_crash(self->verifier.verification->request,
                                                       &failure.failing.input, failure.what)
                            : "this call or an earlier one wrote outside its buffers, or left "
                              "work running";
    }
    RB_APPEND(&self->failures, failure);
    self->verifier.tallies[failure.failing.entry].failures++;
    self->verifier.tallies[failure.failing.entry].stopped = true;
    self->verifier.group = failure.failing.group;
    self->verifier.step = failure.failing.step;
}

/* After a crash or a hang, a new process goes on with the worker's other entries. False if the user
 * interrupted it. */
static bool take_turn(supervisor *self) {
    rb_verifier *verifier = &self->verifier;
    const rb_request *request = verifier->verification->request;
    const rb_supervision supervision = {.work = work,
                                        .receive = receive,
                                        .tick = report_progress,
                                        .context = self,
                                        .timeout_s = request->given.timeout_s};
    const size_t earlier_failures = self->failures.count;
    verifier->group = verifier->step = 0;
    rb_worker_end end = {.ending = RB_DIED};
    for (size_t entry = 0; entry < request->registry.count; entry++) {
        while (end.ending != RB_FINISHED && rb_is_under_way(verifier, entry)) {
            end = rb_supervise(&supervision);
            rb_error cause;
            if (rb_blames_strategy(&end, verifier->worker, &cause)) {
                blame(self, entry, &end, &cause);
            } else if (end.ending == RB_INTERRUPTED) {
                return false;
            } else if (end.ending != RB_FINISHED) {
                rb_fail(end.status, "%s", end.cause.message);
            }
        }
    }
    for (size_t i = earlier_failures; i < self->failures.count; i++) {
        if (!rb_confirm_failure(verifier->verification, &self->failures.items[i])) {
            return false;
        }
    }
    return true;
}

/* Adds up the files that share the entry's name. False if an earlier entry speaks for them. */
static bool total_for_name(const rb_verifier *verifier, size_t entry, rb_tally *total) {
    const rb_registry *registry = &verifier->verification->request->registry;
    for (size_t i = 0; i < registry->count; i++) {
        if (registry->items[i].strategy.backend == registry->items[entry].strategy.backend &&
            rb_same_variant(&registry->items[i], &registry->items[entry])) {
            if (i < entry) {
                return false;
            }
            rb_add_tally(total, &verifier->tallies[i]);
        }
    }
    return total->passed || total->declined || total->no_room || total->failures;
}

static bool has_sibling_that_launches(const rb_verifier *verifier, size_t entry) {
    const rb_registry *registry = &verifier->verification->request->registry;
    for (size_t i = 0; i < registry->count; i++) {
        if ((verifier->tallies[i].has_launched || registry->items[i].battery) &&
            strcmp(registry->items[i].strategy.name, registry->items[entry].strategy.name) == 0) {
            return true;
        }
    }
    return false;
}

/* A refusal is the settings' fault if they never launch and others do. Otherwise it is a bug. */
static void skip_refusing_variants(supervisor *self) {
    size_t kept = 0;
    for (size_t i = 0; i < self->failures.count; i++) {
        const rb_failure *failure = &self->failures.items[i];
        const size_t entry = failure->failing.entry;
        rb_tally *tally = &self->verifier.tallies[entry];
        if (failure->is_refusal && !tally->has_launched && !tally->failures &&
            has_sibling_that_launches(&self->verifier, entry)) {
            self->skip_reasons[entry] = rb_keep(rb_format("%s", failure->what));
        } else {
            tally->failures += failure->is_refusal;
            self->failures.items[kept++] = *failure;
        }
    }
    self->failures.count = kept;
}

static void report_failures(const supervisor *self) {
    const rb_verification *verification = self->verifier.verification;
    for (size_t i = 0; i < self->failures.count; i++) {
        rb_print_failure(verification, &self->failures.items[i]);
    }
    fputs(self->failures.count ? "\n" : "", verification->report);
}

static const char *tally_text(const rb_verification *verification, const rb_entry *entry,
                              const rb_tally *tally) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = rb_open_in_memory(&text, &size);
    char *title = rb_launch_title(&entry->strategy, (rb_launch){0});
    rb_print_tally(stream, title, tally,
                   verification->quick && !rb_shapes_are_given(&verification->request->given));
    free(title);
    fclose(stream);
    return rb_keep(text);
}

static rb_verify_totals report_strategies(const supervisor *self) {
    const rb_verification *verification = self->verifier.verification;
    const rb_registry *registry = &verification->request->registry;
    rb_verify_totals totals = {0};
    for (size_t entry = 0; entry < registry->count; entry++) {
        rb_entry *known = &registry->items[entry];
        const char *skip_reason =
            self->skip_reasons[entry] ? self->skip_reasons[entry] : rb_entry_failure(known);
        rb_tally total = {0};
        if (skip_reason) {
            char *title = rb_launch_title(&known->strategy, (rb_launch){0});
            fprintf(verification->report, "%-8s %-28s %s\n", "skipped", title, skip_reason);
            free(title);
        } else if (total_for_name(&self->verifier, entry, &total)) {
            const char *text = tally_text(verification, known, &total);
            const bool passed = !total.failures && total.passed;
            fputs(text, verification->report);
            known->battery = total.failures ? "failed" : (passed ? "passed" : NULL);
            known->pass_report = passed ? text : NULL;
            totals.failed += total.failures > 0;
            totals.passed += passed;
            totals.partial += passed && rb_has_untried_class(&total);
        }
    }
    return totals;
}

rb_verify_totals rb_verify(const rb_verification *verification,
                           void (*tick)(void *context, double done), void *context) {
    const size_t entries = verification->request->registry.count;
    supervisor self = {
        .verifier = {.verification = verification}, .tick = tick, .context = context};
    rb_verifier *verifier = &self.verifier;
    bool has_work = false;
    for (size_t entry = 0; entry < entries; entry++) {
        has_work |= rb_is_examined(verifier, entry);
    }
    if (!has_work) {
        return (rb_verify_totals){0};
    }
    self.skip_reasons = (const char **)rb_keep(rb_allocate(entries, sizeof *self.skip_reasons));
    verifier->tallies = rb_keep(rb_allocate(entries, sizeof(rb_tally)));
    plan(verifier);
    const size_t last_worker = verification->request->registry.last_worker;
    while (verifier->worker <= last_worker && take_turn(&self)) {
        verifier->worker++;
    }
    if (tick) {
        tick(context, -1);
    }
    skip_refusing_variants(&self);
    report_failures(&self);
    if (verifier->worker <= last_worker) {
        fflush(verification->report);
        rb_notice("stopped early, after %.0f%% of the battery, with %zu failure%s so far",
                  100 * share_done(verifier), self.failures.count,
                  self.failures.count == 1 ? "" : "s");
    }
    rb_finish_interruption();
    const rb_verify_totals totals = report_strategies(&self);
    free(self.failures.items);
    return totals;
}
