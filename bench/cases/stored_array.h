/* An array as a file's header describes it, whatever the format. */
#pragma once

#include "support/error.h"

#include <reducebench/types.h>
#include <stddef.h>

enum { RB_MAX_STORED_RANK = 64, RB_MAX_TENSOR_NAME = 512 };

typedef struct rb_stored_array {
    rb_type type;
    bool big_endian, fortran_order;
    int rank;
    int64_t extents[RB_MAX_STORED_RANK];
    size_t start;                  /* of the elements, which the file may be too short for */
    char name[RB_MAX_TENSOR_NAME]; /* empty if the file has no other array */
} rb_stored_array;

/* -1 if there are too many to count. */
static inline int64_t rb_stored_count(const rb_stored_array *stored) {
    int64_t count = 1;
    bool overflows = false;
    for (int axis = 0; axis < stored->rank; axis++) {
        overflows |= __builtin_mul_overflow(count, stored->extents[axis], &count);
        overflows &= stored->extents[axis] != 0;
    }
    return overflows ? -1 : count;
}
