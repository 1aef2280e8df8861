#include "table/writer.h"

#include "support/memory.h"
#include "support/utf8.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

bool rb_text_means_empty(const char *text) {
    static const char *const words[] = {"NA", "NaN", "nan", "NaT", "<NA>", "#N/A"};
    for (size_t i = 0; i < RB_COUNT(words); i++) {
        if (*text == *words[i] && strcmp(text, words[i]) == 0) {
            return true;
        }
    }
    return false;
}

bool rb_text_needs_apostrophe(const char *text) {
    const char first = text[strspn(text, " ")];
    return (first && strchr("=+-@\t\r\n'", first)) || rb_text_means_empty(text);
}

/* A byte that is not UTF-8, from another encoding or a cut character, is written as \xE9. */
void rb_write_text_cell(FILE *stream, const char *text) {
    /* Semicolons and tabs separate cells in some locales' spreadsheets. */
    const bool has_outer_space = *text && (*text == ' ' || text[strlen(text) - 1] == ' ');
    const char *quote = has_outer_space || strpbrk(text, ",;\t\"\r\n") ? "\"" : "";
    fprintf(stream, "%s%s", quote, rb_text_needs_apostrophe(text) ? "'" : "");
    while (*text) {
        for (const char *end = text + rb_utf8_span(text); text < end; text++) {
            if (*text == '"') {
                fputc('"', stream);
            }
            fputc(*text, stream);
        }
        if (*text) {
            fprintf(stream, "\\x%02X", (unsigned char)*text++);
        }
    }
    fputs(quote, stream);
}

/* Where points group thousands, a spreadsheet takes 153.027 for 153027, but not 153.0270. */
static void write_number(FILE *stream, const char *text) {
    const char *whole = text + (*text == '-');
    const size_t digits = strspn(whole, "0123456789");
    const bool looks_grouped = digits <= 3 && whole[digits] == '.' && strlen(whole) == digits + 4 &&
                               strspn(whole + digits + 1, "0123456789") == 3;
    fprintf(stream, "%s%s", text, looks_grouped ? "0" : "");
}

void rb_write_real_cell(FILE *stream, double value) {
    char text[32];
    snprintf(text, sizeof text, "%.6g", value);
    write_number(stream, text);
}

static void write_cell(FILE *stream, rb_cell_kind kind, const void *cell) {
    static const char *const answers[] = {[RB_UNKNOWN] = "", [RB_NO] = "no", [RB_YES] = "yes"};
    switch (kind) {
    case RB_CELL_TEXT: rb_write_text_cell(stream, *(const char *const *)cell); break;
    case RB_CELL_DECIMAL: write_number(stream, *(const char *const *)cell); break;
    case RB_CELL_STATUS: fputs(rb_status_names[*(const rb_status *)cell], stream); break;
    case RB_CELL_ANSWER: fputs(answers[*(const rb_answer *)cell], stream); break;
    case RB_CELL_INTEGER:
        if (*(const int64_t *)cell != RB_ABSENT) {
            fprintf(stream, "%" PRId64, *(const int64_t *)cell);
        }
        break;
    case RB_CELL_REAL:
        if (!isnan(*(const double *)cell)) {
            rb_write_real_cell(stream, *(const double *)cell);
        }
        break;
    case RB_CELL_TIMES: {
        const rb_times *times = cell;
        for (size_t i = 0; i < times->count; i++) {
            fputs(i ? " " : "", stream);
            rb_write_real_cell(stream, times->items[i]);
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
