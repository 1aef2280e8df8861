/* The bytes that a case reads and writes, which are all that a ceiling needs to know of it. */
#pragma once

#include <reducebench/indexing.h>

typedef struct rb_traffic {
    int64_t input;          /* of all the inputs, which the driver lays one after the other */
    int64_t values, second; /* of each output */
} rb_traffic;

/* A single result is too small to count, and the ceiling of --segments is that of the flat array.
 */
static inline rb_traffic rb_traffic_of(const rb_case *what) {
    const rb_op_info op = rb_op_info_of(what->op);
    const int64_t outputs = rb_scans(what) || (what->tensor && what->rows > 1) ? what->outputs : 0;
    const int64_t keys =
        what->tensor && what->shape == RB_KEYED ? rb_keyed_layout_of(what).positions : 0;
    const int64_t values = rb_counts_keys(what) ? 0 : op.inputs * what->n;
    const rb_traffic bytes = {
        values * (int64_t)rb_type_size(what->type) + keys * (int64_t)rb_type_size(what->key_type),
        outputs * (int64_t)rb_type_size(what->output_types[0]),
        (op.outputs - 1) * outputs * (int64_t)rb_type_size(what->output_types[1])};
    return bytes;
}
