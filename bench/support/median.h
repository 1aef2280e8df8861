#pragma once

#include <stddef.h>

void rb_sort(double *values, size_t count);

/* Leaves the values in their order. NaN when there are none. */
double rb_median(const double *values, size_t count);

double rb_geometric_mean(const double *values, size_t count);

typedef struct rb_reals {
    double *items;
    size_t count;
} rb_reals;

/* Adds it in the arena, unless it is NaN. */
void rb_add_if_number(rb_reals *values, double value);

/* For putting the items of another list in order. */
typedef struct rb_score {
    size_t index;
    double value;
} rb_score;

typedef struct rb_scores {
    rb_score *items;
    size_t count;
} rb_scores;

/* Equal ones keep their order. */
int rb_lowest_score_first(const void *first, const void *second);
