#include "registry/registry.h"

#include "compile/builtins.h"
#include "model/names.h"
#include "ops/table.h"
#include "options/lists.h"
#include "registry/descriptor.h"
#include "table/row.h"

#include <stdlib.h>

static bool are_builds_of_one_file(const rb_entry *a, const rb_entry *b) {
    return a->library && b->library && a->library->origin == b->library->origin &&
           strcmp(a->library->macros, b->library->macros) != 0;
}

static bool share_cases(const rb_strategy *a, const rb_strategy *b) {
    bool share_operation = false;
    for (const rb_operation *const *operation = rb_operations; *operation; operation++) {
        share_operation |= rb_claims(a, *operation) && rb_claims(b, *operation);
    }
    return share_operation && (a->shapes & b->shapes);
}

/* Built-in files share a name when each covers other shapes or operations. */
static void add(rb_registry *registry, rb_entry entry, const char *origin) {
    const rb_strategy *added = &entry.strategy;
    for (size_t i = 0; i < registry->count; i++) {
        const rb_strategy *known = &registry->items[i].strategy;
        if (known->backend == added->backend && strcmp(known->name, added->name) == 0 &&
            !are_builds_of_one_file(&registry->items[i], &entry) &&
            (!entry.source || share_cases(known, added))) {
            rb_fail(RB_EXIT_USAGE, "%s: there is already a strategy named '%s'", origin,
                    added->name);
        }
    }
    RB_APPEND(registry, entry);
}

void rb_register(rb_registry *registry, const rb_strategy *strategy, const rb_library *library) {
    const rb_entry entry = {
        .strategy = *strategy, .library = library, .worker = ++registry->last_worker};
    add(registry, entry, library->origin);
}

void rb_register_variant(rb_registry *registry, const rb_strategy *strategy,
                         const rb_library *library, size_t worker) {
    const rb_entry entry = {
        .strategy = *strategy, .library = library, .worker = worker, .has_siblings = true};
    add(registry, entry, library->origin);
    registry->last_worker = worker > registry->last_worker ? worker : registry->last_worker;
}

static rb_entry entry_of(const rb_builtin *builtin) {
    return (rb_entry){.strategy = rb_checked_strategy(builtin->strategy, builtin->source),
                      .source = builtin->source};
}

rb_registry rb_builtin_registry(void) {
    rb_registry registry = {0};
    for (const rb_builtin *builtin = rb_builtins; builtin->strategy; builtin++) {
        add(&registry, entry_of(builtin), builtin->source);
    }
    return registry;
}

static void add_version(rb_registry *registry, const rb_cccl *cccl, const char *version) {
    const size_t before = registry->count;
    for (const rb_builtin *builtin = rb_builtins; builtin->strategy; builtin++) {
        if (builtin->calls_cccl) {
            rb_entry entry = entry_of(builtin);
            entry.strategy.name = rb_keep(rb_format("%s@%s", entry.strategy.name, version));
            entry.cccl = cccl;
            add(registry, entry, cccl->given);
        }
    }
    if (registry->count == before) {
        rb_fail(RB_EXIT_USAGE, "--cccl: this program was built without the CUB and Thrust "
                               "strategies (see reducebench --version)");
    }
}

void rb_register_cccl(rb_registry *registry, const rb_strings *folders) {
    const rb_cccl **all = (const rb_cccl **)rb_keep(rb_allocate(folders->count + 1, sizeof *all));
    for (size_t i = 0; i < folders->count; i++) {
        const rb_cccl *cccl = all[i] = rb_find_cccl(folders->items[i]);
        int copy = 1;
        for (size_t earlier = 0; earlier < i; earlier++) {
            if (strcmp(all[earlier]->headers, cccl->headers) == 0) {
                rb_fail(RB_EXIT_USAGE, "--cccl: %s and %s are the same headers",
                        all[earlier]->given, cccl->given);
            }
            copy += strcmp(all[earlier]->version, cccl->version) == 0;
        }
        add_version(registry, cccl,
                    copy > 1 ? rb_keep(rb_format("%s-%d", cccl->version, copy)) : cccl->version);
    }
}

void rb_registry_free(rb_registry *registry) {
    free(registry->items);
    free((void *)registry->operators.items);
}

bool rb_entry_is_plug_in(const rb_entry *entry) {
    return !entry->source && !entry->is_baseline;
}

size_t rb_choose_strategies(rb_registry *registry, rb_backend backend, const char *pattern) {
    size_t matches = 0;
    for (size_t i = 0; i < registry->count; i++) {
        rb_entry *entry = &registry->items[i];
        const rb_strategy *strategy = &entry->strategy;
        const bool hides = strategy->flags & RB_ONLY_WHEN_NAMED;
        char *plain = rb_format("%.*s", (int)rb_unversioned_length(strategy->name), strategy->name);
        if (strategy->backend == backend && (rb_pattern_chooses(pattern, strategy->name, hides) ||
                                             rb_pattern_chooses(pattern, plain, hides))) {
            entry->chosen = true;
            entry->named |= strcmp(pattern, strategy->name) == 0 || strcmp(pattern, plain) == 0;
            matches++;
        }
        free(plain);
    }
    return matches;
}

const char *rb_entry_failure(const rb_entry *entry) {
    return entry->library ? entry->library->failure : NULL;
}

bool rb_same_variant(const rb_entry *a, const rb_entry *b) {
    return strcmp(a->strategy.name, b->strategy.name) == 0 &&
           strcmp(a->strategy.parameters, b->strategy.parameters) == 0;
}

bool rb_claims(const rb_strategy *strategy, const rb_operation *operation) {
    const bool by_operator = (strategy->ops & RB_BIT(rb_operator_given(operation))) &&
                             (!operation->is_claimed_by_name || (strategy->flags & RB_YARDSTICK));
    return (strategy->shapes & rb_forms_of(operation)) &&
           (by_operator ||
            (!operation->user && rb_lists_word(strategy->operations, operation->name)));
}

bool rb_entry_supports(const rb_entry *entry, const rb_problem *problem) {
    const rb_strategy *strategy = &entry->strategy;
    /* A built-in strategy may have another file for whole arrays. */
    const rb_shape form = rb_form_among(&problem->shape, entry->source ? ~0U : strategy->shapes);
    if (!(strategy->shapes & RB_BIT(form))) {
        return false;
    }
    if (problem->operation->user) {
        const bool is_able = (problem->operation->user->hooks->needs & ~strategy->flags) == 0;
        return (strategy->flags & RB_YARDSTICK) ||
               (entry->source && (strategy->ops & RB_BIT(RB_USER_OP)) && is_able);
    }
    return (strategy->types & RB_BIT(problem->recipe.type)) &&
           rb_claims(strategy, problem->operation);
}
