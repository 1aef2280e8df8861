#include "check/names.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

const char *const rb_backend_names[2] = {"cuda", "cpu"};
const char *const rb_type_names[RB_TYPE_COUNT] = {"i8", "i32", "i64", "f16", "bf16", "f32", "f64"};
const char *const rb_op_names[RB_OP_COUNT] = {"sum", "asum",   "sumsq", "min",
                                              "max", "argmin", "argmax"};
const char *const rb_data_names[RB_DATA_COUNT] = {"uniform", "signed", "normal", "ones",
                                                  "ramp",    "wide",   "cancel"};

int rb_find_name(const char *const *names, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++) {
        if (strcmp(names[i], name) == 0) {
            return (int)i;
        }
    }
    return -1;
}

rb_number_text rb_scalar_text(rb_type type, uint64_t bits) {
    rb_number_text number;
    if (!rb_is_float(type)) {
        snprintf(number.text, sizeof number.text, "%" PRId64, rb_integer_of(type, bits));
        return number;
    }
    const double value = rb_real_of(type, bits);
    snprintf(number.text, sizeof number.text, "%.*g", type == RB_F64 ? 17 : 9,
             isnan(value) ? NAN : value);
    return number;
}
