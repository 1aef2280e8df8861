/* From a sweep's cases to rows. */
#pragma once

#include "run/ceiling.h"

#include <stdio.h>

/* Unless it is hidden, a case has rows once it has failed or been skipped, or has been both timed
 * and proved. */
bool rb_case_is_reportable(const rb_sweep_case *one);

/* Why a time of the case's can't win, as rb_row_doubt() will say of its row; or NULL. */
const char *rb_case_doubt_in_any_mode(const rb_sweep *sweep, const rb_sweep_case *one,
                                      const rb_ceiling ceilings[RB_MODE_COUNT]);

/* Writes the reportable cases, each row starting as a copy of `provenance`. Returns how many. */
size_t rb_write_results(FILE *stream, const rb_sweep *sweep, const rb_row *provenance);
