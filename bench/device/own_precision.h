/* A framework may have no way to give the sum of bf16 but as a bf16. Such a result is allowed the
 * rounding of its own type. */
#pragma once

#include "model/scalar.h"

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

/* By a formula's own bounds: a negative scale allows anything, and a slack what rounding to a
 * narrow type explains. Near the end of the type's range, that may take either value to infinity.
 */
RB_SHARED bool rb_is_excused(rb_type type, uint64_t bits, uint64_t expected, double scale,
                             double slack) {
    if (scale < 0 || slack == 0) {
        return scale < 0;
    }
    const double most = rb_real_of(type, rb_highest_bits(type));
    const double got = rb_real_of(type, bits);
    const double want = fmin(fmax(rb_real_of(type, expected), -most), most);
    return !isnan(got) && fabs(fmin(fmax(got, -most), most) - want) <= slack;
}
