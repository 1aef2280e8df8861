/* Splits one CSV record into cells, as RFC 4180 says, less the blanks around each cell. No library
 * does it here, because measuring reads CSV too and must build with a compiler alone. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct rb_record {
    const char *end;     /* where the next record starts */
    size_t lines;        /* more than one if a quoted cell holds line ends */
    bool has_line_end;   /* false if the file stops first */
    bool has_open_quote; /* which ran to the end of the file */
    struct {
        uint32_t *items; /* into `text` */
        size_t count;
    } cells;
    char *text;
    size_t used, room;
} rb_record;

/* `record` starts zeroed and can be used again. Returns NULL, or what is wrong with the quotes. A
 * quote out of place is kept as text, for callers that go on all the same. */
const char *rb_record_split(rb_record *record, const char *start, const char *limit,
                            char separator);

/* "" past the last cell. */
const char *rb_record_cell(const rb_record *record, size_t index);

/* False if either lacks the cell. */
bool rb_cells_are_equal(const rb_record *a, const rb_record *b, size_t index);

void rb_record_swap_cells(rb_record *a, rb_record *b);

size_t rb_record_filled_cells(const rb_record *record);

void rb_record_free(rb_record *record);

/* Just past the next LF, CRLF or CR, or `limit`. */
const char *rb_next_line(const char *start, const char *limit);
