/* Where cases broke, became yardsticks or vanished, over many runs. */
#pragma once

#include "analyze/cases/row_list.h"

typedef struct rb_dated_row {
    const rb_row *row;
    double when;
} rb_dated_row;

/* A stretch of runs in which one case had the same fault. */
typedef struct rb_history_finding {
    const char *what;    /* a status, a doubt or "missing" */
    const rb_row *row;   /* of the case */
    const rb_row *after; /* the case's row before it; NULL if it began so */
    const rb_row *at;    /* a row of the first run that shows it */
    const rb_row *until; /* a row of the first run that no longer does; NULL if it still stands */
} rb_history_finding;

typedef struct rb_history_findings {
    rb_history_finding *items; /* by case, and then oldest first */
    size_t count;
} rb_history_findings;

/* `dated` points to each of `rows`, by case and device and then oldest first. */
rb_history_findings rb_find_findings(rb_rows rows, const rb_dated_row *dated);

size_t rb_open_findings(rb_history_findings findings);
