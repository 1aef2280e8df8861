/* How a failure is told. */
#pragma once

#include "verify/examine.h"

#include <stdio.h>

typedef struct rb_failure {
    rb_verify_case failing; /* without an operation if the plug-in died before its first case */
    rb_verify_case shrunk;  /* a plainer one that was wrong in the same process */
    rb_status status;
    bool is_refusal;  /* which is no failure in a variant whose settings never launch */
    bool fails_alone; /* in a fresh process too, with no case ahead of it */
    char what[256], elements[200];
    const char *cause; /* NULL or a constant, so it means the same on both sides of the fork */
} rb_failure;

/* In the worker, while the failing input is staged. It has no cause yet. */
rb_failure rb_describe_failure(const rb_stage *stage, const rb_verify_case *one,
                               const rb_result *result);

/* Ends with a command that fails too: that of the one case if it fails alone, and otherwise that of
 * the whole verification. */
void rb_print_failure(const rb_verification *verification, const rb_failure *failure);
