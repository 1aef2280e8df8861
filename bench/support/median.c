#include "support/median.h"

#include "support/arena.h"
#include "support/sort.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int ascending(const void *left, const void *right) {
    return RB_ORDER(*(const double *)left, *(const double *)right);
}

void rb_sort(double *values, size_t count) {
    if (count > 1) {
        qsort(values, count, sizeof *values, ascending);
    }
}

double rb_median(const double *values, size_t count) {
    if (count == 0) {
        return NAN;
    }
    double *sorted = memcpy(rb_allocate(count, sizeof *sorted), values, count * sizeof *sorted);
    rb_sort(sorted, count);
    const double median = (sorted[(count - 1) / 2] + sorted[count / 2]) / 2;
    free(sorted);
    return median;
}

double rb_geometric_mean(const double *values, size_t count) {
    double log_sum = 0;
    for (size_t i = 0; i < count; i++) {
        log_sum += log(values[i]);
    }
    return exp(log_sum / (double)count);
}

void rb_add_if_number(rb_reals *values, double value) {
    if (!isnan(value)) {
        RB_ADD(values, value);
    }
}

int rb_lowest_score_first(const void *first, const void *second) {
    const rb_score *a = first, *b = second;
    return a->value != b->value ? RB_ORDER(a->value, b->value) : RB_ORDER(a->index, b->index);
}
