#include "cases/case_file.h"

#include "model/names.h"
#include "model/shape_text.h"
#include "support/memory.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BYTES = 1 << 20 };
enum { OP, TYPE, SHAPE, AXES, STRIDES, COLUMNS, NEEDED_COLUMNS = STRIDES };
static const char *const column_names[COLUMNS] = {"op", "type", "shape", "axes", "strides"};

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
    {"key", {0}, "there are no keyed reductions"},
    {"attr", {0}, "no operator takes attributes"},
};

typedef struct reader {
    const char *path, *at;
    int line, next_line;
    char separator;
    rb_strings cells; /* of the current record; they point into `text` */
    char *text;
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
    return text;
}

/* The bytes of a space, a no-break space or a byte order mark; 0 for anything else. */
static size_t blank_length(const char *at) {
    static const char *const blanks[] = {" ", "\t", "\r", "\n", "\u00a0", "\ufeff"};
    for (size_t i = 0; i < RB_COUNT(blanks); i++) {
        if (strncmp(at, blanks[i], strlen(blanks[i])) == 0) {
            return strlen(blanks[i]);
        }
    }
    return 0;
}

static bool ends_line(const char *at) {
    return *at == '\n' || (*at == '\r' && at[1] != '\n');
}

/* Copies a cell in lower case, without its quotes and outer blanks. Returns the end of the copy. */
static char *read_cell(reader *in, char *const cell) {
    char *to = cell;
    char *end = cell;
    bool is_quoted = false;
    while (*in->at && (is_quoted || (*in->at != in->separator && !ends_line(in->at)))) {
        const size_t blank = blank_length(in->at);
        if (*in->at == '"') {
            is_quoted = !is_quoted && (to == cell || in->at[-1] == '"');
        } else if (!blank) {
            *to++ = (char)(*in->at >= 'A' && *in->at <= 'Z' ? *in->at - 'A' + 'a' : *in->at);
            end = to;
        } else if (to != cell) {
            *to++ = ' ';
        }
        in->next_line += ends_line(in->at);
        in->at += blank ? blank : 1;
    }
    if (is_quoted) {
        rb_fail(RB_EXIT_USAGE, "%s: line %d: a quote is never closed", in->path, in->line);
    }
    *end = '\0';
    return end + 1;
}

/* Leaves out the empty cells at the end. */
static void read_record(reader *in) {
    char *to = in->text;
    in->line = in->next_line;
    in->cells.count = 0;
    for (bool has_more = true; has_more; in->at += *in->at != '\0') {
        RB_APPEND(&in->cells, to);
        to = read_cell(in, to);
        has_more = *in->at == in->separator;
    }
    in->next_line++;
    while (in->cells.count && !*in->cells.items[in->cells.count - 1]) {
        in->cells.count--;
    }
}

static bool is_header(reader *in) {
    unsigned found = 0;
    size_t places[COLUMNS] = {[STRIDES] = SIZE_MAX};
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
    if ((found | RB_BIT(STRIDES)) != RB_BIT(COLUMNS) - 1) {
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
        rb_notice("%s: only op, type, shape, axes and strides make the cases, and not %.200s",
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
    rb_axis_numbers axes;
    return rb_parse_shape(shape, &line->tensor, error) &&
           rb_parse_axes(numbers_in(cell_of(in, AXES)), &axes, error) &&
           rb_choose_axes(&line->tensor, &axes, error) && parse_strides(in, &line->tensor, error) &&
           check_other_cells(in, error);
}

rb_case_lines rb_read_case_file(const char *path) {
    reader in = {.path = path, .at = read_text(path)};
    in.text = rb_keep(rb_allocate(strlen(in.at) + 1, 1));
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
    if (lines.count == 0) {
        rb_fail(RB_EXIT_USAGE, "%s has no cases", path);
    }
    name_other_columns(&in);
    free((void *)in.header.items);
    rb_keep(lines.items);
    return lines;
}
