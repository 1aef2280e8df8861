/* The shapes of the battery: one for each path that a kernel may have code of its own for. */
#pragma once

#include "cases/request.h"

/* Which patterns a shape gets. */
typedef enum rb_path_use {
    RB_FOR_VALUES,  /* all of them */
    RB_FOR_INDICES, /* only the proofs, as it differs from others only in its extents */
    RB_FOR_TOTALS,  /* only the one whose totals pass 2^32 */
    RB_FOR_OFFSETS  /* only sparse data, on more than 2^31 elements */
} rb_path_use;

typedef struct rb_path {
    rb_tensor tensor;
    rb_segment segment; /* without a name for none */
    rb_path_use use;
    bool is_misaligned;
    bool is_for_default; /* left out of the quick battery */
    bool is_on_request;  /* too costly for every strategy that there is */
    rb_key_source keys;
    const char *attributes;
} rb_path;

typedef struct rb_paths {
    rb_path *items;
    size_t count;
} rb_paths;

/* The caller frees `items`. */
rb_paths rb_battery_paths(int processors);
rb_paths rb_battery_paths_by_key(void);
rb_paths rb_battery_paths_for_formulas(int processors);
