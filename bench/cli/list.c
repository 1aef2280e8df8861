#include "cli/commands.h"
#include "cli/request_options.h"
#include "model/names.h"
#include "registry/baselines.h"
#include "registry/plugins.h"
#include "registry/python.h"
#include "table/columns.h"

#include <stdio.h>
#include <stdlib.h>

static const char usage[] = "Usage: reducebench list [OPTIONS]\n\n"
                            "Shows the strategies, what each supports, and the devices.";

static void print_set(const char *const *names, size_t count, uint32_t set, const char *whole) {
    const uint32_t every = RB_BIT(count) - 1;
    if (whole && (set & every) == every) {
        printf(" %s", whole);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        if (set & RB_BIT(i)) {
            printf(" %s", names[i]);
        }
    }
}

static void print_entry(const rb_strategy *strategy, const char *heading) {
    static const char *const shapes[] = {"whole",       "rows", "ragged",    "scan", "row-scan",
                                         "ragged-scan", "axes", "axis-scan", "keyed"};
    static const char *const flags[] = {"deterministic", "exact",       "keeps-order",
                                        "synchronous",   "--blocks",    "--grids",
                                        "--items",       "yardstick",   "only-when-named",
                                        "finishes",      "takes-pairs", "interpreted"};
    printf("  %-28s %s\n  %28s", heading, strategy->summary, "");
    print_set(shapes, RB_COUNT(shapes), strategy->shapes, NULL);
    printf(";");
    print_set(rb_type_names, RB_TYPE_COUNT, strategy->types, "all types");
    printf(";");
    if (!(strategy->shapes & ~RB_ALL_SCANS)) {
        fputs(strategy->ops & RB_BIT(RB_SUM) ? " cumsum" : "", stdout);
    } else {
        const bool takes_all = (strategy->ops & RB_EVERY_OP) == RB_EVERY_OP;
        print_set(rb_op_names, RB_OP_END, takes_all ? ~0U : strategy->ops & RB_EVERY_OP,
                  "all operators");
    }
    printf("%s%s", *strategy->operations ? " " : "", strategy->operations);
    printf("%s%s", strategy->ops & RB_BIT(RB_USER_OP) ? " and yours" : "",
           strategy->flags ? ";" : "");
    print_set(flags, RB_COUNT(flags), strategy->flags, NULL);
    printf("%s%s\n", *strategy->parameters ? "; --param " : "", strategy->parameters);
}

static bool shares_name(const rb_strategy *a, const rb_strategy *b) {
    return a->backend == b->backend && strcmp(a->name, b->name) == 0;
}

/* The files that share a name, each for other cases, go under it, where the first of them is. */
static void print_strategy(const rb_registry *registry, size_t first) {
    const rb_strategy *strategy = &registry->items[first].strategy;
    for (size_t i = 0; i < registry->count; i++) {
        if (!shares_name(&registry->items[i].strategy, strategy)) {
            continue;
        }
        if (i < first) {
            return;
        }
        const rb_entry *entry = &registry->items[i];
        if (i == first || !entry->has_siblings) {
            print_entry(&entry->strategy, i == first ? strategy->name : "");
        }
        if (entry->library && *entry->library->macros) {
            const char *failure = rb_entry_failure(entry);
            printf("  %28s %s%s%s\n", "", entry->library->macros, failure ? " " : "",
                   failure ? failure : "");
        }
    }
}

static void print_devices(rb_backend backend) {
    rb_target target = {.info.count = 1};
    rb_error error;
    for (int index = 0; index < target.info.count; index++) {
        if (!rb_find_target(backend, index, &target, &error)) {
            printf("  %s: none (%s)\n", rb_backend_names[backend], error.message);
            return;
        }
        const rb_device_info *info = &target.info;
        printf("  %s %d: %s, %d %s, %.0f MiB of cache, %.0f GiB of memory (%s, %s)\n",
               rb_backend_names[backend], index, info->name, info->processors,
               backend == RB_CUDA ? "multiprocessors" : "threads",
               (double)info->cache_bytes / 0x1p20, (double)info->memory_bytes / 0x1p30,
               info->driver, info->toolkit);
    }
}

static void print_baselines(void) {
    const rb_baselines baselines = rb_find_baselines(NULL);
    printf("Baselines in Python, which run only when named:\n");
    for (size_t i = 0; i < baselines.count; i++) {
        printf("  %-28s %s\n", baselines.items[i].name, baselines.items[i].summary);
    }
    printf("\n");
}

/* Only their names, as what they support is not known until they are compiled. */
static void print_versions(const rb_registry *registry) {
    rb_strings names = {0};
    const rb_cccl *last = NULL;
    for (const rb_entry *entry = registry->items; entry < registry->items + registry->count;
         entry++) {
        if (entry->cccl && entry->cccl != last) {
            last = entry->cccl;
            printf("With CCCL %s, from %s:\n", last->version, last->given);
        }
        if (entry->cccl && !rb_is_listed(names, entry->strategy.name)) {
            RB_APPEND(&names, entry->strategy.name);
            printf("  %s\n", entry->strategy.name);
        }
    }
    free((void *)names.items);
}

static void print_columns(void) {
    static const char *const kinds[] = {
        [RB_CELL_TEXT] = "text",    [RB_CELL_DECIMAL] = "decimal", [RB_CELL_INTEGER] = "integer",
        [RB_CELL_REAL] = "real",    [RB_CELL_TIMES] = "times",     [RB_CELL_STATUS] = "status",
        [RB_CELL_ANSWER] = "answer"};
    for (const rb_column *column = rb_columns; column < rb_columns + rb_column_count; column++) {
        printf("%-16s %-8s %s\n", column->name, kinds[column->kind], column->meaning);
    }
}

rb_exit rb_list_command(int argc, char **argv) {
    bool columns = false;
    const char *only = NULL;
    const char *python = NULL;
    rb_strings plugins = {0};
    rb_strings cccl = {0};
    rb_build_texts build = {0};
    const rb_option options[] = {
        {"backend", "NAME", "only cuda or cpu; fails if it has no device", .text = &only},
        {"plugin", "FILE", "load this too; may be repeated", .many = &plugins},
        RB_BUILD_OPTIONS(build),
        {"cccl", "DIR", "another CCCL's strategies too; may be repeated", .many = &cccl},
        {"python", "PROGRAM", "the interpreter for a .py plug-in", .text = &python},
        {"columns", NULL, "show the columns of results instead", .flag = &columns},
        {0}};
    const rb_strings operands = rb_parse_options(argc, argv, usage, options);
    rb_keep((void *)operands.items);
    rb_keep((void *)plugins.items);
    rb_keep((void *)cccl.items);
    const rb_build_options *build_options = rb_read_build_options(&build);
    if (operands.count) {
        rb_fail(RB_EXIT_USAGE, "unexpected argument '%s'", operands.items[0]);
    }
    if (columns) {
        print_columns();
        return RB_EXIT_OK;
    }
    rb_move_into_python(python, &plugins, NULL, argc, argv);
    const rb_target target = rb_choose_target(only, 0);
    rb_registry registry = rb_builtin_registry();
    rb_register_cccl(&registry, &cccl);
    rb_load_plugins(&registry, &plugins, build_options, &target, 30);
    for (rb_backend backend = RB_CUDA; backend <= RB_CPU; backend++) {
        if (only && backend != target.backend) {
            continue;
        }
        printf("Strategies for %s:\n", rb_backend_names[backend]);
        for (size_t i = 0; i < registry.count; i++) {
            if (registry.items[i].strategy.backend == backend && !registry.items[i].cccl) {
                print_strategy(&registry, i);
            }
        }
        printf("Devices:\n");
        print_devices(backend);
        printf("\n");
    }
    print_baselines();
    print_versions(&registry);
    for (size_t i = 0; i < registry.operators.count; i++) {
        const rb_user_op *user = registry.operators.items[i];
        printf("Operator %s: %s to %s; associative, %scommutative%s%s\n", user->hooks->name,
               user->hooks->element_fields, user->hooks->result_fields,
               user->commutative ? "" : "not ", user->meaning == RB_USER_OP ? "" : "; means ",
               user->meaning == RB_USER_OP ? "" : rb_op_names[user->meaning]);
    }
    rb_registry_free(&registry);
    return RB_EXIT_OK;
}
