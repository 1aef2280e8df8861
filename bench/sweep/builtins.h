/* The strategies compiled into the program. strategies/CMakeLists.txt generates the table. */
#pragma once

#include <reducebench/strategy.h>

typedef struct rb_builtin {
    const rb_strategy *strategy; /* NULL ends the table */
    const char *source;          /* relative to strategies/ */
} rb_builtin;

extern const rb_builtin rb_builtins[];
