#include "table/writer.h"

#include "table/columns.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

bool rb_text_needs_apostrophe(const char *text) {
    const char first = text[strspn(text, " ")];
    return first && strchr("=+-@\t\r\n'", first);
}

static void write_text(FILE *stream, const char *text) {
    /* Semicolons and tabs separate cells in some locales' spreadsheets. */
    const char *quote = strpbrk(text, ",;\t\"\r\n") ? "\"" : "";
    fprintf(stream, "%s%s", quote, rb_text_needs_apostrophe(text) ? "'" : "");
    for (const char *c = text; *c; c++) {
        if (*c == '"') {
            fputc('"', stream);
        }
        fputc(*c, stream);
    }
    fputs(quote, stream);
}

static void write_cell(FILE *stream, rb_cell_kind kind, const void *cell) {
    static const char *const answers[] = {[RB_UNKNOWN] = "", [RB_NO] = "no", [RB_YES] = "yes"};
    switch (kind) {
    case RB_CELL_TEXT: write_text(stream, *(const char *const *)cell); break;
    case RB_CELL_DECIMAL: fputs(*(const char *const *)cell, stream); break;
    case RB_CELL_STATUS: fputs(rb_status_names[*(const rb_status *)cell], stream); break;
    case RB_CELL_ANSWER: fputs(answers[*(const rb_answer *)cell], stream); break;
    case RB_CELL_INTEGER:
        if (*(const int64_t *)cell != RB_ABSENT) {
            fprintf(stream, "%" PRId64, *(const int64_t *)cell);
        }
        break;
    case RB_CELL_REAL:
        if (!isnan(*(const double *)cell)) {
            fprintf(stream, "%.6g", *(const double *)cell);
        }
        break;
    case RB_CELL_TIMES: {
        const rb_times *times = cell;
        for (size_t i = 0; i < times->count; i++) {
            fprintf(stream, "%s%.6g", i ? " " : "", times->items[i]);
        }
        break;
    }
    }
}

void rb_write_header(FILE *stream) {
    for (size_t i = 0; i < rb_column_count; i++) {
        fprintf(stream, "%s%c", rb_columns[i].name, i + 1 < rb_column_count ? ',' : '\n');
    }
}

void rb_write_row(FILE *stream, const rb_row *row) {
    for (size_t i = 0; i < rb_column_count; i++) {
        write_cell(stream, rb_columns[i].kind, (const char *)row + rb_columns[i].offset);
        fputc(i + 1 < rb_column_count ? ',' : '\n', stream);
    }
}
