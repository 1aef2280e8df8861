#include "check/names.h"
#include "cli/commands.h"
#include "cli/options.h"
#include "sweep/plugins.h"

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
    static const char *const shapes[] = {"whole",    "rows",        "ragged", "scan",
                                         "row-scan", "ragged-scan", "axes",   "axis-scan"};
    static const char *const flags[] = {"deterministic",   "exact",    "keeps-order", "synchronous",
                                        "--blocks",        "--grids",  "--items",     "yardstick",
                                        "only-when-named", "finishes", "takes-pairs"};
    printf("  %-28s %s\n  %28s", heading, strategy->summary, "");
    print_set(shapes, RB_COUNT(shapes), strategy->shapes, NULL);
    printf(";");
    print_set(rb_type_names, RB_TYPE_COUNT, strategy->types, "all types");
    printf(";");
    if (!(strategy->shapes & RB_ALL_REDUCTIONS)) {
        printf(" cumsum");
    } else {
        const bool takes_all = (strategy->ops & RB_EVERY_OP) == RB_EVERY_OP;
        print_set(rb_op_names, RB_OP_END, takes_all ? ~0U : strategy->ops & RB_EVERY_OP,
                  "all operators");
    }
    printf("%s%s", strategy->ops & RB_BIT(RB_USER_OP) ? " and yours" : "",
           strategy->flags ? ";" : "");
    print_set(flags, RB_COUNT(flags), strategy->flags, NULL);
    printf("%s%s\n", *strategy->parameters ? "; --param " : "", strategy->parameters);
}

static bool shares_name(const rb_strategy *a, const rb_strategy *b) {
    return a->backend == b->backend && strcmp(a->name, b->name) == 0;
}

/* The files that share a name, each for other shapes, go under it, where the first of them is. */
static void print_strategy(const rb_registry *registry, size_t first) {
    const rb_strategy *strategy = &registry->items[first].strategy;
    for (size_t i = 0; i < registry->count; i++) {
        if (!shares_name(&registry->items[i].strategy, strategy)) {
            continue;
        }
        if (i < first) {
            return;
        }
        print_entry(&registry->items[i].strategy, i == first ? strategy->name : "");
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

rb_exit rb_list_command(int argc, char **argv) {
    const char *only = NULL;
    rb_strings plugins = {0};
    const rb_option options[] = {
        {"backend", "NAME", "only cuda or cpu; fails if it has no device", .text = &only},
        {"plugin", "FILE", "load this too; may be repeated", .many = &plugins},
        {0}};
    const rb_strings operands = rb_parse_options(argc, argv, usage, options);
    rb_keep((void *)operands.items);
    rb_keep((void *)plugins.items);
    if (operands.count) {
        rb_fail(RB_EXIT_USAGE, "unexpected argument '%s'", operands.items[0]);
    }
    const rb_target target = rb_choose_target(only, 0);
    rb_registry registry = rb_builtin_registry();
    for (size_t i = 0; i < plugins.count; i++) {
        rb_load_plugin(&registry, plugins.items[i], &target, 30);
    }
    for (rb_backend backend = RB_CUDA; backend <= RB_CPU; backend++) {
        if (only && backend != target.backend) {
            continue;
        }
        printf("Strategies for %s:\n", rb_backend_names[backend]);
        for (size_t i = 0; i < registry.count; i++) {
            if (registry.items[i].strategy.backend == backend) {
                print_strategy(&registry, i);
            }
        }
        printf("Devices:\n");
        print_devices(backend);
        printf("\n");
    }
    for (size_t i = 0; i < registry.operators.count; i++) {
        const rb_user_op *user = registry.operators.items[i];
        printf("Operator %s: %s to %s; associative, %scommutative\n", user->hooks->name,
               user->hooks->element_fields, user->hooks->result_fields,
               user->commutative ? "" : "not ");
    }
    rb_registry_free(&registry);
    return RB_EXIT_OK;
}
