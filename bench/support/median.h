#pragma once

#include <stddef.h>

void rb_sort(double *values, size_t count);

/* Leaves the values in their order. NaN when there are none. */
double rb_median(const double *values, size_t count);

double rb_geometric_mean(const double *values, size_t count);
