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
    const rb_traffic bytes = {op.inputs * what->n * (int64_t)rb_type_size(what->type),
                              outputs * (int64_t)rb_type_size(what->output_types[0]),
                              (op.outputs - 1) * outputs *
                                  (int64_t)rb_type_size(what->output_types[1])};
    return bytes;
}
