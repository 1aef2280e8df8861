#include "analyze/case.h"

#include "analyze/output.h"
#include "support/memory.h"
#include "support/units.h"
#include "table/columns.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define IS(column, field) ((column)->offset == offsetof(rb_row, field))

static bool is_launch(const rb_column *column) {
    return IS(column, block) || IS(column, grid) || IS(column, items);
}

static int64_t integer_of(const rb_row *row, const rb_column *column) {
    return *(const int64_t *)((const char *)row + column->offset);
}

static const char *cell_of(const rb_row *row, const rb_column *column) {
    return *(const char *const *)((const char *)row + column->offset);
}

static const char *text_of(const rb_row *row, const rb_column *column) {
    const char *text = cell_of(row, column);
    if (IS(column, shape) || IS(column, axes)) {
        return rb_row_is_tensor(row) ? text : "";
    }
    return is_launch(column) && *text == 'a' && strcmp(text, "auto") == 0 ? "" : text;
}

int rb_case_order(const rb_row *a, const rb_row *b) {
    int order = 0;
    for (const rb_column *column = rb_columns; !order && column < rb_columns + rb_column_count;
         column++) {
        if (column->is_axis && column->kind == RB_CELL_INTEGER) {
            const int64_t left = integer_of(a, column);
            const int64_t right = integer_of(b, column);
            order = (left > right) - (left < right);
        } else if (column->is_axis && cell_of(a, column) != cell_of(b, column)) {
            const char *left = text_of(a, column);
            const char *right = text_of(b, column);
            order = strcmp(left, right) == 0 ? 0 : strverscmp(left, right);
        }
    }
    return order;
}

static int by_case(const void *left, const void *right) {
    const rb_row *a = *(const rb_row *const *)left;
    const rb_row *b = *(const rb_row *const *)right;
    const int order = rb_case_order(a, b);
    return order ? order : (a > b) - (a < b);
}

const rb_row **rb_sort_by_case(const rb_row *rows, size_t count) {
    const rb_row **sorted = rb_allocate(count, sizeof *sorted);
    for (size_t i = 0; i < count; i++) {
        sorted[i] = &rows[i];
    }
    qsort(sorted, count, sizeof *sorted, by_case);
    return sorted;
}

/* A file's name may hold a key's own punctuation. */
static void write_key_text(FILE *stream, const char *text) {
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (*c < ' ' || strchr("/:%", *c)) {
            fprintf(stream, "%%%02X", *c);
        } else {
            fputc(*c, stream);
        }
    }
}

static void write_axis(FILE *stream, const rb_row *row, const rb_column *column, bool as_key) {
    if (column->kind == RB_CELL_INTEGER || is_launch(column) || IS(column, segment) ||
        IS(column, shape) || IS(column, axes) || (IS(column, params) && as_key)) {
        fprintf(stream, "%s%c", column->name, as_key ? ':' : '=');
    }
    if (IS(column, axes)) {
        for (const char *c = row->axes; *c; c++) {
            fputc(*c == ' ' ? '+' : *c, stream);
        }
    } else if (column->kind != RB_CELL_INTEGER) {
        as_key ? write_key_text(stream, text_of(row, column))
               : (void)fputs(text_of(row, column), stream);
    } else if (as_key) {
        fprintf(stream, "%" PRId64, integer_of(row, column));
    } else {
        const rb_short_text count = rb_count_text(integer_of(row, column));
        const size_t digits = strcspn(count.text, " ");
        fprintf(stream, "%.*s%s", (int)digits, count.text,
                count.text + digits + (count.text[digits] == ' '));
    }
}

/* Axes at their defaults are left out, so that a new axis changes no old key. */
static bool is_shown(const rb_row *row, const rb_column *column, bool as_key) {
    if (column->kind == RB_CELL_INTEGER) {
        return IS(column, n) ? as_key || !rb_row_is_tensor(row) : integer_of(row, column) > 0;
    }
    if (IS(column, backend) && !as_key) {
        /* CPU strategies say so in their names, apart from yardsticks and plug-ins. */
        return strcmp(row->backend, "cpu") == 0 && strncmp(row->strategy, "cpu-", 4) != 0;
    }
    return *text_of(row, column) != '\0';
}

static char *describe(const rb_row *row, bool as_key) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = rb_open_in_memory(&text, &size);
    const char *separator = "";
    for (const rb_column *column = rb_columns; column < rb_columns + rb_column_count; column++) {
        if (column->is_axis && is_shown(row, column, as_key)) {
            fputs(separator, stream);
            write_axis(stream, row, column, as_key);
            separator = as_key ? "/" : " ";
        }
    }
    fclose(stream);
    return text;
}

char *rb_case_key(const rb_row *row) {
    return describe(row, true);
}

char *rb_case_name(const rb_row *row) {
    return describe(row, false);
}
