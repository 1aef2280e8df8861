#include "table/read/record.h"

#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_RECORD_BYTES = 1 << 20 };

static void add_cell(void *bytes, size_t size, void *context) {
    rb_record *record = context;
    RB_APPEND(&record->cells, record->used);
    if (size) {
        memcpy(record->text + record->used, bytes, size);
    }
    record->text[record->used + size] = '\0';
    record->used += size + 1;
}

static void end_record(__attribute__((unused)) int terminator, void *context) {
    ((rb_record *)context)->has_line_end = true;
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

static const char *feed_lines(rb_record *record, const char *start, const char *limit) {
    while (!record->has_line_end && record->end < limit) {
        const char *line = record->end;
        record->end = rb_next_line(line, limit);
        record->lines++;
        if (record->end - start > MAX_RECORD_BYTES) {
            return "the row is longer than 1 MiB; is a closing quote missing?";
        }
        const size_t size = (size_t)(record->end - line);
        if (csv_parse(&record->parser, line, size, add_cell, end_record, record) != size) {
            return "a quote is out of place, or a closing quote is missing";
        }
    }
    if (!record->has_line_end && csv_fini(&record->parser, add_cell, NULL, record) != 0) {
        return "the file ends inside a quoted cell; was it cut short?";
    }
    return NULL;
}

const char *rb_record_split(rb_record *record, const char *start, const char *limit,
                            char separator) {
    if (!record->text) {
        record->text = rb_allocate(MAX_RECORD_BYTES + 1, 1);
    }
    record->end = start;
    record->lines = record->used = record->cells.count = 0;
    record->has_line_end = false;
    csv_init(&record->parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
    csv_set_delim(&record->parser, (unsigned char)separator);
    csv_set_blk_size(&record->parser, 1000);
    const char *fault = feed_lines(record, start, limit);
    csv_free(&record->parser);
    return fault;
}

const char *rb_record_cell(const rb_record *record, size_t index) {
    return index < record->cells.count ? record->text + record->cells.items[index] : "";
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
