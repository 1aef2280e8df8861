/* Which timing mode ranks, where there are several. */
#pragma once

#include <string.h>

/* The highest ranks. `chained` is the cost in a program. `steady` is the quietest, but rewards a
 * kernel for overlapping its own next call. */
static inline int rb_mode_preference(const char *mode) {
    return strcmp(mode, "chained") == 0 ? 2 : strcmp(mode, "steady") == 0;
}
