/* Where each case's time changed over many runs, as data. docs/gate.md explains the method. */
#pragma once

#include "analyze/history/findings.h"
#include "analyze/stats/change_points.h"

#include <stdio.h>

/* One case on one device. */
typedef struct rb_case_history {
    const rb_row **items; /* its timed rows, one a run, oldest first */
    size_t count;
    rb_level_changes changes; /* these index `items` */
} rb_case_history;

typedef struct rb_history {
    rb_case_history *items; /* in case order, yardsticks (status `limit`) included */
    size_t count;
    rb_history_findings findings;
    bool partial; /* some run is */
} rb_history;

typedef struct rb_history_options {
    double threshold; /* the smallest change that matters, as a fraction */
    bool keep_order;  /* take the rows as they stand, not by timestamp */
} rb_history_options;

/* Fails if only some rows have a timestamp, or one is not ISO 8601. */
bool rb_find_history(rb_rows rows, rb_history_options options, rb_history *result, rb_error *error);

typedef void rb_history_writer(FILE *stream, const rb_history *history);
rb_history_writer rb_write_history_text, rb_write_history_json;
