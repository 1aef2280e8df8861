/* Where cases broke, became yardsticks or vanished, over many runs. */
#pragma once

#include "table/row.h"

typedef struct rb_dated_row {
    const rb_row *row;
    double when;
} rb_dated_row;

/* A stretch of runs in which one case was amiss in one way. */
typedef struct rb_lapse {
    const char *what;    /* a status, a doubt or "missing" */
    const rb_row *row;   /* of the case */
    const rb_row *after; /* the case's row before it; NULL if it began so */
    const rb_row *at;    /* a row of the first run that shows it */
    const rb_row *until; /* a row of the first run that no longer does; NULL if it still stands */
} rb_lapse;

typedef struct rb_lapses {
    rb_lapse *items; /* by case, and then oldest first */
    size_t count;
} rb_lapses;

/* 0 for one case on one device. */
int rb_series_order(const rb_row *a, const rb_row *b);

/* `dated` points to each of `rows`, by series and then oldest first. The caller frees `items`. */
rb_lapses rb_find_lapses(const rb_row *rows, const rb_dated_row *dated, size_t count);

size_t rb_standing_lapses(rb_lapses lapses);
