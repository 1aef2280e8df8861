#include "support/text.h"

#include <ctype.h>
#include <stdarg.h>
#include <string.h>

size_t rb_character_count(const char *text) {
    size_t count = 0;
    for (; *text; text++) {
        count += ((unsigned char)*text & 0xc0) != 0x80;
    }
    return count;
}

FILE *rb_open_in_memory(char **text, size_t *size) {
    FILE *stream = open_memstream(text, size);
    if (!stream) {
        rb_fail(RB_EXIT_MACHINE, "out of host memory");
    }
    return stream;
}

static int printable(char c) {
    return iscntrl((unsigned char)c) ? ' ' : c;
}

void rb_write_plain(FILE *stream, const char *text) {
    for (; *text; text++) {
        fputc_unlocked(printable(*text), stream);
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
        if (strchr("<>&\"'\n", *text)) {
            fprintf(stream, "&#%d;", *text);
        } else if (strncmp(text, "\xef\xbf\xbe", 3) == 0 || strncmp(text, "\xef\xbf\xbf", 3) == 0) {
            text += 2; /* valid in UTF-8, but not in XML */
        } else {
            fputc_unlocked(printable(*text), stream);
        }
    }
}

void rb_fill(FILE *stream, rb_text_writer *write, const char *markup, rb_strings texts) {
    const char *gap = NULL;
    for (size_t i = 0; i < texts.count && (gap = strstr(markup, "{}")); i++, markup = gap + 2) {
        fwrite_unlocked(markup, 1, (size_t)(gap - markup), stream);
        write(stream, texts.items[i]);
    }
    fputs_unlocked(markup, stream);
}

void rb_write_line(FILE *stream, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    rb_write_plain(stream, rb_text_from(format, arguments));
    va_end(arguments);
    fputc('\n', stream);
}

void rb_write_right_aligned(FILE *stream, const char *text, int width) {
    fprintf(stream, " %*s", width + (int)(strlen(text) - rb_character_count(text)), text);
}

const char *rb_list_text(rb_strings items, const char *before_last, size_t most) {
    if (items.count > most) {
        return rb_text("%s and %zu more", rb_join(", ", (rb_strings){items.items, most}),
                       items.count - most);
    }
    return items.count
               ? RB_JOIN(before_last, rb_join(", ", (rb_strings){items.items, items.count - 1}),
                         items.items[items.count - 1])
               : "";
}
