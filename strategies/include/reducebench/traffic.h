/* The bytes that a case reads and writes, which are all that a ceiling needs to know of it. */
#pragma once

#include <reducebench/indexing.h>

typedef struct rb_traffic {
    int64_t input, values, indices;
} rb_traffic;

/* A single result is too small to count, and the ceiling of --segments is that of the flat array.
 */
static inline rb_traffic rb_traffic_of(const rb_case *what) {
    const int64_t outputs = rb_scans(what) || (what->tensor && what->rows > 1) ? what->outputs : 0;
    const rb_traffic bytes = {
        what->n * (int64_t)rb_type_size(what->type),
        outputs * (int64_t)rb_type_size(rb_result_type(what->type, what->op)),
        rb_op_kind_of(what->op) == RB_KIND_ARG_EXTREME ? outputs * (int64_t)sizeof(int64_t) : 0};
    return bytes;
}
