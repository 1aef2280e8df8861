#include "support/csv.h"

#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_RECORD_BYTES = 1 << 20 };

/* A cell takes at least a byte, so room for the text is room for the cells too. */
static void grow(rb_record *record) {
    record->text = rb_make_room(record->text, record->room, 1);
    record->cells.items = rb_make_room(record->cells.items, record->room, sizeof(uint32_t));
    record->room = record->room ? 2 * record->room : 1;
}

static inline void add_bytes(rb_record *record, const char *start, const char *end) {
    const size_t size = (size_t)(end - start);
    while (record->used + size >= record->room) {
        grow(record);
    }
    memcpy(record->text + record->used, start, size);
    record->used += size;
}

const char *rb_next_line(const char *start, const char *limit) {
    /* In short reaches, so that a file with only one of the two is not searched to its end. */
    enum { REACH = 512 };
    const char *at = start;
    while (at < limit && *at != '\n' && *at != '\r') {
        size_t size = limit - at < REACH ? (size_t)(limit - at) : REACH;
        const char *feed = memchr(at, '\n', size);
        size = feed ? (size_t)(feed - at) : size;
        const char *carriage_return = memchr(at, '\r', size);
        at = carriage_return ? carriage_return : at + size;
    }
    at += at + 1 < limit && at[0] == '\r' && at[1] == '\n';
    return at + (at < limit);
}

static bool is_line_end(char c) {
    return c == '\n' || c == '\r';
}

static const char *past_blanks(const char *at, const char *limit, char separator) {
    while (at < limit && (*at == ' ' || *at == '\t') && *at != separator) {
        at++;
    }
    return at;
}

/* From just past the opening quote. Returns what follows the closing one. */
static const char *add_quoted(rb_record *record, const char *at, const char *limit) {
    for (const char *quote; (quote = memchr(at, '"', (size_t)(limit - at))); at = quote + 2) {
        for (const char *line = at; (line = rb_next_line(line, quote + 1)) <= quote;) {
            record->lines++;
        }
        const bool is_doubled = quote + 1 < limit && quote[1] == '"';
        add_bytes(record, at, quote + is_doubled);
        if (!is_doubled) {
            return quote + 1;
        }
    }
    record->has_open_quote = true;
    return limit;
}

/* Returns the separator or line end that follows the cell, or `limit`. */
static const char *add_cell(rb_record *record, const char *at, const char *limit, char separator,
                            bool *has_misplaced_quote) {
    const uint32_t place = (uint32_t)record->used;
    at = past_blanks(at, limit, separator);
    const bool is_quoted = at < limit && *at == '"';
    const char *start = is_quoted ? add_quoted(record, at + 1, limit) : at;
    for (at = start; at < limit && *at != separator; at++) {
        if ((unsigned char)*at <= '"') { /* as few bytes are */
            if (is_line_end(*at)) {
                break;
            }
            *has_misplaced_quote |= *at == '"';
        }
    }
    const char *end = at;
    while (end > start && (end[-1] == ' ' || end[-1] == '\t')) {
        end--;
    }
    *has_misplaced_quote |= is_quoted && end > start;
    add_bytes(record, start, end);
    record->text[record->used++] = '\0';
    record->cells.items[record->cells.count++] = place;
    return at;
}

const char *rb_record_split(rb_record *record, const char *start, const char *limit,
                            char separator) {
    record->used = record->cells.count = 0;
    record->lines = 1;
    record->has_open_quote = false;
    const char *reach = limit - start > MAX_RECORD_BYTES ? start + MAX_RECORD_BYTES + 1 : limit;
    const char *at = past_blanks(start, reach, separator);
    bool has_misplaced_quote = false;
    for (bool has_more = at < reach && !is_line_end(*at); has_more; at += has_more) {
        at = add_cell(record, at, reach, separator, &has_misplaced_quote);
        has_more = at < reach && *at == separator;
    }
    record->has_line_end = at < reach;
    record->end = rb_next_line(at, limit);
    if (has_misplaced_quote) {
        return "a quote is out of place, or a closing quote is missing";
    }
    if (record->end - start > MAX_RECORD_BYTES) {
        return "the row is longer than 1 MiB; is a closing quote missing?";
    }
    return record->has_open_quote ? "the file ends inside a quoted cell; was it cut short?" : NULL;
}

const char *rb_record_cell(const rb_record *record, size_t index) {
    return index < record->cells.count ? record->text + record->cells.items[index] : "";
}

static size_t cell_size(const rb_record *record, size_t index) {
    const size_t end =
        index + 1 < record->cells.count ? record->cells.items[index + 1] : record->used;
    return end - record->cells.items[index] - 1;
}

bool rb_cells_are_equal(const rb_record *a, const rb_record *b, size_t index) {
    if (index >= a->cells.count || index >= b->cells.count) {
        return false;
    }
    const size_t size = cell_size(a, index);
    return size == cell_size(b, index) &&
           (!size || memcmp(rb_record_cell(a, index), rb_record_cell(b, index), size) == 0);
}

void rb_record_swap_cells(rb_record *a, rb_record *b) {
    const rb_record old = *a;
    a->cells = b->cells;
    a->text = b->text;
    a->used = b->used;
    a->room = b->room;
    b->cells = old.cells;
    b->text = old.text;
    b->used = old.used;
    b->room = old.room;
}

size_t rb_record_filled_cells(const rb_record *record) {
    size_t filled = 0;
    for (size_t i = 0; i < record->cells.count; i++) {
        filled += *rb_record_cell(record, i) != '\0';
    }
    return filled;
}

void rb_record_free(rb_record *record) {
    free(record->cells.items);
    free(record->text);
}
