/* Finds steps and drift in a series of times, by penalised least squares over its segments. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct rb_level_change {
    bool is_drift;
    size_t from, to;            /* a step has to == from + 1: `to` is the first at the new level */
    double before_us, after_us; /* the fitted levels there */
} rb_level_change;

typedef struct rb_level_changes {
    rb_level_change *items; /* oldest first */
    size_t count;
} rb_level_changes;

typedef struct rb_level_search {
    double threshold;   /* as a fraction */
    double least_noise; /* of one time's logarithm, as its own rounds show it */
    size_t series;      /* how many are searched in all: more must not mean more false alarms */
    int freedom;        /* behind `least_noise`; 0 takes it as certain */
} rb_level_search;

/* The result is in the arena. */
rb_level_changes rb_find_level_changes(const double *times_us, size_t count,
                                       rb_level_search search);
