/* The shape of a reduction: a strided tensor, the axes to reduce, and whether it scans. */
#ifndef REDUCEBENCH_TENSOR_H
#define REDUCEBENCH_TENSOR_H

#include <stdint.h>

enum { RB_MAX_RANK = 8 };

/* Results are dense, in C order: one for each position along the other axes, or in a scan one for
 * each element. An index counts along the reduced axes, in C order. */
typedef struct rb_tensor {
    uint32_t size; /* of this struct, as the driver knows it */
    int32_t rank;
    uint32_t axes; /* bit k is set if axis k is reduced */
    uint32_t scans;
    int64_t extents[RB_MAX_RANK];
    int64_t strides[RB_MAX_RANK]; /* in elements */
} rb_tensor;

#endif
