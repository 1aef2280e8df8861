#include "table/read/cells.h"

#include "support/memory.h"
#include "support/utf8.h"
#include "table/read/dates.h"
#include "table/read/rounds.h"
#include "table/read/shape_cells.h"
#include "table/writer.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define IS(column, field) ((column)->offset == offsetof(rb_row, field))

static const char *keep_text(rb_cell_reader *reader, const char *text, const char **cell) {
    if (text[rb_utf8_span(text)]) {
        return "is not UTF-8; save the file as CSV in UTF-8";
    }
    *cell = rb_table_text(reader->table, text);
    return NULL;
}

static bool holds_counts(const rb_column *column) {
    return IS(column, segment) || IS(column, block) || IS(column, grid) || IS(column, items) ||
           IS(column, shape);
}

/* Our names are in lower case. Other text, such as a file's name, stays as it is. */
static const char *read_name(rb_cell_reader *reader, const char *text, const char **cell) {
    char name[64];
    size_t length = 0;
    for (; length + 1 < sizeof name && (isalnum((uint8_t)text[length]) || text[length] == '-');
         length++) {
        name[length] = (char)tolower((uint8_t)text[length]);
    }
    name[length] = '\0';
    return keep_text(reader, text[length] ? text : name, cell);
}

/* Text from a web page has no-break spaces, with which one device would pass for two. */
static const char *read_setup(rb_cell_reader *reader, const char *text, const char **cell) {
    static const char no_break[] = "\u00a0";
    char *plain = rb_format("%s", text);
    for (char *at = plain; (at = strstr(at, no_break));) {
        memmove(at, at + 1, strlen(at));
        *at = ' ';
    }
    const char *fault = keep_text(reader, plain, cell);
    free(plain);
    return fault;
}

static const char *read_text(rb_cell_reader *reader, const rb_column *column, const char *text,
                             const char **cell) {
    rb_plain_text plain;
    rb_real real;
    if (holds_counts(column) && isdigit((uint8_t)*text) && !rb_read_real(text, &real)) {
        /* pandas turns 256 into 256.0 in a column with empty cells. To a spreadsheet, a shape of
         * one axis is a number too. */
        int64_t count = 0;
        const char *fault = rb_read_marked_integer(&reader->marks, text, &count);
        snprintf(plain, sizeof plain, "%" PRId64, count);
        return fault ? fault : keep_text(reader, plain, cell);
    }
    if (IS(column, shape) || IS(column, axes)) {
        const char *fault =
            IS(column, shape) ? rb_read_shape(text, plain) : rb_read_axes(text, plain);
        return fault ? fault : keep_text(reader, plain, cell);
    }
    if (IS(column, strides)) {
        const char *fault = rb_read_strides(text, plain);
        return fault ? fault : keep_text(reader, plain, cell);
    }
    if (IS(column, timestamp) && rb_read_date(text, plain)) {
        return keep_text(reader, plain, cell);
    }
    if (IS(column, backend) && strcasecmp(text, "cuda") != 0 && strcasecmp(text, "cpu") != 0) {
        return "is not cuda or cpu";
    }
    text += *text == '\'' && rb_text_needs_apostrophe(text + 1);
    if (IS(column, device) || IS(column, driver) || IS(column, toolkit) || IS(column, library)) {
        return read_setup(reader, text, cell);
    }
    return column->is_axis && !IS(column, params) ? read_name(reader, text, cell)
                                                  : keep_text(reader, text, cell);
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

static const char *read_times(rb_cell_reader *reader, const char *text, double time_us,
                              rb_times *cell) {
    size_t most = 1;
    for (const char *c = text; *c; c++) {
        most += *c == ' ';
    }
    double *times = rb_table_allocate(reader->table, most * sizeof *times);
    *cell = (rb_times){times, 0};
    for (const char *at = text; *at; at += strspn(at, " ")) {
        char word[72] = "";
        const size_t length = strcspn(at, " ");
        memcpy(word, at, length < sizeof word ? length : 0);
        rb_real real;
        const char *fault = rb_read_real(word, &real);
        /* Several rounds are text, which other programs leave alone. One is a number to a
         * spreadsheet, but still text to pandas if other rows have several. */
        if (!fault && most == 1 && real.reads_two_ways && real.value != time_us) {
            fault = rb_read_marked_real(&reader->marks, word, &real.value);
        }
        if (fault || !rb_is_time(real.value)) {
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

/* `run` writes a result that is not a number as nan. */
static bool is_empty(const rb_column *column, const char *text) {
    return !*text || (rb_text_means_empty(text) &&
                      !(column->kind == RB_CELL_DECIMAL && strcmp(text, "nan") == 0));
}

const char *rb_read_cell(rb_cell_reader *reader, const rb_column *column, const char *text,
                         rb_row *row) {
    if (column->kind != RB_CELL_STATUS && is_empty(column, text)) {
        rb_clear_cell(row, column);
        return NULL;
    }
    void *cell = (char *)row + column->offset;
    if (IS(column, battery)) {
        return read_battery(text, cell);
    }
    switch (column->kind) {
    case RB_CELL_TEXT: return read_text(reader, column, text, cell);
    case RB_CELL_DECIMAL: return read_decimal(reader, text, cell);
    case RB_CELL_INTEGER: return rb_read_marked_integer(&reader->marks, text, cell);
    case RB_CELL_REAL: return rb_read_marked_real(&reader->marks, text, cell);
    case RB_CELL_TIMES: return read_times(reader, text, row->time_us, cell);
    case RB_CELL_STATUS: return read_status(text, cell);
    case RB_CELL_ANSWER: return read_answer(text, cell);
    }
    return NULL;
}
