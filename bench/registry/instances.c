#include "registry/instances.h"

#include "compile/builtins.h"
#include "compile/cache.h"
#include "compile/cache_names.h"
#include "compile/compiler.h"
#include "support/jobs.h"
#include "support/paths.h"

#include <stdlib.h>
#include <unistd.h>

/* A file's headers take nvcc as long as several instances do, so a compilation makes many. This
 * many still end within a minute. */
enum { MOST_IN_A_COMPILATION = 32 };

static rb_instance *find(const rb_entry *entry, const rb_problem *problem) {
    for (size_t i = 0; i < entry->instances.count; i++) {
        rb_instance *known = &entry->instances.items[i];
        if (known->type == problem->recipe.type && known->op == problem->operation->op &&
            known->user == problem->operation->user) {
            return known;
        }
    }
    return NULL;
}

void rb_need_instance(rb_entry *entry, const rb_problem *problem) {
    const rb_strategy *strategy = &entry->strategy;
    const rb_type type = problem->recipe.type;
    /* A yardstick only moves bytes, with the same code for every type and operator. */
    if (!entry->source || (strategy->flags & RB_YARDSTICK) || !rb_entry_supports(entry, problem) ||
        (!problem->operation->user && !entry->cccl &&
         rb_cores[strategy->backend].has_instance(entry->source, type, problem->operation->op)) ||
        find(entry, problem)) {
        return;
    }
    RB_APPEND(&entry->instances, (rb_instance){type, problem->operation->op,
                                               problem->operation->user, NULL, *strategy});
}

static const char *source_path(const rb_entry *entry) {
    char *relative = rb_format("share/reducebench/strategies/%s", entry->source);
    const char *path = rb_keep(rb_resource_path(relative));
    free(relative);
    return path;
}

static int size_of(const rb_compilation *compilation) {
    return __builtin_popcount(compilation->types) * __builtin_popcount(compilation->ops);
}

static int largest_first(const void *left, const void *right) {
    return size_of(right) - size_of(left);
}

static rb_compilation *provider(const rb_compilations *list, const char *source,
                                const rb_cccl *cccl, const rb_instance *instance) {
    for (size_t i = 0; i < list->count; i++) {
        rb_compilation *one = &list->items[i];
        const bool has_it =
            instance->user ? one->operator_file == instance->user->source
                           : one->types & RB_BIT(instance->type) && one->ops & RB_BIT(instance->op);
        if (has_it && one->cccl == cccl && strcmp(one->source, source) == 0) {
            return one;
        }
    }
    return NULL;
}

/* Adds what the entry can have without compiling a built-in operator to `plan`, and a compilation
 * for each type that lacks one to `missing`. */
static void plan_entry(const rb_entry *entry, const rb_target *target, rb_compilations *plan,
                       rb_compilations *missing) {
    const char *source = source_path(entry);
    uint32_t lacking[RB_TYPE_COUNT] = {0};
    rb_compilations cached = {0};
    bool has_looked = false;
    for (size_t i = 0; i < entry->instances.count; i++) {
        const rb_instance *instance = &entry->instances.items[i];
        if (provider(plan, source, entry->cccl, instance)) {
            continue;
        }
        if (instance->user) {
            const rb_library *own = instance->user->library;
            RB_APPEND(plan, (rb_compilation){source, instance->user->source, .cccl = entry->cccl,
                                             .options = own->options, .macros = own->macros});
            continue;
        }
        if (!has_looked) {
            cached = rb_cached_instances(source, entry->cccl, target);
            has_looked = true;
        }
        if (cached.count) { /* so that a worker loads few libraries */
            qsort(cached.items, cached.count, sizeof *cached.items, largest_first);
        }
        const rb_compilation *found = provider(&cached, source, entry->cccl, instance);
        if (found) {
            RB_APPEND(plan, *found);
        } else {
            lacking[instance->type] |= RB_BIT(instance->op);
        }
    }
    for (unsigned type = 0; type < RB_TYPE_COUNT; type++) {
        if (lacking[type]) {
            RB_APPEND(missing, (rb_compilation){source, NULL, RB_BIT(type), lacking[type],
                                                .cccl = entry->cccl});
        }
    }
    free(cached.items);
}

static void plan_all(const rb_registry *registry, const rb_target *target, rb_compilations *plan,
                     rb_compilations *missing) {
    plan->count = missing->count = 0;
    for (size_t i = 0; i < registry->count; i++) {
        if (registry->items[i].instances.count) {
            plan_entry(&registry->items[i], target, plan, missing);
        }
    }
}

/* Joins a file's types where their operators are the same, as far as leaves work for every core. */
static void compile_missing(rb_compilations *missing, const rb_target *target) {
    int instances = 0;
    for (size_t i = 0; i < missing->count; i++) {
        instances += size_of(&missing->items[i]);
    }
    const int share = instances / (int)rb_jobs_at_once() + 1;
    const int most = share < MOST_IN_A_COMPILATION ? share : MOST_IN_A_COMPILATION;
    size_t count = 0;
    for (size_t i = 0; i < missing->count; i++) {
        const rb_compilation next = missing->items[i];
        rb_compilation *last = &missing->items[count ? count - 1 : 0];
        if (count && last->source == next.source && last->cccl == next.cccl &&
            last->ops == next.ops && size_of(last) + size_of(&next) <= most) {
            last->types |= next.types;
        } else {
            missing->items[count++] = next;
        }
    }
    qsort(missing->items, count, sizeof *missing->items, largest_first);
    rb_notice("compiling %d instance%s of the built-in strategies, once, into %s", instances,
              instances == 1 ? "" : "s", rb_cache_folder());
    rb_compile(missing->items, count, target);
}

void rb_compile_instances(const rb_registry *registry, const rb_target *target) {
    rb_compilations plan = {0};
    rb_compilations missing = {0};
    plan_all(registry, target, &plan, &missing);
    if (missing.count) {
        const int lock = rb_lock_cache();
        plan_all(registry, target, &plan, &missing); /* its last holder may have made them */
        if (missing.count) {
            compile_missing(&missing, target);
            plan_all(registry, target, &plan, &missing);
        }
        close(lock);
    }
    rb_keep(plan.items);
    rb_keep(missing.items);
    if (missing.count) {
        rb_fail(RB_EXIT_MACHINE,
                "%s changed, or the cache was emptied, while it was being compiled",
                missing.items[0].source);
    }
    rb_compile(plan.items, plan.count, target);
    for (size_t i = 0; i < registry->count; i++) {
        const rb_entry *entry = &registry->items[i];
        const char *source = rb_keep(entry->instances.items) ? source_path(entry) : NULL;
        for (size_t k = 0; k < entry->instances.count; k++) {
            rb_instance *instance = &entry->instances.items[k];
            instance->library = provider(&plan, source, entry->cccl, instance)->library;
        }
    }
}

void rb_load_instances(const rb_entry *entry) {
    rb_instance *instances = entry->instances.items;
    for (size_t i = 0; i < entry->instances.count; i++) {
        size_t first = 0;
        while (instances[first].library != instances[i].library) {
            first++;
        }
        if (first == i) {
            rb_load_hooks(instances[i].library, &instances[i].strategy, false);
        } else {
            instances[i].strategy = instances[first].strategy;
        }
    }
}

const rb_strategy *rb_strategy_for(const rb_entry *entry, const rb_problem *problem) {
    const rb_instance *instance = find(entry, problem);
    return instance ? &instance->strategy : &entry->strategy;
}

const rb_library *rb_library_for(const rb_entry *entry, const rb_problem *problem) {
    const rb_instance *instance = find(entry, problem);
    return instance ? instance->library : entry->library;
}
