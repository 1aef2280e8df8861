#include "table/read/header.h"

#include "support/memory.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char *const needed[] = {"device", "backend", "strategy", "type",    "op",
                                     "n",      "mode",    "status",   "time_us", "round_us"};

/* "Time us", " TIME_US" and "time-us" all name time_us. */
static bool names(const char *cell, const char *name) {
    for (;; cell++, name++) {
        cell += strspn(cell, " _-");
        name += *name == '_';
        if (tolower((unsigned char)*cell) != *name || !*name) {
            return !*cell && !*name;
        }
    }
}

static rb_header match_columns(const rb_record *record, char separator) {
    rb_header header = {.separator = separator};
    for (size_t cell = 0; cell < record->cells.count; cell++) {
        const char *text = rb_record_cell(record, cell);
        if (!*text) {
            continue;
        }
        header.width = cell + 1;
        for (size_t i = 0; i < rb_column_count; i++) {
            if (names(text, rb_columns[i].name)) {
                RB_APPEND(&header, (rb_placed_column){&rb_columns[i], cell});
            }
        }
    }
    return header;
}

bool rb_header_find(rb_header *header, rb_record *record, const char *start, const char *limit) {
    enum { LEAST_KNOWN_NAMES = 3 };
    const char *line_end = rb_next_line(start, limit);
    for (const char *separator = ",;\t|"; *separator; separator++) {
        if (rb_record_split(record, start, line_end, *separator)) {
            continue;
        }
        const rb_header found = match_columns(record, *separator);
        if (found.count >= LEAST_KNOWN_NAMES) {
            free(header->items);
            *header = found;
            return true;
        }
        free(found.items);
    }
    return false;
}

const rb_placed_column *rb_header_column(const rb_header *header, const char *name) {
    for (size_t i = 0; i < header->count; i++) {
        if (strcmp(header->items[i].column->name, name) == 0) {
            return &header->items[i];
        }
    }
    return NULL;
}

bool rb_header_check(const rb_header *header, rb_error *error) {
    for (size_t i = 0; i < header->count; i++) {
        const char *name = header->items[i].column->name;
        if (rb_header_column(header, name) != &header->items[i]) {
            return rb_error_set(error, "the header has two columns named %s", name);
        }
    }
    for (size_t i = 0; i < RB_COUNT(needed); i++) {
        if (!rb_header_column(header, needed[i])) {
            return rb_error_set(error, "the header has no column named %s", needed[i]);
        }
    }
    return true;
}
