/* The files and filters that `best` and `report` both take. */
#pragma once

#include "cli/options.h"
#include "table/read/reader.h"

/* What to keep. NULL keeps any. `device` is part of a name, a `shape` of "" is no tensors, and a
 * `segment` of "" is no rows. */
typedef struct rb_filter {
    const char *device, *type, *op, *data, *shape, *axes, *segment, *offset, *mode;
} rb_filter;

/* clang-format off */
#define RB_FILTER_OPTIONS(filter)                                                                  \
    {"device", "TEXT", "only devices whose name has this in it", .text = &(filter).device},        \
    {"type", "NAME", "only this element type", .text = &(filter).type},                            \
    {"op", "NAME", "only this operator", .text = &(filter).op},                                    \
    {"data", "NAME", "only this kind of data", .text = &(filter).data},                            \
    {"shape", "SHAPE", "only this shape; '' for no tensors", .text = &(filter).shape},             \
    {"axes", "AXES", "only these axes, such as -1 or 0+2+3", .text = &(filter).axes},              \
    {"segment", "LENGTH", "only this row length; '' for no rows", .text = &(filter).segment, .shortest = 1}, \
    {"offset", "N", "only this offset", .text = &(filter).offset},                                 \
    {"mode", "NAME", "only this timing mode", .text = &(filter).mode}
/* clang-format on */

/* The rows that the filter keeps. File i's end before `ends[i]`, unless `ends` is NULL. Exits if a
 * file can't be read or no row is left. */
rb_table rb_read_selection(rb_strings paths, const rb_filter *filter, size_t *ends);
