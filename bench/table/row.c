#include "table/row.h"

#include <math.h>
#include <string.h>

const char *const rb_status_names[RB_STATUS_COUNT] = {"ok",      "inaccurate", "skipped", "wrong",
                                                      "crashed", "timeout",    "limit"};

bool rb_row_is_tensor(const rb_row *row) {
    return strchr(row->shape, 'x') != NULL || *row->strides;
}

static bool left_to_strategy(const char *axis) {
    return !*axis || strcmp(axis, "auto") == 0;
}

bool rb_row_has_own_launch(const rb_row *row) {
    return left_to_strategy(row->block) && left_to_strategy(row->grid) &&
           left_to_strategy(row->items);
}

/* A ceiling is only the best that we know, and a call of a microsecond is mostly overhead. */
bool rb_is_far_beyond(double time_us, double ceiling_us) {
    return 2 * time_us + 1 < ceiling_us;
}

/* What the memory's rating allows for the bytes that can't have been in the cache. */
static double least_time_on_paper_us(const rb_row *row) {
    if (row->bytes == RB_ABSENT || row->cache_bytes == RB_ABSENT) {
        return NAN;
    }
    return ((double)row->bytes - (double)row->cache_bytes) / row->peak_gb_per_s / 1e3;
}

bool rb_row_is_far_beyond(const rb_row *row) {
    const double least_us = fmax(row->ceiling_us, least_time_on_paper_us(row));
    return row->status != RB_LIMIT && rb_is_far_beyond(row->time_us, least_us);
}

bool rb_row_failed_battery(const rb_row *row) {
    return strcmp(row->battery, "failed") == 0;
}

const char *rb_row_doubt(const rb_row *row) {
    return rb_row_failed_battery(row)  ? "failed the battery"
           : rb_row_is_far_beyond(row) ? "far beyond the ceiling"
                                       : row->shared_doubt;
}

size_t rb_unversioned_length(const char *strategy) {
    return strcspn(strategy, "@");
}

bool rb_is_version_of(const char *strategy, const char *name) {
    const size_t length = rb_unversioned_length(strategy);
    return strlen(name) == length && strncmp(name, strategy, length) == 0;
}

const char *rb_baseline_name(const rb_row *row) {
    return strcmp(row->backend, "cpu") == 0 ? "cpu-serial" : "cub";
}

const char *rb_ceiling_name(const rb_row *row) {
    const char *suffix = strrchr(row->op, '-');
    static const char *const elementwise[] = {"cumsum", "cummax", "cummin"};
    bool scan = (row->ceiling && strcmp(row->ceiling, "copy-ceiling") == 0) ||
                (suffix && strcmp(suffix, "-scan") == 0);
    for (size_t i = 0; i < sizeof elementwise / sizeof *elementwise; i++) {
        scan |= strcmp(row->op, elementwise[i]) == 0;
    }
    return scan ? "copy-ceiling" : "read-ceiling";
}
