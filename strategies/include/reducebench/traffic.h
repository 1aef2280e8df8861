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
    const rb_traffic bytes = {
        what->input_bytes, outputs * (int64_t)rb_type_size(what->output_types[0]),
        (op.outputs - 1) * outputs * (int64_t)rb_type_size(what->output_types[1])};
    return bytes;
}

/* Of an output that has a value for each element. Any other is too small to count beside those. */
static inline int64_t rb_element_output_bytes(const rb_case *what, int output) {
    return what->output_counts[output] == what->n
               ? what->n * (int64_t)rb_type_size(what->output_types[output])
               : 0;
}

/* Whether it is no scan, and has more than one input or output, as a norm has. Ragged rows have no
 * tensor, so there a second input shows in that it would not fit in the output. */
static inline int rb_has_other_operands(const rb_case *what) {
    const int64_t each = what->n * (int64_t)rb_type_size(what->type);
    if (what->written) {
        return what->input_bytes != each || what->output_counts[1] > 0;
    }
    return what->input_bytes > each && what->input_bytes > rb_traffic_of(what).values;
}

static inline int64_t rb_bytes_of_operands(const rb_case *what) {
    int64_t bytes = what->input_bytes;
    for (int k = 0; k < RB_MOST_OUTPUTS; k++) {
        bytes += rb_element_output_bytes(what, k);
    }
    return bytes;
}
