/* One number that sums up a standing, such as its least speed. */
#pragma once

#include "analyze/rank/standing.h"

/* For a name such as "mean-speed" or "losses"; NULL for any other. It has its unit, and if it
 * leaves out cases that have no value, how many it takes in. */
const char *rb_statistic_text(const rb_standing *standing, const char *name);
