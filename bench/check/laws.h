/* What a user's operator must obey before a parallel reduction of it means anything. */
#pragma once

#include "model/problem.h"

typedef struct rb_laws {
    char *broken; /* a counter-example for each broken law, or NULL; the caller frees it */
    bool commutative;
} rb_laws;

/* Tests identity, associativity and commutativity on small, sampled and edge values. */
rb_laws rb_test_laws(const rb_user_op *user);
