/* Loading a plug-in's library runs its constructors, so only child processes do. */
#pragma once

#include "compile/library.h"
#include "model/declaration.h"

#include <reducebench/operator.h>

/* What a library declares, with its text but without its hooks: strategies, or else an operator. */
typedef struct rb_declarations {
    struct {
        rb_strategy *items;
        size_t count;
    } strategies;
    rb_operator user_op;
} rb_declarations;

/* Asks in a process of its own, and adds what the library loads there to its build. Exits with the
 * cause if it is unfit, crashes or hangs. */
rb_declarations rb_read_declarations(rb_library *library, double timeout_s);

/* In that process: adds a file, or else text such as a version, to the build. */
void rb_add_to_build(const char *text, bool is_file);

/* While a library is being loaded: makes one of its operations known, or gives it its formula. */
void rb_take_declaration(const rb_declaration *declaration, rb_declared_formula *formula);

/* In a worker: loads the libraries of the declared operations that have no formula yet. */
void rb_load_formulas(void);

/* In a worker: fails if a part of a library that it has opened has changed. */
void rb_require_unchanged(void);

/* In a worker, for the strategy of that name. Both fail if the library has changed. Only the
 * worker's one plug-in strategy `keeps_floats`: the floating-point state that its constructors
 * leave. */
void rb_load_hooks(const rb_library *library, rb_strategy *strategy, bool keeps_floats);
const rb_operator *rb_load_operator(const rb_library *library);
