#include "analyze/cases/case.h"

#include "support/units.h"
#include "table/read/header.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define IS(column, field) ((column)->offset == offsetof(rb_row, field))

static bool is_launch(const rb_column *column) {
    return IS(column, block) || IS(column, grid) || IS(column, items);
}

static int64_t integer_of(const rb_row *row, const rb_column *column) {
    return *(const int64_t *)((const char *)row + column->offset);
}

static inline const char *text_of(const rb_row *row, const rb_column *column) {
    const char *text = rb_text_cell(row, column->offset);
    if (IS(column, shape) || IS(column, axes)) {
        return *text && rb_row_is_tensor(row) ? text : "";
    }
    return is_launch(column) && *text == 'a' && strcmp(text, "auto") == 0 ? "" : text;
}

int rb_case_order(const rb_row *a, const rb_row *b) {
    int order = 0;
    for (const rb_column *column = rb_first_axis(); !order && column->is_axis; column++) {
        if (column->kind == RB_CELL_INTEGER) {
            order = RB_ORDER(integer_of(a, column), integer_of(b, column));
        } else if (rb_text_cell(a, column->offset) != rb_text_cell(b, column->offset)) {
            /* Equal texts of one table have one address, so most never get here. */
            order = strverscmp(text_of(a, column), text_of(b, column));
        }
    }
    return order;
}

int rb_case_and_device_order(const rb_row *a, const rb_row *b) {
    const int order = rb_case_order(a, b);
    return order ? order : strcmp(a->device, b->device);
}

/* A file's name may hold a key's own punctuation. Like the next, it returns the end of its text. */
static char *put_key_text(char *at, const char *text) {
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (*c < ' ' || *c == '/' || *c == ':' || *c == '%') {
            at += sprintf(at, "%%%02X", *c);
        } else {
            *at++ = (char)*c;
        }
    }
    return at;
}

static char *put_axis(char *at, const rb_row *row, const rb_column *column, bool as_key) {
    if (column->kind == RB_CELL_INTEGER || is_launch(column) || IS(column, segment) ||
        IS(column, shape) || IS(column, axes) || IS(column, strides) || IS(column, keys) ||
        ((IS(column, params) || IS(column, attrs)) && as_key)) {
        at = stpcpy(stpcpy(at, column->name), as_key ? ":" : "=");
    }
    if (IS(column, axes) || IS(column, strides)) {
        const char joint = IS(column, axes) ? '+' : 'x'; /* as the options take them */
        for (const char *c = rb_text_cell(row, column->offset); *c; c++) {
            *at++ = (char)(*c == ' ' ? joint : *c);
        }
        return at;
    }
    if (column->kind != RB_CELL_INTEGER) {
        return as_key ? put_key_text(at, rb_text_cell(row, column->offset))
                      : stpcpy(at, rb_text_cell(row, column->offset));
    }
    if (as_key) {
        return at + sprintf(at, "%" PRId64, integer_of(row, column));
    }
    const rb_short_text count = rb_count_text(integer_of(row, column));
    const size_t digits = strcspn(count.text, " ");
    return stpcpy(mempcpy(at, count.text, digits),
                  count.text + digits + (count.text[digits] == ' '));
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
    enum { NAME_AND_NUMBER = 40, ESCAPED = 3 };
    size_t most = 1;
    for (const rb_column *column = rb_first_axis(); column->is_axis; column++) {
        most += NAME_AND_NUMBER;
        most += column->kind == RB_CELL_INTEGER
                    ? 0
                    : ESCAPED * strlen(rb_text_cell(row, column->offset));
    }
    char *text = rb_arena_allocate(most, 1);
    char *at = text;
    for (const rb_column *column = rb_first_axis(); column->is_axis; column++) {
        if (is_shown(row, column, as_key)) {
            at = put_axis(stpcpy(at, at == text ? "" : as_key ? "/" : " "), row, column, as_key);
        }
    }
    return text;
}

const char *rb_case_key(const rb_row *row) {
    return describe(row, true);
}

const char *rb_case_name(const rb_row *row) {
    return describe(row, false);
}
