#include "sweep/axes.h"

#include "check/names.h"
#include "check/npy.h"
#include "check/rows.h"
#include "support/paths.h"
#include "sweep/lists.h"
#include "sweep/plugins.h"

#include <inttypes.h>

static const rb_array *load_array(const char *path, rb_npy_use use) {
    rb_array *array = rb_keep(rb_allocate(1, sizeof *array));
    rb_error error;
    if (!rb_npy_load(path, use, array, &error)) {
        rb_fail(RB_EXIT_USAGE, "%s: %s", path, error.message);
    }
    rb_keep(array->data);
    return array;
}

static void add_segment(rb_axes *axes, rb_segment segment) {
    for (size_t i = 0; i < axes->segments.count; i++) {
        const rb_segment *known = &axes->segments.items[i];
        if (strcmp(known->argument, segment.argument) == 0) {
            return;
        }
        if (strcmp(known->name, segment.name) == 0) {
            rb_fail(RB_EXIT_USAGE, "--segments: results would show both %s and %s as %s",
                    known->argument, segment.argument, segment.name);
        }
    }
    RB_APPEND(&axes->segments, segment);
}

static void add_listed_rows(rb_axes *axes, const char *path) {
    rb_rows *rows = rb_keep(rb_allocate(1, sizeof *rows));
    rb_error error;
    if (!rb_rows_from_offsets(load_array(path, RB_AS_OFFSETS), rows, &error)) {
        rb_fail(RB_EXIT_USAGE, "%s: %s", path, error.message);
    }
    rb_keep(rows->offsets);
    add_segment(axes, (rb_segment){rb_file_name(path), path, RB_RAGGED, 0, rows});
}

static void parse_segments(rb_axes *axes) {
    static const char ragged[] = "ragged-";
    const rb_strings words = rb_split_list("segments", axes->given.segments);
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        const char *extension = strrchr(word, '.');
        if (extension && strcasecmp(extension, ".npy") == 0) {
            add_listed_rows(axes, word);
            continue;
        }
        word = strcmp(word, "ragged") == 0 ? "ragged-256" : word;
        const bool is_ragged = strncmp(word, ragged, strlen(ragged)) == 0;
        const rb_numbers lengths = rb_parse_counts(
            "segments", word + (is_ragged ? strlen(ragged) : 0), 0, (int64_t)1 << 40);
        for (size_t k = 0; k < lengths.count; k++) {
            if (lengths.items[k] == 0) {
                rb_fail(RB_EXIT_USAGE, "--segments: a row length must be 1 or more");
            }
            const char *name =
                rb_keep(rb_format("%s%" PRId64, is_ragged ? ragged : "", lengths.items[k]));
            add_segment(axes, (rb_segment){name, name, is_ragged ? RB_RAGGED : RB_ROWS,
                                           lengths.items[k], NULL});
        }
    }
    rb_keep(axes->segments.items);
}

/* With an operator plug-in and no --ops, the tasks are its reduction and its scan. */
static void parse_tasks(rb_axes *axes, const char *fallback) {
#define OP_TASK(_, constant, number, name, ...) {#name, constant, false, NULL},
    static const rb_task builtins[] = {RB_OP_TABLE(OP_TASK, ){"cumsum", RB_SUM, true, NULL}};
    const size_t builtin = RB_COUNT(builtins);
    const size_t count = builtin + 2 * axes->registry.operators.count;
    rb_task *known = rb_keep(rb_allocate(count, sizeof *known));
    const char **names = (const char **)rb_keep(rb_allocate(count, sizeof *names));
    for (size_t i = 0; i < count; i++) {
        if (i < builtin) {
            known[i] = builtins[i];
        } else {
            const rb_user_op *user = axes->registry.operators.items[(i - builtin) / 2];
            const bool is_scan = (i - builtin) % 2;
            known[i] =
                (rb_task){rb_keep(rb_format("%s%s", user->hooks->name, is_scan ? "-scan" : "")),
                          RB_USER_OP, is_scan, user};
        }
        names[i] = known[i].name;
        if (i >= builtin && !axes->given.ops) {
            RB_APPEND(&axes->tasks, known[i]);
            fallback = NULL;
        }
    }
    const rb_numbers asked =
        rb_parse_names("ops", axes->given.ops ? axes->given.ops : fallback, names, count);
    for (size_t i = 0; i < asked.count; i++) {
        RB_APPEND(&axes->tasks, known[asked.items[i]]);
    }
    rb_keep(axes->tasks.items);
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

static void instantiate_operators(rb_axes *axes, bool tries_rows) {
    uint32_t row_shapes = 0;
    for (size_t i = 0; i < axes->segments.count; i++) {
        row_shapes |= RB_BIT(axes->segments.items[i].shape);
    }
    const uint32_t unasked = RB_BIT(RB_WHOLE) | (tries_rows ? RB_ALL_ROWS : 0);
    const uint32_t reduced = row_shapes ? row_shapes : unasked;
    for (size_t i = 0; i < axes->registry.operators.count; i++) {
        const rb_user_op *user = axes->registry.operators.items[i];
        uint32_t shapes = 0;
        for (size_t k = 0; k < axes->tasks.count; k++) {
            const rb_task *task = &axes->tasks.items[k];
            if (task->user == user) {
                shapes |= task->is_scan ? RB_BIT(RB_SCAN) : reduced;
            }
        }
        rb_instantiate_operator(&axes->registry, user, shapes, &axes->target,
                                axes->given.timeout_s);
    }
}

static const char *either(const char *given, const char *fallback) {
    return given ? given : fallback;
}

/* A file decides the type and the size, and a file of row offsets must end where it does. */
static void load_input(rb_axes *axes) {
    const rb_axis_texts *given = &axes->given;
    if (given->sizes) {
        rb_fail(RB_EXIT_USAGE, "--input gives the size, so --sizes can't go with it");
    }
    axes->file = load_array(given->input, RB_AS_DATA);
    const char *type = rb_type_names[axes->file->type];
    if (given->types && strcmp(given->types, type) != 0) {
        rb_fail(RB_EXIT_USAGE, "%s holds %s, not %s", given->input, type, given->types);
    }
    axes->types = rb_parse_names("types", type, rb_type_names, RB_TYPE_COUNT);
    axes->sizes = (rb_numbers){rb_keep(rb_allocate(1, sizeof(int64_t))), 1};
    axes->sizes.items[0] = axes->file->count;
}

rb_axes rb_resolve_axes(const rb_axis_texts *given, const rb_axis_defaults *defaults) {
    rb_axes axes = {.given = *given, .registry = rb_builtin_registry()};
    const int64_t largest = RB_LARGEST_SIZE;
    axes.types = rb_parse_names("types", either(given->types, defaults->types), rb_type_names,
                                RB_TYPE_COUNT);
    axes.sizes = rb_parse_counts("sizes", either(given->sizes, defaults->sizes), 0, largest);
    axes.offsets =
        rb_parse_counts("offsets", either(given->offsets, defaults->offsets), 0, 1 << 20);
    axes.blocks = rb_parse_counts("blocks", either(given->blocks, defaults->blocks), 1, 1024);
    axes.grids = rb_parse_counts("grids", either(given->grids, "auto"), 1, INT32_MAX);
    axes.items = rb_parse_counts("items", either(given->items, "auto"), 1, 1 << 16);
    parse_segments(&axes);
    if (given->input) {
        load_input(&axes);
    }
    axes.target = rb_choose_target(given->backend, given->device);
    for (size_t i = 0; i < given->plugins.count; i++) {
        rb_load_plugin(&axes.registry, given->plugins.items[i], &axes.target, given->timeout_s);
    }
    parse_tasks(&axes, defaults->ops);
    choose_strategies(&axes, defaults->strategies);
    instantiate_operators(&axes, defaults->tries_rows);
    rb_keep(axes.registry.items);
    rb_keep((void *)axes.registry.operators.items);
    return axes;
}
