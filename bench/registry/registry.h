/* Every strategy and user's operator that this process knows. */
#pragma once

#include "compile/cccl.h"
#include "model/problem.h"
#include "registry/loading.h"
#include "support/memory.h"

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
    const rb_cccl *cccl;       /* what a built-in is compiled with in place of the program's own */
    struct {
        rb_instance *items;
        size_t count;
    } instances;
    size_t worker;
    const char *battery;     /* "passed" or "failed"; NULL until it has been through one */
    const char *pass_report; /* what it printed, if the entry passed it in this process */
    bool is_baseline;        /* loaded as a plug-in is, but ours: see baselines.h */
    bool has_siblings;       /* other variants, so it may be one that can't be launched */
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

/* Adds one of several builds of a plug-in strategy, which may share a name and a worker. */
void rb_register_variant(rb_registry *registry, const rb_strategy *strategy,
                         const rb_library *library, size_t worker);

/* Adds each strategy that calls CUB or Thrust again for each of --cccl's folders, named like
 * "cub@3.5.0". A second folder of that version gives "cub@3.5.0-2". */
void rb_register_cccl(rb_registry *registry, const rb_strings *folders);

/* Marks the back end's strategies that a name or glob matches, with or without its version.
 * Returns how many. */
size_t rb_choose_strategies(rb_registry *registry, rb_backend backend, const char *pattern);

/* Whether it is the user's own, which the ranking and the reports lead with. */
bool rb_entry_is_plug_in(const rb_entry *entry);

/* Why a variant has no code, or NULL. */
const char *rb_entry_failure(const rb_entry *entry);

/* Built-in files that cover different shapes are one strategy. */
bool rb_same_variant(const rb_entry *a, const rb_entry *b);

/* By its operator or by its name, and in some shape. */
bool rb_claims(const rb_strategy *strategy, const rb_operation *operation);
bool rb_entry_supports(const rb_entry *entry, const rb_problem *problem);
