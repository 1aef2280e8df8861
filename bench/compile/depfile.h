/* The files that a compiler read, from the Makefile rules that its -M printed. */
#pragma once

#include "support/memory.h"

/* They last as long as the process. */
rb_strings rb_list_dependencies(const char *rules);

/* Whether the name stands in the file as a whole word. */
bool rb_file_mentions(const char *path, const char *name);
