/* How a failure is told. */
#pragma once

#include "verify/examine.h"

#include <stdio.h>

typedef struct rb_failure {
    rb_attempt attempt;
    rb_status status;
    char what[256], cause[160], elements[200];
} rb_failure;

/* In the worker, once the failing input is staged. */
rb_failure rb_explain_failure(const rb_stage *stage, const rb_attempt *attempt,
                              const rb_result *result);

/* Ends with the command that reproduces it. */
void rb_print_failure(FILE *stream, const rb_axes *axes, const rb_failure *failure);
