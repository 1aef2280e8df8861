/* --search-for: spends few rounds on a strategy's slow settings, and all of them on its fastest. */
#pragma once

#include "run/rounds.h"

#include <stdio.h>

/* In place of rb_run_rounds(). After about `seconds` of searching, the leaders and their rivals are
 * measured afresh, in the sweep's own number of rounds. */
rb_worker_end rb_search(rb_sweep *sweep, double seconds, const rb_observer *observer);

/* A line on how far it got. */
void rb_print_search(FILE *stream, const rb_sweep *sweep);
