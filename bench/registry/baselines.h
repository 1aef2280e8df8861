/* The frameworks' own reductions, which ship as strategies/python/NAME_baseline.py. Each needs an
 * interpreter and a package, so it is loaded only when it is named. */
#pragma once

#include <stddef.h>

typedef struct rb_baseline {
    const char *name, *path;
    const char *summary; /* the file's first line */
} rb_baseline;

typedef struct rb_baselines {
    rb_baseline *items;
    size_t count;
} rb_baselines;

/* Those that a --strategies list asks for, or with NULL all. They last as long as the process. */
rb_baselines rb_find_baselines(const char *strategies);
