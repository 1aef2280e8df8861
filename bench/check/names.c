#include "check/names.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

const char *const rb_backend_names[2] = {"cuda", "cpu"};
#define TYPE_NAME(_, constant, name, ...) [constant] = #name,
const char *const rb_type_names[RB_TYPE_COUNT] = {RB_TYPE_TABLE(TYPE_NAME, )};
#define OP_NAME(_, constant, number, name, ...) [constant] = #name,
const char *const rb_op_names[RB_OP_END] = {RB_OP_TABLE(OP_NAME, )};
const char *const rb_data_names[RB_DATA_COUNT] = {"uniform", "signed", "normal", "ones",
                                                  "ramp",    "wide",   "cancel"};

int rb_find_name(const char *const *names, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++) {
        if (names[i] && strcmp(names[i], name) == 0) {
            return (int)i;
        }
    }
    return -1;
}

rb_number_text rb_scalar_text(rb_type type, uint64_t bits) {
    rb_number_text number;
    if (!rb_is_float(type)) {
        const uint64_t integer = rb_extended(type, bits);
        const bool negative = (integer & rb_sign_bit(type)) != 0;
        snprintf(number.text, sizeof number.text, "%s%" PRIu64, negative ? "-" : "",
                 negative ? 0 - integer : integer);
        return number;
    }
    const double value = rb_real_of(type, bits);
    snprintf(number.text, sizeof number.text, "%.*g", rb_width(type) == 64 ? 17 : 9,
             isnan(value) ? NAN : value);
    return number;
}
