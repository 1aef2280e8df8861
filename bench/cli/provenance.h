#pragma once

#include "run/sweep.h"

/* The cells that all rows of a run share. `commit` and `label` may be NULL. */
rb_row rb_provenance(const rb_sweep *sweep, int argc, char **argv, const char *commit,
                     const char *label);
