#include "analyze/workload.h"

#include "analyze/doubt.h"
#include "analyze/timestamp.h"
#include "support/memory.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool allows(const char *wanted, const char *value) {
    return !wanted || strcmp(wanted, value) == 0;
}

bool rb_filter_keeps(const rb_workload_filter *filter, const rb_row *row) {
    return (!filter->device || strcasestr(row->device, filter->device)) &&
           allows(filter->type, row->type) && allows(filter->op, row->op) &&
           allows(filter->data, row->data) && allows(filter->segment, row->segment) &&
           allows(filter->mode, row->mode) &&
           (!filter->offset || strtoll(filter->offset, NULL, 10) == row->offset);
}

bool rb_row_is_scan(const rb_row *row) {
    return strcmp(rb_ceiling_name(row), "copy-ceiling") == 0;
}

unsigned rb_differing_axes(const rb_row *a, const rb_row *b) {
    const bool device = strcmp(a->device, b->device) != 0 || strcmp(a->backend, b->backend) != 0;
    return (device ? RB_BY_DEVICE : 0U) | (strcmp(a->type, b->type) != 0 ? RB_BY_TYPE : 0U) |
           (strcmp(a->op, b->op) != 0 ? RB_BY_OP : 0U) |
           (strcmp(a->data, b->data) != 0 ? RB_BY_DATA : 0U) |
           (strcmp(a->segment, b->segment) != 0 ? RB_BY_SEGMENT : 0U) |
           (a->offset != b->offset ? RB_BY_OFFSET : 0U) |
           (strcmp(a->mode, b->mode) != 0 ? RB_BY_MODE : 0U);
}

static void extend(char **name, const char *separator, const char *before, const char *value,
                   const char *after) {
    if (*value) {
        char *longer =
            rb_format("%s%s%s%s%s", *name, **name ? separator : "", before, value, after);
        free(*name);
        *name = longer;
    }
}

char *rb_workload_name(const rb_row *row, unsigned axes) {
    char offset[24] = "";
    if (row->offset != 0) {
        snprintf(offset, sizeof offset, "%" PRId64, row->offset);
    }
    char *name = rb_format("%s", axes & RB_BY_DEVICE ? row->device : "");
    extend(&name, ": ", "", axes & RB_BY_TYPE ? row->type : "", "");
    extend(&name, " ", "", axes & RB_BY_OP ? row->op : "", "");
    extend(&name, ", ", "", axes & RB_BY_DATA ? row->data : "", " data");
    extend(&name, ", ", "rows of ", axes & RB_BY_SEGMENT ? row->segment : "", "");
    extend(&name, ", ", "offset ", axes & RB_BY_OFFSET ? offset : "", "");
    extend(&name, ", ", "", axes & RB_BY_MODE ? row->mode : "", "");
    return name;
}

/* Orders "" before all, and 8 before 16. */
static int by_text(const char *a, const char *b) {
    return a == b ? 0 : strverscmp(a, b);
}

static int by_number(int64_t a, int64_t b) {
    return (a > b) - (a < b);
}

/* The usual names keep the manual's order; any other follows them. */
static int by_custom(const char *a, const char *b) {
    static const char *const usual[] = {
        "i8",  "i32", "i64",    "f16",    "bf16", "f32",     "f64",    "sum", "asum",  "sumsq",
        "min", "max", "argmin", "argmax", "cold", "chained", "steady", "hot", "dirty", "host"};
    const int order = by_text(a, b);
    for (size_t i = 0; order && i < RB_COUNT(usual); i++) {
        const int found = (strcmp(b, usual[i]) == 0) - (strcmp(a, usual[i]) == 0);
        if (found) {
            return found;
        }
    }
    return order;
}

#define THEN(comparison) order = order ? order : (comparison)

int rb_workload_order(const rb_row *a, const rb_row *b) {
    int order = by_text(b->backend, a->backend); /* cuda before cpu */
    THEN(by_text(a->device, b->device));
    THEN(a->op == b->op ? 0 : rb_row_is_scan(a) - rb_row_is_scan(b));
    THEN(by_text(a->segment, b->segment));
    THEN(by_custom(a->type, b->type));
    THEN(by_custom(a->op, b->op));
    THEN(by_text(a->data, b->data));
    THEN(by_number(a->offset, b->offset));
    THEN(by_custom(a->mode, b->mode));
    return order;
}

int rb_run_order(const rb_row *a, const rb_row *b) {
    int order = by_text(a->run, b->run);
    THEN(by_text(a->timestamp, b->timestamp));
    THEN(by_text(a->commit, b->commit));
    THEN(by_text(a->label, b->label));
    return order;
}

static int by_case(const rb_row *a, const rb_row *b) {
    int order = rb_workload_order(a, b);
    THEN(by_number(a->n, b->n));
    THEN(by_text(a->strategy, b->strategy));
    THEN(rb_row_has_own_launch(b) - rb_row_has_own_launch(a));
    THEN(by_text(a->block, b->block));
    THEN(by_text(a->grid, b->grid));
    THEN(by_text(a->items, b->items));
    return order;
}

static int by_case_latest_first(const void *first, const void *second) {
    const rb_row *a = *(const rb_row *const *)first, *b = *(const rb_row *const *)second;
    int order = by_case(a, b);
    THEN(rb_timestamp_order(b->timestamp, a->timestamp));
    THEN((b > a) - (b < a));
    return order;
}

static void slice_by_size(rb_workload *workload) {
    const rb_rows rows = workload->rows;
    for (size_t i = 0; i < rows.count; i++) {
        if (i == 0 || rows.items[i]->n != rows.items[i - 1]->n) {
            RB_APPEND(&workload->sizes, (rb_rows){rows.items + i, 0});
        }
        workload->sizes.items[workload->sizes.count - 1].count++;
    }
}

rb_workloads rb_group_workloads(const rb_row *rows, size_t count) {
    const rb_row **sorted = rb_allocate(count, sizeof(const rb_row *));
    for (size_t i = 0; i < count; i++) {
        sorted[i] = &rows[i];
    }
    qsort(sorted, count, sizeof(const rb_row *), by_case_latest_first);
    rb_workloads workloads = {0};
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || rb_workload_order(sorted[i - 1], sorted[i]) != 0) {
            RB_APPEND(&workloads, (rb_workload){.axes = sorted[i]});
        }
        rb_workload *workload = &workloads.items[workloads.count - 1];
        const bool repeats = i > 0 && by_case(sorted[i - 1], sorted[i]) == 0;
        rb_rows *list = repeats ? &workload->replaced : &workload->rows;
        RB_APPEND(list, sorted[i]);
        if (!repeats && (sorted[i]->status == RB_WRONG || sorted[i]->status == RB_CRASHED)) {
            RB_APPEND(&workload->faults, sorted[i]);
        }
    }
    free(sorted);
    for (size_t i = 0; i < workloads.count; i++) {
        slice_by_size(&workloads.items[i]);
    }
    return workloads;
}

void rb_workloads_free(rb_workloads *workloads) {
    for (size_t i = 0; i < workloads->count; i++) {
        free(workloads->items[i].rows.items);
        free(workloads->items[i].replaced.items);
        free(workloads->items[i].faults.items);
        free(workloads->items[i].sizes.items);
    }
    free(workloads->items);
    *workloads = (rb_workloads){0};
}

rb_rows rb_rows_of_size(const rb_workload *workload, int64_t n) {
    for (size_t i = 0; i < workload->sizes.count; i++) {
        if (workload->sizes.items[i].items[0]->n == n) {
            return workload->sizes.items[i];
        }
    }
    return (rb_rows){0};
}

const rb_row *rb_standing_row(rb_rows size, const char *strategy) {
    const rb_row *found = NULL;
    for (size_t i = 0; i < size.count; i++) {
        const rb_row *row = size.items[i];
        if (strcmp(row->strategy, strategy) != 0) {
            continue;
        }
        if (rb_row_has_own_launch(row)) {
            return row;
        }
        if (!rb_row_has_time(found) || (rb_row_has_time(row) && row->time_us < found->time_us)) {
            found = row;
        }
    }
    return found;
}

static const rb_row *timed_partner(const rb_workload *workload, const rb_row *row,
                                   const char *strategy) {
    const rb_row *latest = rb_standing_row(rb_rows_of_size(workload, row->n), strategy);
    if (latest && strcmp(latest->run, row->run) != 0) {
        for (size_t i = 0; i < workload->replaced.count; i++) {
            const rb_row *earlier = workload->replaced.items[i];
            if (earlier->n == row->n && strcmp(earlier->run, row->run) == 0 &&
                by_case(earlier, latest) == 0 && rb_row_has_time(earlier)) {
                return earlier;
            }
        }
    }
    return rb_row_has_time(latest) ? latest : NULL;
}

const rb_row *rb_partner_row(const rb_workload *workload, const rb_row *row, const char *strategy) {
    const rb_row *partner = timed_partner(workload, row, strategy);
    return partner && !rb_row_is_disturbed(partner) ? partner : NULL;
}

bool rb_ceiling_was_disturbed(const rb_workload *workload, const rb_row *row) {
    const rb_row *ceiling = timed_partner(workload, row, rb_ceiling_name(row));
    return ceiling && rb_row_is_disturbed(ceiling);
}

double rb_speed_against(const rb_workload *workload, const rb_row *row, const char *strategy) {
    const rb_row *partner = rb_row_has_time(row) ? rb_partner_row(workload, row, strategy) : NULL;
    return partner ? partner->time_us / row->time_us : NAN;
}
