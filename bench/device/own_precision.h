/* A framework may have no way to give the sum of bf16 but as a bf16. Such a result is allowed the
 * rounding of its own type. */
#pragma once

#include "model/scalar.h"

/* For the last few steps, such as a logarithm and an addition, and not for a long chain. */
enum { RB_OWN_ROUNDINGS = 4 };

typedef struct rb_own_precision {
    bool applies;
    rb_type type;
    bool counts_scale; /* errors are relative to the scale, as well as to the answer */
    double least_scale;
} rb_own_precision;

/* Both values are of the driver's `type`. */
RB_SHARED bool rb_is_near_enough(const rb_own_precision *own, rb_type type, uint64_t bits,
                                 uint64_t expected, double scale) {
    if (!own->applies) {
        return false;
    }
    const double got = rb_real_of(type, bits);
    const double want = rb_real_of(type, expected);
    const double size = fmax(fmax(fabs(want), own->least_scale), own->counts_scale ? scale : 0);
    const double leeway =
        RB_OWN_ROUNDINGS * fmax(ldexp(size, -rb_precision(own->type)), rb_real_of(own->type, 1));
    const bool overflows = fabs(want) + leeway > rb_real_of(own->type, rb_highest_bits(own->type));
    return isfinite(want) &&
           (isinf(got) ? overflows && got * want > 0 : fabs(got - want) <= leeway);
}
