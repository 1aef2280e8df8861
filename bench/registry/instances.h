/* A built-in strategy's code for what the program's core lacks: another type or operator, a user's
 * operator, or another CCCL. It is compiled on first use, before any worker starts. */
#pragma once

#include "process/target.h"
#include "registry/registry.h"

/* Notes that the entry will be given the problem, if it supports that. */
void rb_need_instance(rb_entry *entry, const rb_problem *problem);

/* Finds or compiles a library for each instance that has been noted. Exits if it can't. */
void rb_compile_instances(const rb_registry *registry, const rb_target *target);

/* In a worker: gives the entry's instances their hooks. */
void rb_load_instances(const rb_entry *entry);

/* The descriptor whose hooks take the problem, and the library that they are in, or NULL. */
const rb_strategy *rb_strategy_for(const rb_entry *entry, const rb_problem *problem);
const rb_library *rb_library_for(const rb_entry *entry, const rb_problem *problem);
