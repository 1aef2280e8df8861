#include "registry/isolation.h"

#include "registry/instances.h"

void rb_load_for_worker(const rb_registry *registry, size_t worker) {
    bool meets_operators = false;
    for (size_t i = 0; i < registry->count; i++) {
        const rb_entry *entry = &registry->items[i];
        meets_operators |=
            entry->worker == worker && (entry->source || (entry->strategy.flags & RB_YARDSTICK));
    }
    for (size_t i = 0; meets_operators && i < registry->operators.count; i++) {
        rb_user_op *user = registry->operators.items[i];
        user->hooks = rb_load_operator(user->library);
    }
    for (size_t i = 0; i < registry->count; i++) {
        rb_entry *entry = &registry->items[i];
        if (entry->worker != worker || rb_entry_failure(entry)) {
            continue;
        }
        if (entry->library) {
            rb_load_hooks(entry->library, &entry->strategy, true);
        } else {
            rb_load_instances(entry);
        }
    }
    rb_load_formulas();
}

bool rb_blames_strategy(const rb_worker_end *end, size_t worker, rb_error *cause) {
    if (end->ending == RB_FINISHED || end->ending == RB_INTERRUPTED) {
        return false;
    }
    if (end->in_strategy && end->has_place) {
        *cause = end->cause;
        return true;
    }
    /* Before any case, a cause that the driver can name is the machine's or the user's. */
    if (worker == RB_BUILT_IN_WORKER || (end->gave_cause && !end->has_place)) {
        return false;
    }
    rb_error_set(cause, "%s: %s",
                 end->has_place ? "after its call had returned" : "before its first call",
                 end->cause.message);
    return true;
}
