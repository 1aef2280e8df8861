/* Files that repeat one sweep on one device, and so can show what changed. */
#pragma once

#include "report/curves.h"

typedef struct rb_run {
    const rb_row *rows; /* at least one */
    size_t count;
    const char *path;
    rb_phrase name; /* its label, commit or place in the order */
} rb_run;

typedef struct rb_runs {
    rb_run *items; /* oldest first; at least two */
    size_t count;
    rb_short_text suffix; /* of their figures' file names */
} rb_runs;

/* The latest few runs side by side. */
void rb_add_commits_figure(rb_document *document, const rb_runs *runs);

/* A figure and a table of the change points. */
void rb_write_history(rb_document *document, const rb_runs *runs);

/* The page lists so many cases at most, worst first. */
enum { RB_MOST_CHANGES = 30 };
