#pragma once

#include "verify/examine.h"

/* The classic mistake that a shrunk failure looks like, or NULL. The failing input is staged. */
const char *rb_likely_cause(const rb_stage *stage, const rb_probe *probe, const rb_result *result);
