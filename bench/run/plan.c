#include "run/plan.h"

#include "cases/problems.h"
#include "check/edits.h"
#include "model/names.h"
#include "registry/instances.h"
#include "run/ceiling.h"
#include "run/titles.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_CASES = 500000 };

static void add_cases(rb_sweep *sweep, const rb_entry *entry, bool supported) {
    rb_sweep_case one = {.entry = entry, .input = sweep->inputs.count, .lead = sweep->cases.count};
    one.outcome.status = entry->strategy.flags & RB_YARDSTICK ? RB_LIMIT : RB_OK;
    one.outcome.bytes = RB_ABSENT;
    if (!supported) {
        one.outcome.status = RB_SKIPPED;
        strcpy(one.outcome.note, "does not support this type, operator or shape");
    } else if (rb_entry_failure(entry)) {
        one.outcome.status = RB_SKIPPED;
        snprintf(one.outcome.note, sizeof one.outcome.note, "%s", rb_entry_failure(entry));
    }
    for (size_t i = 0; i < rb_launch_count(sweep->request, entry->strategy.flags); i++) {
        if (sweep->cases.count >= MOST_CASES) {
            rb_fail(RB_EXIT_USAGE, "these options make more than %d cases; narrow them",
                    MOST_CASES);
        }
        one.launch = rb_launch_at(sweep->request, entry->strategy.flags, i);
        RB_APPEND(&sweep->cases, one);
    }
}

/* True for the first file of a name, when no file of that name supports the problem. */
static bool reports_unsupported(const rb_registry *registry, size_t which,
                                const rb_problem *problem) {
    for (size_t i = 0; i < registry->count; i++) {
        const rb_entry *other = &registry->items[i];
        if (other->chosen && (i < which || rb_entry_supports(other, problem)) &&
            rb_same_variant(other, &registry->items[which])) {
            return false;
        }
    }
    return true;
}

static void add_hidden_case(rb_sweep *sweep, const rb_entry *entry) {
    add_cases(sweep, entry, true);
    sweep->cases.items[sweep->cases.count - 1].is_hidden = true;
}

/* A plug-in is held to the ceiling, whichever strategies were chosen. */
static void add_ceilings(rb_sweep *sweep, const rb_sweep_input *input) {
    const rb_request *request = sweep->request;
    const rb_entry *ceiling = rb_ceiling_entry(request, input->operation);
    if (sweep->profile || !rb_entry_supports(ceiling, &input->problem) ||
        !(ceiling->chosen || request->given.plugins.count)) {
        return;
    }
    if (!ceiling->chosen) {
        add_hidden_case(sweep, ceiling);
    }
    const rb_entry *way;
    for (size_t i = 0; (way = rb_other_way(request, ceiling, i)); i++) {
        add_hidden_case(sweep, way);
    }
}

static void add_input(rb_sweep *sweep, rb_sweep_input input) {
    const rb_registry *registry = &sweep->request->registry;
    bool worth_a_yardstick = false;
    input.first_case = sweep->cases.count;
    for (size_t i = 0; i < registry->count; i++) {
        const rb_entry *entry = &registry->items[i];
        const bool supported = rb_entry_supports(entry, &input.problem);
        if (entry->chosen &&
            (supported || (entry->named && reports_unsupported(registry, i, &input.problem)))) {
            add_cases(sweep, entry, supported);
            worth_a_yardstick |=
                sweep->request->given.strategies || !(entry->strategy.flags & RB_YARDSTICK);
        }
    }
    if (worth_a_yardstick) {
        add_ceilings(sweep, &input);
        input.end_case = sweep->cases.count;
        RB_APPEND(&sweep->inputs, input);
    } else {
        sweep->cases.count = input.first_case;
    }
}

static void require_edits(const rb_sweep_input *input) {
    if (!rb_can_edit(&input->problem)) {
        rb_fail(RB_EXIT_USAGE,
                "can't time %s: %s axis has the stride 0, and timed calls can't be checked on rows "
                "that repeat an element. Choose other axes, or use `verify`",
                (char *)rb_keep(rb_input_title(input)),
                input->operation->formula ? "an" : "a reduced");
    }
}

/* Shapes may differ only in attributes that are another operation's. */
static bool repeats_earlier(const rb_request *request, const rb_listed_shape *shape,
                            const rb_operation *operation) {
    const bool is_keyed = shape->keys.range;
    const rb_attributes own = rb_attributes_of(operation, is_keyed, shape->attributes, NULL);
    for (const rb_listed_shape *earlier = request->shapes.items;
         request->given.attributes.count && earlier < shape; earlier++) {
        if (memcmp(&earlier->tensor, &shape->tensor, sizeof shape->tensor) == 0 &&
            rb_is_same_key_source(earlier->keys, shape->keys) &&
            strcmp(own.text,
                   rb_attributes_of(operation, is_keyed, earlier->attributes, NULL).text) == 0) {
            return true;
        }
    }
    return false;
}

static void add_inputs(rb_sweep *sweep, const rb_operation *operation, rb_type type,
                       const rb_segment *segment) {
    const rb_request *request = sweep->request;
    const bool one_size = segment && segment->listed && !rb_shapes_are_given(&request->given);
    const size_t sizes = one_size ? 1 : request->shapes.count;
    for (size_t i = 0; i < sweep->data.count * request->offsets.count * sizes; i++) {
        const rb_data data = (rb_data)sweep->data.items[i / sizes / request->offsets.count];
        const rb_listed_shape *shape = &request->shapes.items[i % sizes];
        if (!rb_shape_is_for(request, shape, segment, operation, type) ||
            repeats_earlier(request, shape, operation)) {
            continue;
        }
        const rb_segment *rows = segment ? segment : shape->segment;
        rb_sweep_input input = {.problem = rb_make_problem(request, operation, type, shape, rows),
                                .operation = operation,
                                .segment = rows,
                                .keys = shape->keys,
                                .data = request->file ? request->file_name : rb_data_names[data]};
        rb_choose_data(&input.problem, data);
        input.problem.offset = request->offsets.items[i / sizes % request->offsets.count];
        require_edits(&input);
        add_input(sweep, input);
    }
}

/* A run that left out the very file it was given would look like a pass. */
static void require_cases(const rb_sweep *sweep, const rb_entry *plugin) {
    for (size_t i = 0; i < sweep->cases.count; i++) {
        const rb_library *library = sweep->cases.items[i].entry->library;
        if (library && library->origin == plugin->library->origin) {
            return;
        }
    }
    rb_fail(
        RB_EXIT_USAGE,
        "'%s' supports none of this run's cases: choose its --types, --ops, --segments or --keys, "
        "or other --shapes",
        plugin->strategy.name);
}

void rb_plan_sweep(rb_sweep *sweep) {
    const rb_request *request = sweep->request;
    for (const rb_operation *operation = request->operations.items;
         operation < request->operations.items + request->operations.count; operation++) {
        const rb_numbers types = rb_operation_types(request, operation);
        const size_t segments = request->segments.count;
        for (size_t type = 0; type < types.count; type++) {
            for (size_t i = 0; i < segments || i == 0; i++) {
                add_inputs(sweep, operation, (rb_type)types.items[type],
                           segments ? &request->segments.items[i] : NULL);
            }
        }
    }
    if (sweep->inputs.count == 0) {
        rb_fail(RB_EXIT_USAGE, "no chosen strategy supports these types, operators and shapes");
    }
    for (size_t i = 0; i < request->registry.count; i++) {
        if (rb_entry_is_plug_in(&request->registry.items[i])) {
            require_cases(sweep, &request->registry.items[i]);
        }
    }
}

void rb_compile_for_sweep(const rb_sweep *sweep) {
    const rb_registry *registry = &sweep->request->registry;
    for (size_t i = 0; i < sweep->inputs.count; i++) {
        for (size_t entry = 0; entry < registry->count; entry++) {
            if (registry->items[entry].chosen) {
                rb_need_instance(&registry->items[entry], &sweep->inputs.items[i].problem);
            }
        }
    }
    rb_compile_instances(registry, &sweep->request->target);
}
