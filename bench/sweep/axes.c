#include "sweep/axes.h"

#include "check/names.h"
#include "sweep/lists.h"
#include "sweep/parameters.h"
#include "sweep/plugins.h"
#include "sweep/shape_options.h"

/* With an operator plug-in and no --ops, the operations are its reduction and its scan. */
static void parse_operations(rb_axes *axes, const char *fallback) {
#define OPERATION(_, constant, number, name, ...) {#name, constant, false, NULL},
    static const rb_operation builtins[] = {RB_OP_TABLE(OPERATION, ){"cumsum", RB_SUM, true, NULL}};
    const size_t builtin = RB_COUNT(builtins);
    const size_t count = builtin + 2 * axes->registry.operators.count;
    rb_operation *known = rb_keep(rb_allocate(count, sizeof *known));
    const char **names = (const char **)rb_keep(rb_allocate(count, sizeof *names));
    for (size_t i = 0; i < count; i++) {
        if (i < builtin) {
            known[i] = builtins[i];
        } else {
            const rb_user_op *user = axes->registry.operators.items[(i - builtin) / 2];
            const bool is_scan = (i - builtin) % 2;
            known[i] = (rb_operation){
                rb_keep(rb_format("%s%s", user->hooks->name, is_scan ? "-scan" : "")), RB_USER_OP,
                is_scan, user};
        }
        names[i] = known[i].name;
        if (i >= builtin && !axes->given.ops && !axes->given.cases) {
            RB_APPEND(&axes->operations, known[i]);
            fallback = NULL;
        }
    }
    const rb_numbers asked =
        rb_parse_names("ops", axes->given.ops ? axes->given.ops : fallback, names, count);
    for (size_t i = 0; i < asked.count; i++) {
        RB_APPEND(&axes->operations, known[asked.items[i]]);
    }
    rb_keep(axes->operations.items);
}

static _Noreturn void refuse_other_backend(const rb_target *target, const char *name) {
    if (target->why_no_gpu) {
        rb_fail(RB_EXIT_MACHINE, "'%s' needs a GPU, and %s", name, target->why_no_gpu);
    }
    rb_fail(RB_EXIT_USAGE, "'%s' needs --backend %s", name,
            rb_backend_names[target->backend == RB_CUDA ? RB_CPU : RB_CUDA]);
}

static void choose_strategies(rb_axes *axes, const char *fallback) {
    rb_registry *registry = &axes->registry;
    const rb_backend backend = axes->target.backend;
    const char *given = axes->given.strategies;
    bool has_plugin = false;
    for (size_t i = 0; i < registry->count; i++) {
        rb_entry *entry = &registry->items[i];
        if (!entry->source && entry->strategy.backend != backend) {
            refuse_other_backend(&axes->target, entry->strategy.name);
        }
        entry->chosen = !entry->source;
        has_plugin |= !entry->source;
    }
    if (!fallback && !has_plugin) {
        fallback = "*";
    }
    const rb_strings patterns = rb_split_list("strategies", given ? given : fallback);
    for (size_t i = 0; i < patterns.count; i++) {
        const char *pattern = strcmp(patterns.items[i], "all") == 0 ? "*" : patterns.items[i];
        if (rb_choose_strategies(registry, backend, pattern) || !given) {
            continue;
        }
        if (rb_choose_strategies(registry, backend == RB_CUDA ? RB_CPU : RB_CUDA, pattern)) {
            refuse_other_backend(&axes->target, pattern);
        }
        rb_fail(RB_EXIT_USAGE, "unknown strategy '%s' (see reducebench list)", pattern);
    }
    for (size_t i = 0; i < registry->count; i++) {
        registry->items[i].named =
            given && (registry->items[i].named || !registry->items[i].source);
    }
}

static const char *either(const char *given, const char *fallback) {
    return given ? given : fallback;
}

bool rb_shapes_are_given(const rb_axis_texts *given) {
    return given->sizes || given->shapes || given->cases || given->input;
}

rb_axes rb_resolve_axes(const rb_axis_texts *given, const rb_axis_defaults *defaults) {
    rb_axes axes = {.given = *given, .registry = rb_builtin_registry()};
    axes.types =
        rb_parse_names("types", either(given->types, given->cases ? "all" : defaults->types),
                       rb_type_names, RB_TYPE_COUNT);
    axes.offsets =
        rb_parse_counts("offsets", either(given->offsets, defaults->offsets), 0, 1 << 20);
    axes.blocks = rb_parse_counts("blocks", either(given->blocks, defaults->blocks), 1, 1024);
    axes.grids = rb_parse_counts("grids", either(given->grids, "auto"), 1, INT32_MAX);
    axes.items = rb_parse_counts("items", either(given->items, "auto"), 1, 1 << 16);
    rb_list_shapes(&axes, defaults->sizes);
    axes.target = rb_choose_target(given->backend, given->device);
    for (size_t i = 0; i < given->plugins.count; i++) {
        rb_load_plugin(&axes.registry, given->plugins.items[i], &axes.target, given->timeout_s);
    }
    parse_operations(&axes, given->cases ? "all" : defaults->ops);
    if (given->cases) {
        rb_list_cases(&axes);
    }
    rb_note_unscanned_shapes(&axes);
    choose_strategies(&axes, defaults->strategies);
    rb_make_variants(&axes.registry, &given->parameters);
    rb_keep(axes.registry.items);
    rb_keep((void *)axes.registry.operators.items);
    return axes;
}
