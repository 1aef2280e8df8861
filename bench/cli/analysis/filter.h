/* Options that keep only some rows. They are written as for `run`. */
#pragma once

#include "cli/options.h"
#include "table/read/reader.h"

/* As typed; NULL keeps any. */
typedef struct rb_filter {
    const char *device, *backend, *strategies, *types, *ops, *data, *sizes, *above, *up_to;
    const char *shapes, *axes, *cases, *segments, *offsets, *blocks, *grids, *items, *modes;
    rb_strings parameters;
} rb_filter;

/* clang-format off */
#define RB_FILTER_OPTIONS(filter) \
    {"device", "TEXT", "only devices whose name has this in it", .text = &(filter).device}, \
    {"backend", "NAME", "only cuda or cpu", .text = &(filter).backend}, \
    {"strategies", "LIST", "only these names or globs, and the yardsticks", .text = &(filter).strategies}, \
    {"types", "LIST", "only these element types", .text = &(filter).types}, \
    {"ops", "LIST", "only these operators", .text = &(filter).ops}, \
    {"data", "LIST", "only these kinds of data", .text = &(filter).data}, \
    {"sizes", "LIST", "only these numbers of elements", .text = &(filter).sizes}, \
    {"above", "SIZE", "only larger inputs: elements, or bytes as in 128MiB", .text = &(filter).above}, \
    {"up-to", "SIZE", "only inputs no larger, likewise", .text = &(filter).up_to}, \
    {"shapes", "LIST", "only these shapes; '' for no tensors", .text = &(filter).shapes}, \
    {"axes", "LIST", "only these axes, such as -1 or 0+2+3", .text = &(filter).axes}, \
    {"cases", "FILE.csv", "only the cases that this file lists", .text = &(filter).cases}, \
    {"segments", "LIST", "only these row lengths; '' for no rows", .text = &(filter).segments}, \
    {"offsets", "LIST", "only these offsets", .text = &(filter).offsets}, \
    {"blocks", "LIST", "only these block sizes, where there is a choice", .text = &(filter).blocks}, \
    {"grids", "LIST", "only these grid sizes, likewise", .text = &(filter).grids}, \
    {"items", "LIST", "only these items a thread, likewise", .text = &(filter).items}, \
    {"param", "NAME=LIST", "only these values of a parameter; may be repeated", .many = &(filter).parameters}, \
    {"modes", "LIST", "only these timing modes", .text = &(filter).modes}
/* clang-format on */

/* The options, parsed. It lasts as long as the process. */
typedef struct rb_conditions {
    struct rb_condition *items;
    size_t count;
} rb_conditions;

/* Exits on a mistake. */
rb_conditions rb_parse_filter(const rb_filter *filter);

/* Whether each row is kept, for as long as the process lasts. If an option leaves none, exits with
 * what `source` has instead. */
const bool *rb_match_rows(const rb_table *table, rb_conditions conditions, const char *source);
