#include "table/read/row_checks.h"

#include "support/median.h"
#include "support/memory.h"
#include "table/read/rounds.h"
#include "table/read/shape_cells.h"

#include <stdio.h>
#include <string.h>

/* The rounds are text to other programs, so they keep the digits that time_us has lost. */
static void restore_rounded_time(rb_row *row) {
    const double median = rb_median(row->round_us.items, row->round_us.count);
    for (int scale = 1; scale <= 10000; scale *= 10) {
        const double shown = row->time_us * scale;
        if (fabs(shown - round(shown)) < 1e-6 && fabs(shown - median * scale) <= 0.5 + 1e-6) {
            row->time_us = median;
            return;
        }
    }
}

/* The slack is for a time that has been rounded. */
static bool is_among(double time_us, rb_round_range rounds) {
    return time_us >= rounds.least * 0.98 && time_us <= rounds.most * 1.02;
}

static bool check_times(rb_table *table, rb_row *row, rb_error *error) {
    const rb_round_range rounds = rb_range_of_rounds(row);
    if (row->round_us.count && !is_among(row->time_us, rounds)) {
        restore_rounded_time(row);
    }
    if (!rb_is_time(row->time_us)) {
        return rb_error_set(error, "the status is %s, but time_us is not a positive time%s%s",
                            rb_status_names[row->status], *row->note ? "; its note is: " : "",
                            row->note);
    }
    if (row->round_us.count == 0) {
        double *only = rb_table_allocate(table, sizeof *only);
        *only = row->time_us;
        row->round_us = (rb_times){only, 1};
        return true;
    }
    return is_among(row->time_us, rounds) ||
           rb_error_set(error,
                        "time_us is %g, but round_us runs from %g to %g; was one of them "
                        "edited, or a decimal mark misread?",
                        row->time_us, rounds.least, rounds.most);
}

/* What is left of a number of up to six digits, three of them decimals, without its point. */
static bool may_have_lost_point(double number) {
    char text[32];
    return snprintf(text, sizeof text, "%.6g", number) >= 4 && !strpbrk(text, ".ein") &&
           text[strlen(text) - 1] != '0';
}

/* Where the point groups thousands, a spreadsheet takes 153.027 for 153027, and saves that. With
 * one round, time_us and round_us then agree, so only the bandwidth and the ceiling show it. */
static bool check_points(const rb_row *row, rb_error *error) {
    const double bytes = (double)(row->bytes > 0 ? row->bytes : row->n);
    const bool moves_too_much = bytes > 0 && row->gb_per_s * row->time_us * 1e3 > 500 * bytes;
    const bool beats_ceiling = row->bytes > 0 && 200 * row->time_us < row->ceiling_us &&
                               !rb_is_far_beyond(row->time_us, row->ceiling_us / 1000);
    const struct {
        const char *name;
        double value;
        bool disagrees;
    } cells[] = {{"time_us", row->time_us, moves_too_much},
                 {"gb_per_s", row->gb_per_s, moves_too_much},
                 {"ceiling_us", row->ceiling_us, beats_ceiling}};
    for (size_t i = 0; i < RB_COUNT(cells); i++) {
        if (cells[i].disagrees && may_have_lost_point(cells[i].value)) {
            return rb_error_set(
                error,
                "%s is %g, but the row's other numbers disagree by a factor of "
                "1000: a spreadsheet took the decimal point of %.3f for a thousands "
                "separator; use the original file, or import it as English",
                cells[i].name, cells[i].value, cells[i].value / 1000);
        }
    }
    return true;
}

bool rb_finish_row(rb_table *table, rb_row *row, rb_error *error) {
    if (!*row->strategy || !*row->type || !*row->op || !*row->mode) {
        return rb_error_set(error, "one of strategy, type, op and mode is empty");
    }
    if (row->n < 0) {
        return rb_error_set(error, "n is empty or negative");
    }
    if (!rb_check_shape(row, error)) {
        return false;
    }
    if (!isnan(row->ceiling_us) && !rb_is_time(row->ceiling_us)) {
        return rb_error_set(error, "ceiling_us is not a positive time");
    }
    row->schema = RB_SCHEMA;
    row->offset = row->offset == RB_ABSENT ? 0 : row->offset;
    return !rb_status_is_timed(row->status) ||
           (check_times(table, row, error) && check_points(row, error));
}
