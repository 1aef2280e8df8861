#include "support/median.h"

#include "support/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int ascending(const void *left, const void *right) {
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

void rb_sort(double *values, size_t count) {
    qsort(values, count, sizeof *values, ascending);
}

double rb_median(const double *values, size_t count) {
    if (count == 0) {
        return NAN;
    }
    double *sorted = rb_allocate(count, sizeof *sorted);
    memcpy(sorted, values, count * sizeof *sorted);
    rb_sort(sorted, count);
    const double median = (sorted[(count - 1) / 2] + sorted[count / 2]) / 2;
    free(sorted);
    return median;
}
