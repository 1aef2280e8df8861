/* Files that repeat one sweep on one device, and so can show what changed. */
#pragma once

#include "analyze/history/history.h"
#include "report/figures/figure.h"

typedef struct rb_runs {
    rb_file *items; /* oldest first; at least two, each with a row */
    size_t count;
    rb_strings names; /* their labels, commits or places in the order */
    size_t number;    /* among the report's lists of runs */
    rb_rows rows;     /* copied end to end */
    rb_history history;
} rb_runs;

/* The place among the runs of one of `rows`. */
size_t rb_run_of(const rb_runs *runs, const rb_row *row);

/* The latest few runs side by side. */
void rb_add_commits_figure(rb_figures *figures, const rb_runs *runs);

/* The first few cases of the history. */
void rb_add_history_figure(rb_figures *figures, const rb_runs *runs);
