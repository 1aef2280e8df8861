#include "registry/descriptor.h"

#include "ops/table.h"
#include "support/error.h"
#include "support/memory.h"

#include <string.h>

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

static void require_fit(const rb_strategy *strategy, const char *origin) {
    rb_check_name(strategy->name, origin);
    if (!strategy->plan || !strategy->run) {
        rb_fail(RB_EXIT_USAGE, "%s: '%s' has no `%s` hook", origin, strategy->name,
                strategy->plan ? "run" : "plan");
    }
    if (strategy->backend != RB_CUDA && strategy->backend != RB_CPU) {
        rb_fail(RB_EXIT_USAGE, "%s: '%s' names no known back end", origin, strategy->name);
    }
    if (!strategy->types || !(strategy->ops || *strategy->operations)) {
        rb_fail(RB_EXIT_USAGE, "%s: '%s' must set both `types` and `ops`", origin, strategy->name);
    }
}

rb_strategy rb_checked_strategy(const rb_strategy *strategy, const char *origin) {
    if (strategy->abi_version != RB_ABI_VERSION) {
        rb_fail(RB_EXIT_USAGE,
                "%s: built for ABI version %u, but this program takes %d: compile it again with "
                "this program's headers",
                origin, strategy->abi_version, RB_ABI_VERSION);
    }
    if (strategy->size < offsetof(rb_strategy, library)) {
        rb_fail(RB_EXIT_USAGE, "%s: the descriptor must start with RB_STRATEGY_HEADER", origin);
    }
    /* An older descriptor is shorter, and what it lacks stays zero. */
    rb_strategy copy = {0};
    memcpy(&copy, strategy, strategy->size < sizeof copy ? strategy->size : sizeof copy);
    copy.operations = copy.operations ? copy.operations : "";
    require_fit(&copy, origin);
    copy.summary = copy.summary ? copy.summary : "";
    copy.parameters = copy.parameters ? copy.parameters : "";
    copy.shapes = copy.shapes ? copy.shapes : RB_BIT(RB_WHOLE);
    return copy;
}

void rb_require_known_operations(const rb_strategy *strategy, const char *origin) {
    for (const char *at = strategy->operations; *(at += strspn(at, " ")); at += strcspn(at, " ")) {
        const char *name = rb_keep(rb_format("%.*s", (int)strcspn(at, " "), at));
        if (!rb_find_operation(name)) {
            rb_fail(RB_EXIT_USAGE, "%s: '%s' claims '%s', which is no operation", origin,
                    strategy->name, name);
        }
    }
}
