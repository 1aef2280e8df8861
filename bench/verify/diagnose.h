#pragma once

#include "verify/examine.h"

/* The classic mistake that the evidence shows, or NULL. It tries the strategy on other inputs of
 * the failing one's shape. */
const char *rb_likely_cause(rb_examiner *examiner, const rb_verify_case *one,
                            const rb_result *result);

/* The same for a crash or a hang, from the worker's last words. */
const char *rb_likely_cause_of_crash(const rb_request *request, const rb_verify_input *input,
                                     const char *message);
