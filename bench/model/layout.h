/* How the fields of one element or result lie in memory. */
#pragma once

#include "model/scalar.h"

enum { RB_MAX_FIELDS = 8 };

/* A scalar is one field. A user's operator may have a struct of several. */
typedef struct rb_layout {
    int64_t size, fields;
    rb_type type[RB_MAX_FIELDS];
    int32_t offset[RB_MAX_FIELDS];
} rb_layout;

/* From an array of structs, or where `second` is set from an array for each field. */
__attribute__((nonnull(2))) RB_SHARED uint64_t rb_load_field(const rb_layout *layout,
                                                             const char *values, const char *second,
                                                             int64_t output, int64_t field) {
    if (second) {
        return rb_load_bits(layout->type[field], field ? second : values, output);
    }
    return rb_load_bits(layout->type[field], values + output * layout->size + layout->offset[field],
                        0);
}
