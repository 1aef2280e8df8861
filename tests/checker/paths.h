/* The cases that a kernel has separate code for. A member of the family is wrong on only one. */
#pragma once

#include <reducebench/strategy.h>
#include <stdbool.h>

/* How a tensor lies in memory. The offsets are from its first element. */
typedef struct layout {
    int64_t lowest, highest;
    bool repeats, rises, falls; /* a stride is 0; above the one before it; or below */
} layout;

static inline layout layout_of(const rb_tensor *tensor) {
    layout found = {0};
    for (int64_t axis = 0, before = 0; tensor && axis < tensor->rank; axis++) {
        const int64_t stride = tensor->strides[axis];
        if (tensor->extents[axis] > 1) {
            *(stride < 0 ? &found.lowest : &found.highest) += (tensor->extents[axis] - 1) * stride;
            found.repeats |= stride == 0;
            found.rises |= before && stride > before;
            found.falls |= before && stride < before;
            before = stride;
        }
    }
    return found;
}

/* X(constant, name, whether a call takes it) */
/* clang-format off */
#define PATH_TABLE(X) \
    X(WHOLE,        "whole-array",     rows == 1 && !is_tensor) \
    X(ONE_ROW,      "one-row",         rows == 1 && is_tensor) \
    X(SHORT_ROWS,   "short-rows",      rows > 1 && length > 0 && length <= 32) \
    X(MEDIUM_ROWS,  "medium-rows",     rows > 1 && length > 256 && length <= 4096) \
    X(LONG_ROWS,    "long-rows",       rows > 1 && length > 16384) \
    X(ROUND,        "round-length",    length > 0 && length % 1024 == 0) \
    X(ODD_LENGTH,   "odd-length",      length > 1024 && length % 2) \
    X(LAST_AXIS,    "last-axis",       what->shape == RB_ROWS || what->shape == RB_ROW_SCAN) \
    X(OUTER_AXIS,   "outer-axis",      rank == 2 && axes == 1) \
    X(LONG_COLUMNS, "long-columns",    rank == 2 && axes == 1 && length > 4096) \
    X(MIDDLE_AXIS,  "middle-axis",     rank == 3 && axes == 2) \
    X(BOTH_SIDES,   "both-sides",      rank == 3 && axes == 5) \
    X(MANY_OUTPUTS, "many-outputs",    rows > 4096) \
    X(MANY_OUTER,   "over-65535-outer", rank == 3 && axes == 2 && what->tensor->extents[0] > 65535) \
    X(RAGGED,       "ragged",          is_ragged) \
    X(FORTRAN,      "fortran-order",   is_dense && view.rises && !view.falls) \
    X(PERMUTED,     "permuted",        is_dense && view.rises && view.falls) \
    X(REVERSED,     "reversed",        view.lowest < 0) \
    X(BROADCAST,    "broadcast",       view.repeats) \
    X(GAPS,         "gaps",            what->n > 0 && view.highest - view.lowest >= what->n) \
    X(MISALIGNED,   "misaligned",      what->offset * (int64_t)rb_type_size(what->type) % 16 != 0) \
    X(LARGE,        "from-2^18",       what->n >= 1 << 18) \
    X(VERY_LARGE,   "from-2^22",       what->n >= 1 << 22) \
    X(FIRST_CALL,   "first-call",      is_first_call) \
    X(GIANT,        "from-2^31",       what->n >= (int64_t)1 << 31)
/* clang-format on */

#define PATH_CONSTANT(constant, ...) constant,
typedef enum path { PATH_TABLE(PATH_CONSTANT) PATHS } path;

static inline bool takes_path(path path, const rb_case *what, bool is_first_call) {
    const bool is_ragged = what->shape == RB_RAGGED || what->shape == RB_RAGGED_SCAN;
    const int64_t rows = what->rows;
    const int64_t length = is_ragged || !rows ? 0
                           : what->tensor     ? what->n / rows
                                              : what->row_length;
    const int rank = what->tensor ? what->tensor->rank : 0;
    const uint32_t axes = what->tensor ? what->tensor->axes : 0;
    const bool is_tensor = !what->given || what->given->rank > 1;
    const layout view = layout_of(what->given);
    const bool is_dense = view.lowest == 0 && view.highest == what->n - 1 && !view.repeats;
#define IS_TAKEN(constant, name, is_taken) (is_taken),
    const bool taken[] = {PATH_TABLE(IS_TAKEN)};
    return taken[path];
}
