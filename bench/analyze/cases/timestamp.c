#include "analyze/cases/timestamp.h"

#include "analyze/cases/case.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const char pattern[] = "0000-00-00T00:00:00.000000000";
enum { DAY = 10, MINUTE = 16, SECOND = 19 };

/* How much of the pattern the text fills; 0 if it is not a date. */
static size_t precision_of(const char *text) {
    size_t length = 0;
    while (pattern[length] && (pattern[length] == '0' ? isdigit((unsigned char)text[length])
                                                      : text[length] == pattern[length])) {
        length++;
    }
    const bool is_whole =
        length == DAY ? !text[length]
                      : (length == MINUTE || length >= SECOND) && strcmp(text + length, "Z") == 0;
    return is_whole ? length : 0;
}

static void pad(const char *text, char padded[sizeof pattern]) {
    memcpy(padded, pattern, sizeof pattern);
    memcpy(padded, text, precision_of(text));
}

double rb_timestamp_seconds(const char *text) {
    char padded[sizeof pattern];
    pad(text, padded);
    struct tm parts = {0};
    const char *fraction = strptime(padded, "%Y-%m-%dT%T", &parts);
    return fraction ? (double)timegm(&parts) + strtod(fraction, NULL) : NAN;
}

int rb_timestamp_order(const char *a, const char *b) {
    if (a == b) {
        return 0;
    }
    char first[sizeof pattern];
    char second[sizeof pattern];
    pad(a, first);
    pad(b, second);
    return strcmp(first, second);
}

bool rb_rows_are_copies(const rb_row *a, const rb_row *b) {
    bool same = strcmp(a->run, b->run) == 0 &&
                rb_timestamp_order(a->timestamp, b->timestamp) == 0 &&
                strcmp(a->commit, b->commit) == 0 && a->status == b->status &&
                a->round_us.count == b->round_us.count;
    for (size_t i = 0; same && i < a->round_us.count; i++) {
        same = a->round_us.items[i] == b->round_us.items[i];
    }
    return same;
}

static bool is_vague(const rb_row *row) {
    return *row->timestamp && precision_of(row->timestamp) < SECOND;
}

static int case_and_time_order(const rb_row *a, const rb_row *b) {
    const int order = rb_case_and_device_order(a, b);
    return order ? order : rb_timestamp_order(a->timestamp, b->timestamp);
}

/* A day or a minute may hold the other's time, and what is no date may be any time. */
static bool may_hold(const rb_row *vague, const rb_row *other) {
    return is_vague(vague) && *other->timestamp &&
           strncmp(vague->timestamp, other->timestamp, precision_of(vague->timestamp)) == 0;
}

static bool check_neighbours(const rb_row *a, const rb_row *b, rb_error *error) {
    const bool is_one_run = (*a->run && strcmp(a->run, b->run) == 0) || rb_rows_are_copies(a, b);
    if (is_one_run || !(may_hold(a, b) || may_hold(b, a)) || rb_case_and_device_order(a, b) != 0) {
        return true;
    }
    return rb_error_set(
        error,
        "the timestamps '%.40s' and '%.40s' don't say which run of '%.60s' is newer; use "
        "the original files, or write them like 2026-01-31T12:00:00Z",
        a->timestamp, b->timestamp, rb_case_name(a));
}

bool rb_check_timestamps(rb_rows rows, rb_error *error) {
    bool has_vague = false, is_clear = true;
    for (const rb_row *row = rows.items; row < rows.items + rows.count && !has_vague; row++) {
        has_vague = (row == rows.items || row->timestamp != row[-1].timestamp) && is_vague(row);
    }
    const rb_row_list sorted =
        has_vague ? rb_sorted_rows(rows, case_and_time_order) : (rb_row_list){0};
    for (size_t i = 1; i < sorted.count && is_clear; i++) {
        is_clear = check_neighbours(sorted.items[i - 1], sorted.items[i], error);
    }
    return is_clear;
}
