/* Which sizes, patterns, offsets, rows and launch shapes a verification tries. */
#pragma once

#include "verify/verify.h"

typedef struct rb_probe {
    int64_t n, offset;
    int pattern;
    rb_segment segment; /* RB_WHOLE for none */
    rb_launch launch;   /* tried besides the strategy's own */
    bool is_giant;      /* past 2^31 elements */
    bool is_essential;  /* never thinned out */
} rb_probe;

typedef struct rb_battery {
    rb_probe *items;
    size_t count;
} rb_battery;

/* Smallest first. An axis that was given is crossed with the rest; one that was not takes turns
 * among awkward values. The caller frees `items`. */
rb_battery rb_make_battery(const rb_verification *verification, bool with_rows);
