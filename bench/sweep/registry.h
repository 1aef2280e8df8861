/* Every strategy and user's operator that this process knows. */
#pragma once

#include "check/problem.h"
#include "support/memory.h"
#include "sweep/library.h"

/* Plug-in strategies have the numbers that follow, one each. */
enum { RB_BUILT_IN_WORKER = 0 };

/* See instances.h. */
typedef struct rb_instance {
    rb_type type;
    rb_op op;
    const rb_user_op *user;
    const rb_library *library;
    rb_strategy strategy; /* has the library's hooks, once a worker has loaded it */
} rb_instance;

typedef struct rb_entry {
    rb_strategy strategy;
    const char *source;        /* a built-in's file under strategies/, or NULL for a plug-in */
    const rb_library *library; /* where a plug-in's hooks are */
    struct {
        rb_instance *items;
        size_t count;
    } instances;
    size_t worker;
    const char *battery; /* "passed" or "failed"; NULL until it has been through one */
    bool chosen;
    bool named; /* chosen by its whole name, so it gets a row even for what it can't do */
} rb_entry;

typedef struct rb_registry {
    rb_entry *items;
    size_t count;
    size_t last_worker;
    struct {
        rb_user_op **items;
        size_t count;
    } operators;
} rb_registry;

rb_registry rb_builtin_registry(void);
void rb_registry_free(rb_registry *registry);

/* Adds a plug-in strategy, with a worker of its own. Exits if its name is taken. */
void rb_register(rb_registry *registry, const rb_strategy *strategy, const rb_library *library);

/* Marks the back end's strategies that a name or glob matches. Returns how many. */
size_t rb_choose_strategies(rb_registry *registry, rb_backend backend, const char *pattern);

/* Built-in files that cover different shapes are one strategy. */
bool rb_same_variant(const rb_entry *a, const rb_entry *b);

bool rb_entry_supports(const rb_entry *entry, const rb_problem *problem);
