/* Rows grouped so that what differs inside a group is only size, strategy and launch shape. */
#pragma once

#include "table/row.h"

/* Borrows its rows. */
typedef struct rb_rows {
    const rb_row **items;
    size_t count;
} rb_rows;

/* One device, type, operator, kind of data, row length, offset and timing mode. */
typedef struct rb_workload {
    const rb_row *axes; /* any of its rows */
    rb_rows rows;       /* each case's latest row, by size, then strategy, own launch shape first */
    rb_rows replaced;   /* earlier rows of the same cases */
    rb_rows faults;     /* those of `rows` that were wrong or crashed */
    struct {
        rb_rows *items; /* slices of `rows`, one a size */
        size_t count;
    } sizes;
} rb_workload;

/* By device, with whole arrays before rows and scans. */
typedef struct rb_workloads {
    rb_workload *items;
    size_t count;
} rb_workloads;

/* What to keep. NULL keeps any. `device` is part of a name, and a `segment` of "" is no rows. */
typedef struct rb_workload_filter {
    const char *device, *type, *op, *data, *segment, *offset, *mode;
} rb_workload_filter;

bool rb_filter_keeps(const rb_workload_filter *filter, const rb_row *row);

/* The latest row is that with the latest timestamp, and then that which comes last. */
rb_workloads rb_group_workloads(const rb_row *rows, size_t count);
void rb_workloads_free(rb_workloads *workloads);

/* The axes of a workload, as bits. */
enum {
    RB_BY_DEVICE = 1 << 0,
    RB_BY_TYPE = 1 << 1,
    RB_BY_OP = 1 << 2,
    RB_BY_DATA = 1 << 3,
    RB_BY_SEGMENT = 1 << 4,
    RB_BY_OFFSET = 1 << 5,
    RB_BY_MODE = 1 << 6
};

unsigned rb_differing_axes(const rb_row *a, const rb_row *b);

static inline bool rb_alike_but_for(unsigned axes, const rb_row *a, const rb_row *b) {
    return !(rb_differing_axes(a, b) & ~axes);
}

/* Each is 0 for rows of the same workload, or of the same run. */
int rb_workload_order(const rb_row *a, const rb_row *b);
int rb_run_order(const rb_row *a, const rb_row *b);

bool rb_row_is_scan(const rb_row *row);

static inline bool rb_row_has_time(const rb_row *row) {
    return row && rb_status_is_timed(row->status);
}

/* Timed, and not a yardstick. */
static inline bool rb_row_is_result(const rb_row *row) {
    return rb_row_has_time(row) && row->status != RB_LIMIT;
}

static inline bool rb_row_may_win(const rb_row *row) {
    return row && row->status == RB_OK && !rb_row_doubt(row);
}

/* Such as "f32 sum, uniform data, rows of 32, steady", with only the given axes. To be freed. */
char *rb_workload_name(const rb_row *row, unsigned axes);

/* The rows of one size; none if it was not tried. */
rb_rows rb_rows_of_size(const rb_workload *workload, int64_t n);

/* Among the rows of one size: the strategy's row with its own launch shape, or its fastest if only
 * fixed shapes were tried. NULL if it has none. */
const rb_row *rb_standing_row(rb_rows size, const char *strategy);

/* The timed row to hold `row` against, such as its baseline's: from the same run if there is one.
 * NULL for a yardstick that was disturbed. */
const rb_row *rb_partner_row(const rb_workload *workload, const rb_row *row, const char *strategy);

bool rb_ceiling_was_disturbed(const rb_workload *workload, const rb_row *row);

/* The row's speed as a multiple of that partner's; NaN without one. */
double rb_speed_against(const rb_workload *workload, const rb_row *row, const char *strategy);
