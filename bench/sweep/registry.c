#include "sweep/registry.h"

#include "sweep/builtins.h"

#include <fnmatch.h>
#include <stdlib.h>

enum { LONGEST_NAME = 48 };

void rb_check_name(const char *name, const char *origin) {
    if (!name || *name < 'a' || *name > 'z' || strlen(name) > LONGEST_NAME ||
        name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-")]) {
        rb_fail(RB_EXIT_USAGE,
                "%s: the name '%.60s' is not up to %d lower-case letters, digits and hyphens, "
                "starting with a letter",
                origin, name ? name : "", LONGEST_NAME);
    }
}

rb_strategy rb_checked_strategy(const rb_strategy *strategy, const char *origin) {
    if (strategy->abi_version != RB_ABI_VERSION) {
        rb_fail(RB_EXIT_USAGE, "%s: built for ABI version %u, but this program has version %d",
                origin, strategy->abi_version, RB_ABI_VERSION);
    }
    if (strategy->size < offsetof(rb_strategy, library)) {
        rb_fail(RB_EXIT_USAGE, "%s: the descriptor must start with RB_STRATEGY_HEADER", origin);
    }
    /* An older descriptor is shorter, and what it lacks stays zero. */
    rb_strategy checked = {0};
    rb_strategy *copy = &checked;
    memcpy(copy, strategy, strategy->size < sizeof *copy ? strategy->size : sizeof *copy);
    rb_check_name(copy->name, origin);
    if (!copy->plan || !copy->run) {
        rb_fail(RB_EXIT_USAGE, "%s: '%s' has no `%s` hook", origin, copy->name,
                copy->plan ? "run" : "plan");
    }
    if (copy->backend != RB_CUDA && copy->backend != RB_CPU) {
        rb_fail(RB_EXIT_USAGE, "%s: '%s' names no known back end", origin, copy->name);
    }
    if (!copy->types || !copy->ops) {
        rb_fail(RB_EXIT_USAGE, "%s: '%s' must set both `types` and `ops`", origin, copy->name);
    }
    copy->summary = copy->summary ? copy->summary : "";
    copy->shapes = copy->shapes ? copy->shapes : RB_BIT(RB_WHOLE);
    return checked;
}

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

bool rb_entry_supports(const rb_entry *entry, const rb_problem *problem) {
    const rb_strategy *strategy = &entry->strategy;
    if (!(strategy->shapes & RB_BIT(problem->shape.form))) {
        return false;
    }
    if (problem->user) {
        return (strategy->flags & RB_YARDSTICK) ||
               (entry->source && (strategy->ops & RB_BIT(RB_USER_OP)));
    }
    return (strategy->types & RB_BIT(problem->recipe.type)) &&
           (strategy->ops & RB_BIT(problem->op));
}
