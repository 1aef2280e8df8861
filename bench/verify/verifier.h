/* The state of a verification. A worker inherits it, and sends back what changes. */
#pragma once

#include "verify/failure.h"
#include "verify/tally.h"

enum { RB_MOST_FAILURES = 3 }; /* for one strategy: more are mostly the same bug again */

typedef struct rb_verify_group {
    const rb_operation *operation;
    rb_type type;
} rb_verify_group;

typedef struct rb_verifier {
    const rb_verification *verification;
    rb_battery batteries[2]; /* for folds, and for formulas */
    struct {
        rb_verify_group *items;
        size_t count;
    } groups;
    rb_tally *tallies; /* one for each entry of the registry */
    size_t worker, group, step;
} rb_verifier;

typedef struct rb_verify_news {
    size_t entry;
    bool is_failure;
    union {
        rb_tally tally;
        rb_failure failure; /* follows the tally that counts it */
    };
} rb_verify_news;

static inline const rb_battery *rb_battery_for(const rb_verifier *verifier,
                                               const rb_verify_group *group) {
    return &verifier->batteries[group->operation->formula != NULL];
}

/* Whether the verification covers the entry at all. */
bool rb_is_examined(const rb_verifier *verifier, size_t entry);

/* Whether it gets the group's type and operator. */
bool rb_takes_group(const rb_verifier *verifier, size_t entry, const rb_verify_group *group);

/* Whether the current worker has yet to examine it. */
bool rb_is_under_way(const rb_verifier *verifier, size_t entry);

/* In the worker: goes on from the verifier's group and step to the end. */
void rb_work_battery(rb_verifier *verifier);
