#include "table/read/reader.h"

#include "support/memory.h"
#include "support/output_file.h"
#include "table/read/cells.h"
#include "table/read/header.h"
#include "table/read/lost_axes.h"
#include "table/read/row_checks.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_TITLE_LINES = 100 };

typedef struct reader {
    const char *at, *limit;
    size_t line;
    rb_record record;
    rb_record earlier; /* the last row under this header; no cells if there is none */
    rb_row fields;     /* as that row's cells gave them */
    rb_header header;
    rb_cell_reader cells;
    rb_lost_axes lost_axes;
    rb_error cause;
} reader;

static bool check_schema(reader *in) {
    const rb_placed_column *place = rb_header_column(&in->header, "schema");
    const char *text = place ? rb_record_cell(&in->record, place->cell) : "";
    int64_t schema = 0;
    if (*text && !rb_read_marked_integer(&in->cells.marks, text, &schema) && schema != RB_SCHEMA) {
        return rb_error_set(&in->cause, "the schema is %s, but this reducebench reads schema %d%s",
                            text, RB_SCHEMA, schema > RB_SCHEMA ? "; use a newer one" : "");
    }
    return true;
}

static bool check_width(reader *in) {
    const rb_record *record = &in->record;
    size_t width = record->cells.count;
    while (width > in->header.width && !*rb_record_cell(record, width - 1)) {
        width--;
    }
    if (width != in->header.width) {
        return rb_error_set(&in->cause, "the row has %zu cells, but the header has %zu%s", width,
                            in->header.width,
                            width < in->header.width ? "; was it cut short?" : "");
    }
    /* Editors drop the last line end, which is harmless unless a cut would change the meaning. */
    const rb_placed_column *last = &in->header.items[in->header.count - 1];
    const rb_cell_kind kind = last->column->kind;
    if (!record->has_line_end && last->cell + 1 == record->cells.count &&
        (last->column->is_axis || kind == RB_CELL_REAL || kind == RB_CELL_TIMES)) {
        return rb_error_set(&in->cause,
                            "the file stops in %s, which may be cut short; if the row is whole, "
                            "add a line end",
                            last->column->name);
    }
    return true;
}

/* Most cells are as in the row above, and need no reading. */
static bool read_cells(reader *in) {
    RB_EACH_AT(place, in->header) {
        if (rb_cells_are_equal(&in->record, &in->earlier, place->cell)) {
            continue;
        }
        const char *text = rb_record_cell(&in->record, place->cell);
        const char *fault = rb_read_cell(&in->cells, place->column, text, &in->fields);
        if (fault) {
            return rb_error_set(&in->cause, "%s '%.60s' %s", place->column->name, text, fault);
        }
    }
    rb_record_swap_cells(&in->record, &in->earlier);
    return rb_check_marks(&in->cells.marks, &in->cause);
}

static bool read_row(reader *in) {
    const char *fault = rb_record_split(&in->record, in->at, in->limit, in->header.separator);
    if (fault) {
        return rb_error_set(&in->cause, "%s", fault);
    }
    const bool is_blank = in->record.used == in->record.cells.count; /* only the cells' ends */
    if (is_blank || (in->record.cells.count == 1 && strcmp(in->record.text, "```") == 0)) {
        return true;
    }
    if (!check_width(in) || !check_schema(in) || !read_cells(in)) {
        return false;
    }
    rb_table *table = in->cells.table;
    if (table->count == RB_MAX_TABLE_ROWS) {
        return rb_error_set(&in->cause, "there are more than %d rows", RB_MAX_TABLE_ROWS);
    }
    rb_row row = in->fields;
    if (!rb_finish_row(table, &row, &in->cause)) {
        return false;
    }
    RB_APPEND(table, row);
    return rb_check_last_row(&in->lost_axes, table, in->line, &in->cause);
}

static const char *past_byte_order_mark(const char *at, const char *limit) {
    return limit - at >= 3 && memcmp(at, "\ufeff", 3) == 0 ? at + 3 : at;
}

/* A title has text in one cell at most, so that a damaged row is never taken for one. */
static bool is_title(reader *in, const char *at) {
    const char *end = rb_next_line(at, in->limit);
    if (rb_record_split(&in->record, at, end, in->header.separator)) {
        return false;
    }
    const size_t filled = rb_record_filled_cells(&in->record);
    const char *first = rb_record_cell(&in->record, 0);
    return filled == 0 || (filled == 1 && first[strspn(first, "0123456789")]);
}

/* Moves to a header on this line or after a title. Before the first, any line may be a title. */
static bool seek_header(reader *in) {
    const char *at = in->at;
    for (size_t skipped = 0; skipped <= MAX_TITLE_LINES && at < in->limit; skipped++) {
        at = past_byte_order_mark(at, in->limit);
        if (rb_header_find(&in->header, &in->record, at, in->limit)) {
            in->line += skipped;
            in->cells.marks = rb_find_marks(&in->header, in->record.end, in->limit);
            in->fields = rb_empty_row();
            in->fields.lacks_strides = !rb_header_column(&in->header, "strides");
            in->earlier.cells.count = 0;
            rb_find_lost_axes(&in->lost_axes, &in->header);
            return true;
        }
        if (in->header.count && !is_title(in, at)) {
            break;
        }
        at = rb_next_line(at, in->limit);
    }
    return false;
}

static bool read_lines(reader *in) {
    if (!seek_header(in)) {
        return rb_error_set(&in->cause, "there is no header with columns such as strategy, n and "
                                        "time_us; is this a file from `reducebench run`?");
    }
    if (!rb_header_check(&in->header, &in->cause)) {
        return false;
    }
    for (;;) {
        in->at = in->record.end;
        in->line += in->record.lines;
        if (in->at == in->limit) {
            return true;
        }
        /* What is not a row may be the start of another file, joined to this one. */
        if (!read_row(in) && !(seek_header(in) && rb_header_check(&in->header, &in->cause))) {
            return false;
        }
    }
}

bool rb_table_parse(rb_table *table, const char *name, const char *bytes, size_t size,
                    rb_error *error) {
    if (size == 0) {
        return rb_error_set(error, "%s: the file is empty", name);
    }
    reader in = {.at = bytes, .limit = bytes + size, .line = 1, .cells.table = table};
    const char *zero = memchr(bytes, '\0', size);
    if (zero) {
        for (const char *at = bytes; (at = rb_next_line(at, in.limit)) <= zero;) {
            in.line++;
        }
        rb_error_set(&in.cause, "there is a zero byte; save the file as CSV in UTF-8, not as "
                                "UTF-16, a workbook or an archive");
    }
    const bool read = !zero && read_lines(&in);
    rb_record_free(&in.record);
    rb_record_free(&in.earlier);
    rb_lost_axes_free(&in.lost_axes);
    free(in.header.items);
    return read || rb_error_set(error, "%s:%zu: %s", name, in.line, in.cause.message);
}

static bool parse_stream(rb_table *table, const char *path, FILE *stream, rb_error *error) {
    typedef char chunk[1 << 16];
    const size_t most = (size_t)RB_MAX_TABLE_MIB << 20;
    struct stat facts;
    bool too_large = fstat(fileno(stream), &facts) == 0 && (size_t)facts.st_size > most;
    char *bytes = NULL;
    size_t size = 0;
    while (!too_large && !feof(stream) && !ferror(stream)) {
        bytes = rb_make_room(bytes, size / sizeof(chunk), sizeof(chunk));
        size += fread(bytes + size, 1, sizeof(chunk), stream);
        too_large = size > most;
    }
    bool read = false;
    if (too_large) {
        rb_error_set(error, "%s: the file is larger than the limit of %d MiB", path,
                     RB_MAX_TABLE_MIB);
    } else if (ferror(stream)) {
        rb_error_set(error, "can't read %s: %s", path, strerror(errno));
    } else {
        read = rb_table_parse(table, path, bytes, size, error);
    }
    free(bytes);
    return read;
}

bool rb_table_read(rb_table *table, const char *path, rb_error *error) {
    rb_protect_input(path);
    if (strcmp(path, "-") == 0) {
        return parse_stream(table, "standard input", stdin, error);
    }
    FILE *stream = fopen(path, "rbe");
    if (!stream) {
        return rb_error_set(error, "can't read %s: %s", path, strerror(errno));
    }
    const bool read = parse_stream(table, path, stream, error);
    fclose(stream);
    return read;
}
