#include "cases/resolve.h"

#include "cases/operand_options.h"
#include "cases/shape_options.h"
#include "model/names.h"
#include "ops/table.h"
#include "options/lists.h"
#include "registry/operators.h"
#include "registry/parameters.h"
#include "registry/plugins.h"
#include "registry/python.h"

#include <strings.h>

/* With an operator plug-in and no --ops, the operations are its reduction and its scan. Those
 * that plug-ins declare take the place of a suite's own too. */
static void parse_operations(rb_request *request, const char *fallback) {
    struct {
        rb_operation *items;
        size_t count;
    } known = {0};
    const bool is_for_all = strcmp(fallback, "all") == 0;
    for (const rb_operation *const *built_in = rb_operations; *built_in; built_in++) {
        if (!rb_has_operator(&request->registry, (*built_in)->name)) {
            RB_APPEND(&known, **built_in);
        }
        if ((*built_in)->declared && !request->given.ops && !is_for_all) {
            RB_APPEND(&request->operations, **built_in);
            fallback = NULL;
        }
    }
    for (size_t i = 0; i < 2 * request->registry.operators.count; i++) {
        RB_APPEND(&known, rb_operation_of_user(request->registry.operators.items[i / 2], i % 2));
        if (!request->given.ops && !request->given.cases) {
            RB_APPEND(&request->operations, known.items[known.count - 1]);
            fallback = NULL;
        }
    }
    const size_t count = known.count;
    const char **names = (const char **)rb_keep(rb_allocate(count, sizeof *names));
    for (size_t i = 0; i < count; i++) {
        names[i] = known.items[i].name;
    }
    rb_keep(known.items);
    const char *text = request->given.ops ? request->given.ops : fallback;
    /* One operator is named "all". Alone, the word means every one. */
    const rb_strings words = rb_split_list("ops", text);
    const bool every = words.count == 1 && strcasecmp(words.items[0], "all") == 0;
    request->has_every_operation = every;
    const rb_numbers asked = rb_parse_names("ops", text, names, count);
    for (size_t i = 0; i < (every ? count : asked.count); i++) {
        const rb_operation *operation = &known.items[every ? i : (size_t)asked.items[i]];
        /* A file is two inputs only for an operator that is named. */
        if (!every || !request->file || operation->user || rb_parts_of(operation) < 2) {
            /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): some are always known */
            RB_APPEND(&request->operations, *operation);
        }
    }
    rb_keep(request->operations.items);
}

static _Noreturn void refuse_other_backend(const rb_target *target, const char *name) {
    if (target->why_no_gpu) {
        rb_fail(RB_EXIT_MACHINE, "'%s' needs a GPU, and %s", name, target->why_no_gpu);
    }
    rb_fail(RB_EXIT_USAGE, "'%s' needs --backend %s", name,
            rb_backend_names[target->backend == RB_CUDA ? RB_CPU : RB_CUDA]);
}

static bool has_python_for(const rb_registry *registry, rb_backend backend) {
    for (const rb_entry *entry = registry->items; entry < registry->items + registry->count;
         entry++) {
        if (entry->library && rb_is_python(entry->library->path) &&
            entry->strategy.backend == backend) {
            return true;
        }
    }
    return false;
}

/* A function's framework says where it runs, so NumPy needs no --backend on a machine with a GPU.
 */
static void follow_frameworks(rb_request *request) {
    if (!request->given.backend && request->target.backend == RB_CUDA &&
        has_python_for(&request->registry, RB_CPU) &&
        !has_python_for(&request->registry, RB_CUDA)) {
        request->target = rb_choose_target(rb_backend_names[RB_CPU], 0);
    }
}

/* So that one list can name all the frameworks. */
static bool leaves_out_cpu_baseline(const rb_request *request, const char *name) {
    const rb_registry *registry = &request->registry;
    for (const rb_entry *entry = registry->items; entry < registry->items + registry->count;
         entry++) {
        if (entry->is_baseline && entry->strategy.backend == RB_CPU &&
            strcmp(entry->strategy.name, name) == 0 && has_python_for(registry, RB_CUDA)) {
            rb_notice("leaving out '%s', which needs --backend cpu", name);
            return true;
        }
    }
    return false;
}

static void choose_strategies(rb_request *request, const char *fallback) {
    rb_registry *registry = &request->registry;
    const rb_backend backend = request->target.backend;
    const char *given = request->given.strategies;
    bool has_plugin = false;
    for (size_t i = 0; i < registry->count; i++) {
        rb_entry *entry = &registry->items[i];
        if (rb_entry_is_plug_in(entry) && entry->strategy.backend != backend) {
            refuse_other_backend(&request->target, entry->strategy.name);
        }
        entry->chosen = rb_entry_is_plug_in(entry);
        has_plugin |= entry->chosen;
    }
    if (!fallback && !has_plugin) {
        fallback = "*";
    }
    const rb_strings patterns = rb_split_list("strategies", given ? given : fallback);
    for (size_t i = 0; i < patterns.count; i++) {
        const char *pattern = strcasecmp(patterns.items[i], "all") == 0 ? "*" : patterns.items[i];
        if (rb_choose_strategies(registry, backend, pattern) || !given) {
            continue;
        }
        if (leaves_out_cpu_baseline(request, pattern)) {
            continue;
        }
        if (rb_choose_strategies(registry, backend == RB_CUDA ? RB_CPU : RB_CUDA, pattern)) {
            refuse_other_backend(&request->target, pattern);
        }
        rb_fail(RB_EXIT_USAGE, "unknown strategy '%s' (see reducebench list)", pattern);
    }
    for (size_t i = 0; i < registry->count; i++) {
        registry->items[i].named =
            given && (registry->items[i].named || !registry->items[i].source);
    }
}

/* A run that left out the version it was given would look like a comparison with it. */
static void require_use_of_cccl(const rb_request *request) {
    bool is_used = false;
    for (size_t i = 0; i < request->registry.count; i++) {
        is_used |= request->registry.items[i].chosen && request->registry.items[i].cccl;
    }
    if (request->given.cccl.count && !is_used) {
        if (request->target.backend != RB_CUDA) {
            refuse_other_backend(&request->target, "--cccl");
        }
        rb_fail(RB_EXIT_USAGE, "--cccl: no chosen strategy calls CUB or Thrust; add cub or "
                               "thrust to --strategies");
    }
}

static const char *either(const char *given, const char *fallback) {
    return given ? given : fallback;
}

rb_request rb_resolve_request(const rb_request_texts *given, const rb_request_defaults *defaults) {
    rb_request request = {.given = *given, .registry = rb_builtin_registry()};
    request.types =
        rb_parse_names("types", either(given->types, given->cases ? "all" : defaults->types),
                       rb_type_names, RB_TYPE_COUNT);
    request.offsets =
        rb_parse_counts("offsets", either(given->offsets, defaults->offsets), 0, 1 << 20);
    request.blocks = rb_parse_counts("blocks", either(given->blocks, defaults->blocks), 1, 1024);
    request.grids = rb_parse_counts("grids", either(given->grids, "auto"), 1, INT32_MAX);
    request.items = rb_parse_counts("items", either(given->items, "auto"), 1, 1 << 16);
    rb_list_shapes(&request, defaults->sizes);
    rb_register_cccl(&request.registry, &given->cccl);
    request.build = rb_read_build_options(&given->build);
    request.target = rb_choose_target(given->backend, given->device);
    rb_load_plugins(&request.registry, &given->plugins, request.build, &request.target,
                    given->timeout_s);
    if (given->strategies) {
        rb_load_baselines(&request.registry, given->strategies, given->timeout_s);
    }
    follow_frameworks(&request);
    parse_operations(&request, given->cases ? "all" : defaults->ops);
    if (given->cases) {
        rb_list_cases(&request);
    } else {
        rb_cross_with_operands(&request);
    }
    rb_note_misfits(&request);
    choose_strategies(&request, defaults->strategies);
    require_use_of_cccl(&request);
    rb_make_variants(&request.registry, &given->parameters);
    rb_keep(request.registry.items);
    rb_keep((void *)request.registry.operators.items);
    return request;
}
