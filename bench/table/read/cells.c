#include "table/read/cells.h"

#include "support/memory.h"
#include "table/read/numbers.h"
#include "table/read/rounds.h"
#include "table/read/shape_cells.h"
#include "table/read/storage.h"
#include "table/writer.h"

#include <ctype.h>
#include <inttypes.h>
#include <jansson.h>
#include <string.h>
#include <strings.h>

/* Wide enough for any real time, and narrow enough that no ratio overflows. */
static bool is_time(double microseconds) {
    return microseconds >= 1e-9 && microseconds <= 1e15;
}

/* Most text repeats, and then needs neither a check nor a copy, and compares by its address. */
static const char **recent_text(rb_cell_reader *reader, const char *text) {
    size_t hash = 0;
    for (size_t i = 0; i < 24 && text[i]; i++) {
        hash = 31 * hash + (unsigned char)text[i];
    }
    return &reader->recent[hash % RB_COUNT(reader->recent)];
}

static const char *keep_text(rb_cell_reader *reader, const char *text, const char **cell) {
    const char **recent = recent_text(reader, text);
    if (*recent && strcmp(*recent, text) == 0) {
        *cell = *recent;
        return NULL;
    }
    json_t *valid = json_string(text);
    if (!valid) {
        return "is not UTF-8; save the file as CSV in UTF-8";
    }
    json_decref(valid);
    const size_t size = strlen(text) + 1;
    *cell = *recent = memcpy(rb_table_allocate(reader->table, size), text, size);
    return NULL;
}

static bool holds_counts(const rb_column *column) {
    return column->offset == offsetof(rb_row, segment) ||
           column->offset == offsetof(rb_row, block) || column->offset == offsetof(rb_row, grid) ||
           column->offset == offsetof(rb_row, items);
}

static const char *read_text(rb_cell_reader *reader, const rb_column *column, const char *text,
                             const char **cell) {
    const bool is_shape = column->offset == offsetof(rb_row, shape);
    if (is_shape || column->offset == offsetof(rb_row, axes)) {
        rb_plain_text plain;
        const char *fault = is_shape ? rb_read_shape(text, plain) : rb_read_axes(text, plain);
        return fault ? fault : keep_text(reader, plain, cell);
    }
    rb_real real;
    if (holds_counts(column) && isdigit((unsigned char)*text) && !rb_read_real(text, &real)) {
        /* pandas turns 256 into 256.0 in a column with empty cells. */
        int64_t count = 0;
        const char *fault = rb_read_integer(text, &count);
        char plain[24];
        snprintf(plain, sizeof plain, "%" PRId64, count);
        return fault ? fault : keep_text(reader, plain, cell);
    }
    const bool escaped = *text == '\'' && rb_text_needs_apostrophe(text + 1);
    return keep_text(reader, text + escaped, cell);
}

/* These are written back without quotes, so they must hold nothing but numbers. */
static const char *read_decimal(rb_cell_reader *reader, const char *text, const char **cell) {
    rb_real real;
    if (!strchr(text, ' ') && !rb_read_real(text, &real)) {
        return keep_text(reader, real.plain, cell);
    }
    /* A user's operator can give several. */
    char *pointed = rb_format("%s", text);
    for (char *comma = pointed; (comma = strchr(comma, ','));) {
        *comma = '.';
    }
    const bool plain = !pointed[strspn(pointed, "0123456789+-. eEinfa")];
    const char *fault = plain ? keep_text(reader, pointed, cell) : "is not a number";
    free(pointed);
    return fault;
}

static const char *read_real(rb_cell_reader *reader, const char *text, double *cell) {
    rb_real real;
    const char *fault = rb_read_real(text, &real);
    /* A spreadsheet may leave 5.9e-08 as text, so its mark says nothing of the others'. */
    if (!fault && real.mark && !strpbrk(text, "eE")) {
        const bool comma = real.mark == ',';
        reader->has_mark[comma] = true;
        if (real.may_be_thousands) {
            snprintf(reader->doubtful[comma], sizeof reader->doubtful[comma], "%s", text);
        }
    }
    *cell = real.value;
    return fault;
}

static const char *read_times(rb_table *table, const char *text, rb_times *cell) {
    size_t most = 1;
    for (const char *c = text; *c; c++) {
        most += *c == ' ';
    }
    double *times = rb_table_allocate(table, most * sizeof *times);
    *cell = (rb_times){times, 0};
    for (const char *at = text; *at; at += strspn(at, " ")) {
        char word[72] = "";
        const size_t length = strcspn(at, " ");
        memcpy(word, at, length < sizeof word ? length : 0);
        rb_real real;
        if (rb_read_real(word, &real) || !is_time(real.value)) {
            return "is not a list of positive times, separated by spaces";
        }
        times[cell->count++] = real.value;
        at += length;
    }
    return NULL;
}

static const char *read_status(const char *text, rb_status *cell) {
    for (int status = 0; status < RB_STATUS_COUNT; status++) {
        if (strcasecmp(text, rb_status_names[status]) == 0) {
            *cell = (rb_status)status;
            return NULL;
        }
    }
    return "is not ok, inaccurate, skipped, wrong, crashed, timeout or limit";
}

static const char *read_answer(const char *text, rb_answer *cell) {
    static const char *const words[] = {"no", "yes", "false", "true", "0", "1"};
    for (size_t i = 0; i < RB_COUNT(words); i++) {
        if (strcasecmp(text, words[i]) == 0) {
            *cell = i % 2 ? RB_YES : RB_NO;
            return NULL;
        }
    }
    return "is not yes or no";
}

static const char *read_battery(const char *text, const char **cell) {
    rb_answer passed = strcasecmp(text, "passed") == 0   ? RB_YES
                       : strcasecmp(text, "failed") == 0 ? RB_NO
                                                         : RB_UNKNOWN;
    if (passed == RB_UNKNOWN && read_answer(text, &passed)) {
        return "is not passed, failed or empty";
    }
    *cell = passed == RB_YES ? "passed" : "failed";
    return NULL;
}

const char *rb_read_cell(rb_cell_reader *reader, const rb_column *column, const char *text,
                         rb_row *row) {
    /* NA is how R writes an empty cell. */
    if (column->kind != RB_CELL_STATUS && (!*text || strcmp(text, "NA") == 0)) {
        return NULL;
    }
    void *cell = (char *)row + column->offset;
    if (column->offset == offsetof(rb_row, battery)) {
        return read_battery(text, cell);
    }
    switch (column->kind) {
    case RB_CELL_TEXT: return read_text(reader, column, text, cell);
    case RB_CELL_DECIMAL: return read_decimal(reader, text, cell);
    case RB_CELL_INTEGER: return rb_read_integer(text, cell);
    case RB_CELL_REAL: return read_real(reader, text, cell);
    case RB_CELL_TIMES: return read_times(reader->table, text, cell);
    case RB_CELL_STATUS: return read_status(text, cell);
    case RB_CELL_ANSWER: return read_answer(text, cell);
    }
    return NULL;
}

static bool check_times(rb_table *table, rb_row *row, rb_error *error) {
    if (!is_time(row->time_us)) {
        return rb_error_set(error, "the status is %s, but time_us is not a positive time%s%s",
                            rb_status_names[row->status], *row->note ? "; its note is: " : "",
                            row->note);
    }
    if (row->round_us.count == 0) {
        double *only = rb_table_allocate(table, sizeof *only);
        *only = row->time_us;
        row->round_us = (rb_times){only, 1};
    }
    const rb_round_range rounds = rb_range_of_rounds(row);
    /* The slack is for a spreadsheet that shows fewer decimals. */
    if (row->time_us < rounds.least * 0.98 || row->time_us > rounds.most * 1.02) {
        return rb_error_set(error,
                            "time_us is %g, but round_us runs from %g to %g; was one of them "
                            "edited, or a decimal mark misread?",
                            row->time_us, rounds.least, rounds.most);
    }
    return true;
}

bool rb_finish_row(rb_cell_reader *reader, rb_row *row, rb_error *error) {
    for (int mark = 0; mark < 2; mark++) {
        if (*reader->doubtful[mark] && reader->has_mark[!mark]) {
            return rb_error_set(error,
                                "numbers have both points and commas, so '%s' reads two ways; "
                                "save the file without thousands separators",
                                reader->doubtful[mark]);
        }
    }
    if (!*row->strategy || !*row->type || !*row->op || !*row->mode) {
        return rb_error_set(error, "one of strategy, type, op and mode is empty");
    }
    if (row->n < 0) {
        return rb_error_set(error, "n is empty or negative");
    }
    if (!rb_check_shape(row, error)) {
        return false;
    }
    if (!isnan(row->ceiling_us) && !is_time(row->ceiling_us)) {
        return rb_error_set(error, "ceiling_us is not a positive time");
    }
    row->schema = RB_SCHEMA;
    row->offset = row->offset == RB_ABSENT ? 0 : row->offset;
    return !rb_status_is_timed(row->status) || check_times(reader->table, row, error);
}
