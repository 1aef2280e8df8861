/* Every strategy and user's operator that this process knows. */
#pragma once

#include "check/problem.h"
#include "support/memory.h"

typedef struct rb_entry {
    rb_strategy strategy;
    const char *source;     /* a built-in's file under strategies/, or NULL for a plug-in */
    const rb_user_op *user; /* the operator that this copy was compiled for, if any */
    bool chosen;
    bool named; /* chosen by its whole name, so it gets a row even for what it can't do */
} rb_entry;

typedef struct rb_registry {
    rb_entry *items;
    size_t count;
    struct {
        const rb_user_op **items;
        size_t count;
    } operators;
} rb_registry;

rb_registry rb_builtin_registry(void);
void rb_registry_free(rb_registry *registry);

/* Checks a descriptor and adds a copy. Exits with the cause, naming `origin`, if it is unfit. */
void rb_register(rb_registry *registry, const rb_strategy *strategy, const char *origin);

/* Exits unless the name is fit for a command line, a file name and a CSV cell. */
void rb_check_name(const char *name, const char *origin);

/* Marks the back end's strategies that a name or glob matches. Returns how many. */
size_t rb_choose_strategies(rb_registry *registry, rb_backend backend, const char *pattern);

bool rb_entry_supports(const rb_entry *entry, const rb_problem *problem);
