/* Files that repeat one sweep on one device, and so can show what changed. */
#pragma once

#include "analyze/history/history.h"
#include "report/figures/curves.h"

typedef struct rb_run_file {
    const rb_row *rows; /* at least one */
    size_t count;
    const char *path;
    rb_phrase name; /* its label, commit or place in the order */
} rb_run_file;

typedef struct rb_run_files {
    rb_run_file *items; /* oldest first; at least two */
    size_t count;
    rb_short_text suffix; /* of their figures' file names */
} rb_run_files;

/* The latest few runs side by side. */
void rb_add_commits_figure(rb_figures *figures, const rb_run_files *runs);

/* The runs' rows, copied end to end, and each case's times over them. */
typedef struct rb_timeline {
    const rb_run_files *runs;
    rb_row *rows;
    rb_history history;
} rb_timeline;

/* The place among the runs of one of the timeline's rows. */
size_t rb_run_of(const rb_timeline *line, const rb_row *row);

/* The first few cases of the history. */
void rb_add_history_figure(rb_figures *figures, const rb_timeline *line);
