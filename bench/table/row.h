/* One case in one timing mode: all that passes from measuring to analysis. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { RB_SCHEMA = 1 };

/* An empty cell is RB_ABSENT in an integer, NaN in a double, and "" in text, never NULL. */
#define RB_ABSENT INT64_MIN

typedef enum rb_status {
    RB_OK,
    RB_INACCURATE,
    RB_SKIPPED,
    RB_WRONG,
    RB_CRASHED,
    RB_TIMEOUT,
    RB_LIMIT,
    RB_STATUS_COUNT
} rb_status;

extern const char *const rb_status_names[RB_STATUS_COUNT];

static inline bool rb_status_is_finding(rb_status status) {
    return status == RB_WRONG || status == RB_CRASHED || status == RB_TIMEOUT;
}

static inline bool rb_status_is_timed(rb_status status) {
    return status == RB_OK || status == RB_INACCURATE || status == RB_LIMIT;
}

typedef enum rb_answer { RB_UNKNOWN, RB_NO, RB_YES } rb_answer;

typedef struct rb_times {
    const double *items;
    size_t count;
} rb_times;

/* Borrows its text and times. columns.c says what each field means. */
typedef struct rb_row {
    int64_t schema;
    const char *device, *backend, *strategy, *type, *op, *data;
    int64_t n;
    const char *shape, *axes, *strides, *segment, *keys, *attrs;
    int64_t offset;
    const char *block, *grid, *items, *params, *mode;

    rb_status status;
    const char *note, *battery;
    double time_us;
    rb_times round_us;
    double gb_per_s, ceiling_us;
    const char *ceiling;
    const char *value;
    int64_t index;
    const char *expected;
    double rel_error, ulp_error;
    rb_answer repeatable, deterministic, plugin;

    int64_t block_used, grid_used, items_used, bytes, scratch_bytes, samples, throttled;
    double clock_mhz, peak_gb_per_s;
    int64_t cache_bytes;

    const char *run, *timestamp, *commit, *label;
    rb_answer partial;
    int64_t seed;
    const char *shard, *version, *driver, *toolkit, *library, *build, *compile_flags, *command;

    const char *shared_doubt; /* not a column: what other rows show of this strategy, or NULL */
    bool lacks_strides;       /* not a column: its file is older than the column `strides` */
} rb_row;

/* True for a shape of two or more axes, or with strides. Any other is a whole array, as if `shape`
 * were empty. */
bool rb_row_is_tensor(const rb_row *row);

/* True where the strategy chose its own launch shape, or has none. */
bool rb_row_has_own_launch(const rb_row *row);

/* Whether the first time is so much less than a ceiling's that noise and tuning can't explain it.
 */
bool rb_is_far_beyond(double time_us, double ceiling_us);

bool rb_row_is_far_beyond(const rb_row *row);
bool rb_row_failed_battery(const rb_row *row);

/* Why a row that is `ok` can't win all the same, in a few words; or NULL. */
const char *rb_row_doubt(const rb_row *row);

/* The length of "cub" in "cub@3.5.0", a strategy built with another version of its library. */
size_t rb_unversioned_length(const char *strategy);
/* True for "cub@3.5.0" and for "cub", if `name` is "cub". */
bool rb_is_version_of(const char *strategy, const char *name);

/* What speed-ups are measured against on the row's back end: "cub" or "cpu-serial". */
const char *rb_baseline_name(const rb_row *row);

/* The yardstick that bounds the row's bandwidth: "copy-ceiling" for scans, else "read-ceiling". */
const char *rb_ceiling_name(const rb_row *row);
