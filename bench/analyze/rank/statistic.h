/* One number that sums up a standing, such as its least speed. */
#pragma once

#include "support/error.h"
#include "table/matches.h"

typedef struct rb_statistic {
    size_t summary, quantity;
} rb_statistic;

/* From a name such as "mean-speed" or "losses". */
bool rb_parse_statistic(const char *name, rb_statistic *statistic, rb_error *error);

/* With its unit; and if it leaves out cases that have no value, with how many it takes in. */
void rb_write_statistic(FILE *stream, const rb_standing *standing, rb_statistic statistic);
