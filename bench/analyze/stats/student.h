/* Critical values of Student's t, remembered because a suite asks for the same few. */
#pragma once

enum { RB_MAX_FREEDOM = 100 };

/* Starts zeroed but for `tail`. */
typedef struct rb_student {
    double tail; /* the chance of exceeding the critical value, on one side */
    double known[RB_MAX_FREEDOM + 1];
} rb_student;

/* `freedom` is at least 1. Past RB_MAX_FREEDOM it counts as that, which errs on the safe side. */
double rb_student_critical(rb_student *student, int freedom);
