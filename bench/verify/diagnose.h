#pragma once

#include "verify/examine.h"

/* The classic mistake that a shrunk failure looks like, or NULL. The failing input is staged. */
const char *rb_likely_cause(const rb_stage *stage, const rb_verify_input *input,
                            const rb_result *result);

/* The same for a crash or a hang, from the worker's last words. */
const char *rb_likely_cause_of_crash(const rb_axes *axes, const rb_verify_input *input,
                                     const char *message);
