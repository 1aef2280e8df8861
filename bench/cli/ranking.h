#pragma once

#include "run/sweep.h"

#include <stdio.h>

/* For each input, the strategies from fastest to slowest, each at its best launch shape. One whose
 * time is in doubt is marked, and comes after the rest. */
void rb_print_ranking(FILE *stream, const rb_sweep *sweep, const rb_row *provenance);

/* Lists the wrong, crashed and timed-out cases, and returns how many there are. */
size_t rb_print_findings(FILE *stream, const rb_sweep *sweep);
