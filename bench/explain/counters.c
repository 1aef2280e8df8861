#include "explain/counters.h"

#include "support/csv.h"
#include "support/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define COUNTER_METRIC(name, metric) metric ".sum",
#define STALL_METRIC(name, words) "smsp__warps_issue_stalled_" #name ".sum",
static const char *const metrics[] = {RB_COUNTER_TABLE(COUNTER_METRIC)
                                          RB_STALL_TABLE(STALL_METRIC)};

/* A line is one metric of one kernel. These are words from the headings of the columns we need. */
enum { RANGES, METRIC, VALUE, NEEDED_COLUMNS };
static const char *const headings[NEEDED_COLUMNS] = {"Push/Pop_Range", "Metric Name",
                                                     "Metric Value"};

char *rb_metric_list(void) {
    char *list = rb_format("%s", metrics[0]);
    for (size_t i = 1; i < RB_COUNT(metrics); i++) {
        char *longer = rb_format("%s,%s", list, metrics[i]);
        free(list);
        list = longer;
    }
    return list;
}

/* Such as 16,777,216. NaN for "n/a". */
static double read_count(const char *text) {
    char digits[64] = "";
    for (size_t length = 0; *text && length + 1 < sizeof digits; text++) {
        if (*text != ',') {
            digits[length++] = *text;
        }
    }
    char *end = NULL;
    const double count = strtod(digits, &end);
    return end == digits || *end ? NAN : count;
}

static void find_columns(const rb_record *record, size_t columns[NEEDED_COLUMNS]) {
    for (size_t cell = 0; cell < record->cells.count; cell++) {
        for (int i = 0; i < NEEDED_COLUMNS; i++) {
            columns[i] = strstr(rb_record_cell(record, cell), headings[i]) ? cell : columns[i];
        }
    }
}

typedef struct reader {
    char *range; /* between colons, as in ncu's list of the open ranges */
    size_t columns[NEEDED_COLUMNS];
    double sums[RB_COUNT(metrics)];
    size_t kernels[RB_COUNT(metrics)];
} reader;

static void read_cells(reader *self, const rb_record *record) {
    if (strcmp(rb_record_cell(record, 0), "ID") == 0) {
        find_columns(record, self->columns);
        return;
    }
    for (int i = 0; i < NEEDED_COLUMNS; i++) {
        if (self->columns[i] >= record->cells.count) {
            return;
        }
    }
    for (size_t i = 0; i < RB_COUNT(metrics); i++) {
        if (strcmp(rb_record_cell(record, self->columns[METRIC]), metrics[i]) == 0 &&
            strstr(rb_record_cell(record, self->columns[RANGES]), self->range)) {
            self->sums[i] += read_count(rb_record_cell(record, self->columns[VALUE]));
            self->kernels[i]++;
        }
    }
}

static bool give_cause(const char *output, rb_error *error) {
    static const char mark[] = "==ERROR== ";
    const char *said = strstr(output, mark);
    if (strstr(output, "ERR_NVGPUCTRPERM")) {
        return rb_error_set(error, "this user may not read the GPU's counters "
                                   "(see https://developer.nvidia.com/ERR_NVGPUCTRPERM)");
    }
    if (said) {
        said += strlen(mark);
        return rb_error_set(error, "ncu says: %.*s", (int)strcspn(said, "\r\n"), said);
    }
    return rb_error_set(error, "ncu counted no kernel");
}

bool rb_read_counters(const char *output, const char *range, rb_counters *counters,
                      rb_error *error) {
    reader self = {.range = rb_format(":%s:", range), .columns = {SIZE_MAX, SIZE_MAX, SIZE_MAX}};
    rb_record record = {0};
    /* Line by line, as ncu's messages stand among its records. */
    for (const char *at = output, *limit = at + strlen(at), *end; at < limit; at = end) {
        end = rb_next_line(at, limit);
        if (!rb_record_split(&record, at, end, ',')) {
            read_cells(&self, &record);
        }
    }
    rb_record_free(&record);
    free(self.range);

    *counters = (rb_counters){0};
    for (size_t i = 0; i < RB_COUNT(metrics); i++) {
        if (self.kernels[i] > counters->kernels) {
            counters->kernels = self.kernels[i];
        }
    }
    for (size_t i = 0; i < RB_COUNT(metrics); i++) {
        double *sum =
            i < RB_COUNTER_COUNT ? &counters->sums[i] : &counters->stalls[i - RB_COUNTER_COUNT];
        *sum = self.kernels[i] == counters->kernels ? self.sums[i] : NAN;
    }
    return counters->kernels > 0 || give_cause(output, error);
}
