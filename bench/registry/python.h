/* Strategies in Python. A worker is a fork, and there may be no libpython for it to load. So a
 * command that has such a strategy starts again inside the user's interpreter, with the driver as a
 * shared library. Its workers then have an interpreter, and all else is as for a C plug-in. */
#pragma once

#include "support/memory.h"

#include <reducebench/strategy.h>

bool rb_is_python(const char *path);

/* Does not return if these plug-ins or --strategies need an interpreter that the process lacks.
 * argv[0] is the command's name. `python` and `strategies` may be NULL. */
void rb_move_into_python(const char *python, const rb_strings *plugins, const char *strategies,
                         int argc, char **argv);

/* Imports a file, and returns its strategies up to a NULL, or exits with the cause. With
 * `lists_parts`, it also gives rb_add_to_build() all that they depend on. */
typedef const rb_strategy *const *rb_python_loader(const char *path, bool lists_parts);
void rb_set_python_loader(rb_python_loader *load);
rb_python_loader rb_import_python;
