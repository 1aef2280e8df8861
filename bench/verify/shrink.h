/* The search for a smaller case that fails too. */
#pragma once

#include "verify/examine.h"

/* Simplifies the case while it keeps failing, for a second or two. */
void rb_shrink(rb_examiner *examiner, rb_verify_case *one);
