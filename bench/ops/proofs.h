/* The two kinds of proof data that operations choose from. */
#pragma once

#include "model/problem.h"

/* Small whole steps whose total is exact in any order. A row too long for that has them at every
 * so many elements, and each pass shifts them. */
typedef struct rb_steps_rule {
    int spare_bits;  /* of the result, so that half a step is many roundings of it */
    bool is_uniform; /* every step is the least, and positive */
    double between;  /* the float between them; an integer is 0 */
} rb_steps_rule;

void rb_prove_by_steps(rb_problem *proof, rb_steps_rule rule);
int64_t rb_passes_of_steps(const rb_problem *problem);
/* For a result with spare bits, whose steps are so sparse that on long rows a sample must do. */
int64_t rb_some_passes_of_steps(const rb_problem *problem);

/* One value, and a single other: last, then first, then anywhere. */
enum { RB_NEEDLE_PASSES = 3 };
void rb_prove_by_needle(rb_problem *proof, double usual, double needle, int64_t pass);
int64_t rb_passes_of_needle(const rb_problem *problem);

/* A marker where there are only zero and one: the other, half of the times that it `may_differ`. */
uint64_t rb_other_truth(const rb_problem *background, bool may_differ, uint64_t random);
