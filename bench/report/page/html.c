#include "report/page/html.h"

#include "support/error.h"

#include <errno.h>
#include <string.h>

static void write_escaped(FILE *stream, const char *text) {
    for (; *text; text++) {
        if (strchr("&<>\"'", *text)) {
            fprintf(stream, "&#%d;", *text);
        } else {
            fputc((unsigned char)*text < ' ' && *text != '\n' ? ' ' : *text, stream);
        }
    }
}

void rb_write_html(FILE *stream, const char *markup, const char *const *texts) {
    for (const char *gap; *texts && (gap = strstr(markup, "{}")); markup = gap + 2) {
        fwrite(markup, 1, (size_t)(gap - markup), stream);
        write_escaped(stream, *texts++);
    }
    fputs(markup, stream);
}

void rb_copy_file(const char *path, FILE *stream, void (*put)(int byte, FILE *stream)) {
    FILE *file = fopen(path, "re");
    for (int byte; file && (byte = getc(file)) != EOF;) {
        put ? put(byte, stream) : (void)putc(byte, stream);
    }
    if (!file || ferror(file)) {
        rb_fail(RB_EXIT_MACHINE, "can't read %s: %s", path, strerror(errno));
    }
    fclose(file);
}

void rb_write_names(FILE *body, rb_strings names, const char *markup, const char *before_last) {
    for (size_t i = 0; i < names.count && i < RB_MOST_NAMED; i++) {
        fputs(i == 0 ? "" : i + 1 < names.count ? ", " : before_last, body);
        RB_HTML(body, markup, names.items[i]);
    }
    if (names.count > RB_MOST_NAMED) {
        fprintf(body, " and %zu more", names.count - RB_MOST_NAMED);
    }
}
