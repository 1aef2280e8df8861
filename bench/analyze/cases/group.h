/* A group is the rows that compete with each other: they differ only in size, strategy and
 * settings. Settings are the launch shape and the parameters. */
#pragma once

#include "analyze/cases/row_list.h"
#include "support/units.h"

#include <string.h>

/* The rows of one size of one group, by rb_strategy_order. */
typedef struct rb_input_rows {
    const struct rb_group *group;
    rb_row_list rows;
    const rb_row *first; /* has the shape and the axes, if any row does */
} rb_input_rows;

typedef struct rb_inputs {
    const rb_input_rows **items;
    size_t count;
} rb_inputs;

/* One device, type, operator, kind of data, row length, offset, timing mode, tensor, keys and
 * attributes. So the group of a tensor has one size, and two shapes of equal size are never in one
 * group. */
typedef struct rb_group {
    const rb_row *first;  /* for the cells that all its rows share */
    rb_row_list rows;     /* each case's latest row, by size and then by rb_strategy_order */
    rb_row_list replaced; /* earlier rows of the same cases, in the same order */
    rb_row_list faults;   /* those of `rows` that were wrong or crashed, by strategy and params */
    rb_inputs inputs;     /* by size */
} rb_group;

/* By rb_group_order. */
typedef struct rb_groups {
    rb_group *items;
    size_t count;
} rb_groups;

/* The latest row is that with the latest timestamp, and then that which comes last. */
rb_groups rb_group_rows(rb_rows rows);

/* By device, mode, operator and type, with whole arrays before tensors. */
rb_inputs rb_list_inputs(rb_groups groups);

rb_inputs rb_inputs_in_mode(rb_inputs inputs, const char *mode);

/* Each case's latest row, group by group. */
rb_row_list rb_rows_of_groups(rb_groups groups);

/* Whether any of those is from a run that did not finish. */
bool rb_groups_are_partial(rb_groups groups);

/* The columns that make a group, as bits. */
enum {
    RB_BY_DEVICE = 1 << 0,
    RB_BY_TYPE = 1 << 1,
    RB_BY_OP = 1 << 2,
    RB_BY_DATA = 1 << 3,
    RB_BY_SEGMENT = 1 << 4,
    RB_BY_OFFSET = 1 << 5,
    RB_BY_MODE = 1 << 6,
    RB_BY_SHAPE = 1 << 7, /* with axes and strides */
    RB_BY_KEYS = 1 << 8,
    RB_BY_ATTRS = 1 << 9
};

unsigned rb_differing_columns(const rb_row *a, const rb_row *b);

/* Those that tell the inputs apart. A type is always named with its operator. */
unsigned rb_columns_to_name(rb_inputs inputs);

static inline bool rb_alike_but_for(unsigned columns, const rb_row *a, const rb_row *b) {
    return !(rb_differing_columns(a, b) & ~columns);
}

/* For types, operators and modes. Built-in ones keep the manual's order, and any other follows. */
int rb_name_order(const char *a, const char *b);

/* The highest ranks. `chained` is the cost in a program. `steady` is the quietest, but rewards a
 * kernel for overlapping its own next call. */
static inline int rb_mode_preference(const char *mode) {
    return strcmp(mode, "chained") == 0 ? 2 : strcmp(mode, "steady") == 0;
}

/* 0 for rows of one group. On each device whole arrays come first, then rows, scans, tensors and
 * reductions by key. Groups that differ only in tensor, keys and attributes are neighbours. */
int rb_group_order(const rb_row *a, const rb_row *b);

/* Each is 0 for rows of the same tensor, keys and attributes, or of the same run. */
int rb_operands_order(const rb_row *a, const rb_row *b);
int rb_run_order(const rb_row *a, const rb_row *b);

int rb_strategy_name_order(const rb_row *a, const rb_row *b);
int rb_variant_order(const rb_row *a, const rb_row *b); /* and by parameters */

static inline bool rb_same_strategy(const rb_row *a, const rb_row *b) {
    return strcmp(a->strategy, b->strategy) == 0;
}

/* By strategy, then by tuning level, then by settings. */
int rb_strategy_order(const rb_row *a, const rb_row *b);

/* 0 where nothing was set, 1 where only parameters were, and 2 for a fixed launch shape. */
int rb_tuning_level(const rb_row *row);

/* Such as "128" for TILE in "TILE=128 UNROLL=4"; NULL if there is no such name. */
const char *rb_setting_value(const char *settings, const char *name);

bool rb_row_is_scan(const rb_row *row);

static inline bool rb_row_is_keyed(const rb_row *row) {
    return *row->keys;
}

/* A yardstick whose time can't be trusted, as its note says. */
bool rb_row_is_disturbed(const rb_row *row);

/* Of the input's elements; NaN for a type that this program doesn't know. */
double rb_input_bytes(const rb_row *row);

static inline bool rb_row_has_time(const rb_row *row) {
    return row && rb_status_is_timed(row->status);
}

/* Timed, and not a yardstick. */
static inline bool rb_row_is_result(const rb_row *row) {
    return row && (row->status == RB_OK || row->status == RB_INACCURATE);
}

static inline bool rb_row_is_doubted(const rb_row *row) {
    return rb_row_is_result(row) && rb_row_doubt(row);
}

/* Neither skipped nor a yardstick. */
static inline bool rb_row_is_judged(const rb_row *row) {
    return row && row->status != RB_SKIPPED && row->status != RB_LIMIT;
}

static inline bool rb_row_may_win(const rb_row *row) {
    return row && row->status == RB_OK && !rb_row_doubt(row);
}

/* Such as "f32 sum, uniform data, rows of 32, steady", with only the given columns. */
const char *rb_group_name(const rb_row *row, unsigned columns);

/* The same with its size or shape, such as "f32 sum 8192x8192, axis 0, steady". */
const char *rb_input_name(const rb_row *row, unsigned columns);

/* "auto", or such as "block 256, items 4, TILE=128". */
const char *rb_settings_name(const rb_row *row);

/* NULL, and no rows, for a size that was not tried. */
const rb_input_rows *rb_input_of_size(const rb_group *group, int64_t n);
rb_row_list rb_rows_of_size(const rb_group *group, int64_t n);

/* Whether its strategy, with those parameters, was wrong or crashed at any size or launch shape. */
bool rb_variant_has_fault(const rb_group *group, const rb_row *row);

/* These search a list that is sorted by rb_strategy_order, and give NULL if it has no such row. */
const rb_row *rb_least_tuned_row(rb_row_list rows, const char *strategy);
const rb_row *rb_row_with_settings(rb_row_list rows, const rb_row *like);

/* The row that represents a strategy at one size: the fastest of its lowest tuning level. */
const rb_row *rb_strategy_row(rb_row_list size, const char *strategy);

/* Another strategy's timed row for the same input, from the same run if there is one. NULL if there
 * is none, or it is a yardstick that was disturbed. */
const rb_row *rb_paired_row(const rb_group *group, const rb_row *row, const char *strategy);

/* The row's speed as a multiple of the baseline's; NaN without one. */
double rb_speedup(const rb_group *group, const rb_row *row);

/* The yardstick's time for the row's input, or without its row the cell `ceiling_us`. NaN if there
 * is neither, or the yardstick was disturbed. */
double rb_ceiling_time(const rb_group *group, const rb_row *row);

/* The row's bandwidth over the ceiling's; NaN without one. Older yardsticks moved only the input's
 * bytes, so this is not always the ratio of the times. */
double rb_ceiling_share(const rb_group *group, const rb_row *row);

bool rb_ceiling_was_disturbed(const rb_group *group, const rb_row *row);
