/* What became of one strategy's cases, and which classes of input it was never tried on. */
#pragma once

#include "ops/table.h"

#include <stdio.h>

enum { RB_MOST_REASONS = 4, RB_TALLIED_OPERATIONS = RB_MOST_OPERATIONS + 1 };

/* Sets of classes, or of types. */
typedef struct rb_coverage {
    uint32_t offered, tried;
} rb_coverage;

/* It has no pointers, so a worker can send it. */
typedef struct rb_tally {
    int64_t passed, declined, too_slow, no_room;
    struct {
        int64_t count;
        char text[120];
    } reasons[RB_MOST_REASONS]; /* the first that it declined for */
    rb_coverage types, classes[RB_TALLIED_OPERATIONS];
    int failures;
    size_t failed_group; /* the last in which it failed, plus 1 */
    bool stopped;
    bool has_refused, has_launched; /* the second, on an input that is not empty */
} rb_tally;

/* `holds` is 0 if its values were never made. */
void rb_tally_input(rb_tally *tally, const rb_problem *problem, uint32_t holds, bool was_tried);
void rb_tally_declined(rb_tally *tally, const char *reason, int64_t count);
void rb_add_tally(rb_tally *total, const rb_tally *part);

bool rb_has_untried_class(const rb_tally *tally);

/* The outcome and the counts on one line. Then why it declined, and what was not tried. */
void rb_print_tally(FILE *stream, const char *title, const rb_tally *tally, bool quick);
