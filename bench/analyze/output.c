#include "analyze/output.h"

#include "support/error.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

static int printable(char c) {
    return iscntrl((unsigned char)c) ? ' ' : c;
}

void rb_write_plain(FILE *stream, const char *text) {
    for (; *text; text++) {
        fputc(printable(*text), stream);
    }
}

void rb_write_markdown(FILE *stream, const char *text) {
    enum { LONGEST = 160 };
    fputs(*text ? "`" : "` ", stream);
    for (size_t i = 0; text[i]; i++) {
        if (i >= LONGEST && (text[i] & 0xc0) != 0x80) {
            fputs("…", stream);
            break;
        }
        /* Look-alikes, because no escape works both inside and outside a table. */
        if (text[i] == '|') {
            fputs("¦", stream);
        } else {
            fputc(text[i] == '`' ? '\'' : printable(text[i]), stream);
        }
    }
    fputc('`', stream);
}

void rb_write_xml(FILE *stream, const char *text) {
    for (; *text; text++) {
        if (strchr("<>&\"'", *text)) {
            fprintf(stream, "&#%d;", *text);
        } else if (strncmp(text, "\xef\xbf\xbe", 3) == 0 || strncmp(text, "\xef\xbf\xbf", 3) == 0) {
            text += 2; /* valid in UTF-8, but not in XML */
        } else {
            fputc(printable(*text), stream);
        }
    }
}

rb_short_text rb_change_text(double ratio) {
    const double percent = 100 * (ratio - 1);
    rb_short_text result;
    snprintf(result.text, sizeof result.text, ratio < 1e6 ? "%+.1f%%" : "%+.2g%%",
             fabs(percent) < 0.05 ? 0 : percent);
    return result;
}

json_t *rb_json_number(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

void rb_write_json(FILE *stream, json_t *value) {
    if (!value) {
        rb_fail(RB_EXIT_MACHINE, "out of host memory");
    }
    json_dumpf(value, stream, JSON_ENCODE_ANY | JSON_REAL_PRECISION(9));
    json_decref(value);
}

void rb_write_json_item(FILE *stream, size_t index, json_t *value) {
    fputs(index ? ",\n" : "\n", stream);
    rb_write_json(stream, value);
}
