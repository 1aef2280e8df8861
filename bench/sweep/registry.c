#include "sweep/registry.h"

#include "sweep/builtins.h"
#include "sweep/descriptor.h"

#include <fnmatch.h>
#include <stdlib.h>

/* Built-in files share a name when each covers other shapes. */
static void add(rb_registry *registry, rb_entry entry, const char *origin) {
    const rb_strategy *added = &entry.strategy;
    for (size_t i = 0; i < registry->count; i++) {
        const rb_strategy *known = &registry->items[i].strategy;
        if (known->backend == added->backend && strcmp(known->name, added->name) == 0 &&
            (!entry.source || (known->shapes & added->shapes))) {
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

rb_registry rb_builtin_registry(void) {
    rb_registry registry = {0};
    for (const rb_builtin *builtin = rb_builtins; builtin->strategy; builtin++) {
        const rb_entry entry = {.strategy = rb_checked_strategy(builtin->strategy, builtin->source),
                                .source = builtin->source};
        add(&registry, entry, builtin->source);
    }
    return registry;
}

void rb_registry_free(rb_registry *registry) {
    free(registry->items);
    free((void *)registry->operators.items);
}

size_t rb_choose_strategies(rb_registry *registry, rb_backend backend, const char *pattern) {
    size_t matches = 0;
    for (size_t i = 0; i < registry->count; i++) {
        rb_entry *entry = &registry->items[i];
        const rb_strategy *strategy = &entry->strategy;
        /* "pitfall-*" asks for the pitfalls, and "*" or "p*" does not. */
        const bool hidden = (strategy->flags & RB_ONLY_WHEN_NAMED) &&
                            strcspn(pattern, "*?[") < strcspn(strategy->name, "-");
        if (strategy->backend == backend && !hidden && fnmatch(pattern, strategy->name, 0) == 0) {
            entry->chosen = true;
            entry->named |= strcmp(pattern, strategy->name) == 0;
            matches++;
        }
    }
    return matches;
}

bool rb_same_variant(const rb_entry *a, const rb_entry *b) {
    return strcmp(a->strategy.name, b->strategy.name) == 0 &&
           strcmp(a->strategy.parameters, b->strategy.parameters) == 0;
}

bool rb_entry_supports(const rb_entry *entry, const rb_problem *problem) {
    const rb_strategy *strategy = &entry->strategy;
    if (!(strategy->shapes & RB_BIT(problem->shape.form))) {
        return false;
    }
    if (problem->user) {
        const bool is_able = (problem->user->hooks->needs & ~strategy->flags) == 0;
        return (strategy->flags & RB_YARDSTICK) ||
               (entry->source && (strategy->ops & RB_BIT(RB_USER_OP)) && is_able);
    }
    return (strategy->types & RB_BIT(problem->recipe.type)) &&
           (strategy->ops & RB_BIT(problem->op));
}
