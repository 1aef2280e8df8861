/* Compiles plug-ins, and built-in strategies for more instances, into the cache. */
#pragma once

#include "compile/command.h"

/* Compiles, side by side, those that are not in the cache with these sources, headers, libraries,
 * compiler and flags. Exits after the compiler's own messages if one fails that may not, or if all
 * do. */
void rb_compile(rb_compilation *compilations, size_t count, const rb_target *target);

/* The source and its headers, which last as long as the process. None if they can't be listed. */
rb_strings rb_files_of(rb_compilation *compilation, const rb_target *target);
