#include "cases/case_file.h"

#include "model/names.h"
#include "model/shape_text.h"
#include "support/csv.h"
#include "support/memory.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BYTES = 1 << 20 };
enum { OP, TYPE, SHAPE, AXES, STRIDES, KEYS, ATTRS, COLUMNS, NEEDED_COLUMNS = STRIDES };
static const char *const column_names[COLUMNS] = {"op",      "type", "shape", "axes",
                                                  "strides", "keys", "attrs"};

/* Columns that would make it another case, and what a cell may say all the same. */
static const struct {
    const char *name, *usual[3], *advice;
} unread_columns[] = {
    {"order", {"c"}, "name the column strides"},
    {"layout", {"c", "contiguous"}, "name the column strides"},
    {"stride", {0}, "name the column strides"},
    {"offset", {"0", "0.0", "0,0"}, "use --offsets"},
    {"segment", {0}, "use --segments"},
    {"data", {"uniform"}, "use --data"},
    {"key", {0}, "name the column keys"},
    {"attr", {0}, "name the column attrs"},
    {"attribute", {0}, "name the column attrs"},
    {"bin", {0}, "write them in the column keys, as in uniform-256"},
};

typedef struct reader {
    const char *path, *at, *limit;
    int line, next_line;
    char separator;
    rb_record record;
    rb_strings cells; /* of `record`, up to the last that is not empty */
    size_t places[COLUMNS];
    rb_strings header;
} reader;

static char *read_text(const char *path) {
    FILE *file = fopen(path, "rbe");
    char *text = rb_keep(rb_allocate(MOST_BYTES + 2, 1));
    const size_t size = file ? fread(text, 1, MOST_BYTES + 1, file) : 0;
    if (!file || ferror(file)) {
        rb_fail(RB_EXIT_USAGE, "can't read %s: %s", path, strerror(errno));
    }
    fclose(file);
    if (strlen(text) < size) {
        rb_fail(RB_EXIT_USAGE, "%s is UTF-16, or not text; save it as CSV in UTF-8", path);
    }
    if (size > MOST_BYTES) {
        rb_fail(RB_EXIT_USAGE, "%s is larger than the limit of 1 MiB", path);
    }
    char *to = text;
    for (const char *at = text; *at; at++) {
        /* A no-break space or a byte order mark counts as a space. */
        const size_t wide = strncmp(at, "\u00a0", 2) == 0   ? 1
                            : strncmp(at, "\ufeff", 3) == 0 ? 2
                                                            : 0;
        *to++ = (char)(wide ? ' ' : *at);
        at += wide;
    }
    *to = '\0';
    return text;
}

/* In place: drops quotes and outer blanks, and makes spaces of the other blanks. A file's name
 * keeps its capitals. */
static const char *plain_cell(char *cell, bool may_name_file) {
    const bool keeps_case = may_name_file && strchr(cell, '.');
    char *to = cell, *end = cell;
    for (const char *at = cell; *at; at++) {
        if (!strchr("\" \t\r\n", *at)) {
            *to++ = (char)(keeps_case ? *at : tolower((uint8_t)*at));
            end = to;
        } else if (*at != '"' && to != cell) {
            *to++ = ' ';
        }
    }
    *end = '\0';
    return cell;
}

/* A quote out of place is no fault here, as titles and comments are free text. */
static void read_record(reader *in) {
    rb_record *record = &in->record;
    rb_record_split(record, in->at, in->limit, in->separator);
    in->at = record->end;
    in->line = in->next_line;
    in->next_line += (int)record->lines;
    if (record->has_open_quote) {
        rb_fail(RB_EXIT_USAGE, "%s: line %d: a quote is never closed", in->path, in->line);
    }
    in->cells.count = 0;
    for (size_t i = 0; i < record->cells.count; i++) {
        RB_APPEND(&in->cells, plain_cell(record->text + record->cells.items[i],
                                         in->header.count && i == in->places[KEYS]));
    }
    while (in->cells.count && !*in->cells.items[in->cells.count - 1]) {
        in->cells.count--;
    }
}

static bool is_header(reader *in) {
    unsigned found = 0;
    size_t places[COLUMNS] = {[STRIDES] = SIZE_MAX, SIZE_MAX, SIZE_MAX};
    for (size_t place = 0; place < in->cells.count; place++) {
        for (int column = 0; column < COLUMNS; column++) {
            if (strcmp(in->cells.items[place], column_names[column]) != 0) {
                continue;
            }
            if (found & RB_BIT(column)) {
                rb_fail(RB_EXIT_USAGE, "%s: line %d: there are two columns named %s", in->path,
                        in->line, column_names[column]);
            }
            found |= RB_BIT(column);
            places[column] = place;
        }
    }
    if (~found & (RB_BIT(NEEDED_COLUMNS) - 1)) {
        return false;
    }
    memcpy(in->places, places, sizeof places);
    in->header.count = 0;
    for (size_t place = 0; place < in->cells.count; place++) {
        RB_APPEND(&in->header, rb_keep(rb_format("%s", in->cells.items[place])));
    }
    return true;
}

/* Lines above the header are a title. The header shows which separator the file has. */
static void find_header(reader *in) {
    const char *start = in->at;
    for (const char *separator = ",;\t|"; *separator; separator++) {
        in->separator = *separator;
        in->at = start;
        for (in->next_line = 1; *in->at;) {
            read_record(in);
            if (is_header(in)) {
                return;
            }
        }
    }
    rb_fail(RB_EXIT_USAGE, "%s: there is no header with the columns op, type, shape and axes",
            in->path);
}

static const char *cell_of(const reader *in, int column) {
    return in->places[column] < in->cells.count ? in->cells.items[in->places[column]] : "";
}

/* pandas and spreadsheets may write a lone number as 1.0. strtod() would also take 0x1 for one. */
static const char *numbers_in(const char *cell) {
    char *end = NULL;
    const double lone = strtod(cell, &end);
    const bool is_lone = !*end && !strchr(cell, 'x') && lone == trunc(lone);
    return is_lone ? rb_keep(rb_format("%.0f", lone)) : cell;
}

static bool is_read(const char *name) {
    return rb_find_name(column_names, COLUMNS, name) >= 0;
}

/* In the singular or the plural. */
static bool is_named(const char *column, const char *name) {
    const size_t length = strlen(name);
    return strncmp(column, name, length) == 0 && (!column[length] || !strcmp(column + length, "s"));
}

static bool is_empty(const char *cell) {
    return !*cell || strcmp(cell, "na") == 0; /* as R writes an empty cell */
}

static const char *optional_cell(const reader *in, int column) {
    return is_empty(cell_of(in, column)) ? "" : rb_keep(rb_format("%s", cell_of(in, column)));
}

/* Results have an apostrophe before a minus sign, so that no spreadsheet sees a formula. */
static bool parse_strides(const reader *in, rb_tensor *tensor, rb_error *error) {
    const char *cell = cell_of(in, STRIDES);
    return is_empty(cell) || rb_parse_order(numbers_in(cell + (*cell == '\'')), tensor, error);
}

/* NULL if the case is the same without the cell. */
static const char *advice_on(const char *column, const char *cell) {
    if (is_empty(cell) || is_read(column)) {
        return NULL;
    }
    for (size_t i = 0; i < RB_COUNT(unread_columns); i++) {
        bool is_usual = false;
        for (size_t k = 0; k < RB_COUNT(unread_columns[i].usual); k++) {
            is_usual |= unread_columns[i].usual[k] && !strcmp(cell, unread_columns[i].usual[k]);
        }
        if (is_named(column, unread_columns[i].name) && !is_usual) {
            return unread_columns[i].advice;
        }
    }
    return NULL;
}

static bool check_other_cells(const reader *in, rb_error *error) {
    for (size_t place = 0; place < in->cells.count; place++) {
        const char *column = in->header.items[place], *cell = in->cells.items[place];
        const char *advice = advice_on(column, cell);
        if (advice) {
            return rb_error_set(error, "a file of cases can't give %s '%.80s': %s", column, cell,
                                advice);
        }
    }
    return true;
}

/* A first cell may also be a case's number or name, or a spreadsheet's #N/A or #REF!. */
static bool is_comment(const reader *in) {
    const char *first = in->cells.items[0];
    if (*first != '#') {
        return strcmp(first, "```") == 0;
    }
    const bool is_number = first[1] && !first[1 + strspn(first + 1, "0123456789")];
    const bool is_error = !strchr(first, ' ') && (strpbrk(first, "!?") || !strcmp(first, "#n/a"));
    const bool is_name = !is_read(in->header.items[0]) && isdigit((uint8_t)*cell_of(in, SHAPE));
    return in->cells.count == 1 || !(is_number || is_error || is_name);
}

/* Any of them might have been meant to change the cases. */
static void name_other_columns(const reader *in) {
    const char *names = "";
    for (size_t place = 0; place < in->header.count; place++) {
        const char *name = in->header.items[place];
        if (*name && !is_read(name)) {
            names = rb_keep(rb_format("%s%s%s", names, *names ? ", " : "", name));
        }
    }
    if (*names) {
        rb_notice("%s: only op, type, shape, axes, strides, keys and attrs make the cases, and not "
                  "%.200s",
                  in->path, names);
    }
}

static bool parse_line(const reader *in, rb_case_line *line, rb_error *error) {
    if (in->cells.count > in->header.count) {
        return rb_error_set(
            error,
            "it has more cells than the header; put spaces between axes, and between strides");
    }
    for (int column = 0; column < NEEDED_COLUMNS; column++) {
        if (!*cell_of(in, column)) {
            return rb_error_set(error, "it has no %s%s", column_names[column],
                                column == AXES ? "; write `all` for every axis" : "");
        }
    }
    const char *shape = cell_of(in, SHAPE);
    if (strstr(shape, "e+")) {
        return rb_error_set(
            error, "a spreadsheet has rounded the shape '%.80s'; write all its digits", shape);
    }
    line->op = rb_keep(rb_format("%s", cell_of(in, OP)));
    line->type = rb_keep(rb_format("%s", rb_plain_name(cell_of(in, TYPE)).text));
    line->keys = optional_cell(in, KEYS);
    line->attributes = optional_cell(in, ATTRS);
    rb_axis_numbers axes;
    return rb_parse_shape(shape, &line->tensor, error) &&
           rb_parse_axes(numbers_in(cell_of(in, AXES)), &axes, error) &&
           rb_choose_axes(&line->tensor, &axes, error) && parse_strides(in, &line->tensor, error) &&
           check_other_cells(in, error);
}

rb_case_lines rb_read_case_file(const char *path) {
    reader in = {.path = path, .at = read_text(path)};
    in.limit = in.at + strlen(in.at);
    find_header(&in);
    rb_case_lines lines = {0};
    while (*in.at) {
        read_record(&in);
        /* Files that were joined repeat the header. */
        if (in.cells.count == 0 || is_header(&in) || is_comment(&in)) {
            continue;
        }
        rb_case_line line = {.number = in.line};
        rb_error error;
        if (!parse_line(&in, &line, &error)) {
            rb_fail(RB_EXIT_USAGE, "%s: line %d: %s", path, in.line, error.message);
        }
        RB_APPEND(&lines, line);
    }
    free((void *)in.cells.items);
    rb_record_free(&in.record);
    if (lines.count == 0) {
        rb_fail(RB_EXIT_USAGE, "%s has no cases", path);
    }
    name_other_columns(&in);
    free((void *)in.header.items);
    rb_keep(lines.items);
    return lines;
}
