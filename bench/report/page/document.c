#include "report/page/document.h"

#include "support/paths.h"

#include <errno.h>

FILE *rb_section_body(rb_document *document) {
    if (document->next_heading) {
        RB_HTML(document->body, "<h2 id=\"section-{}\">{}</h2>\n",
                rb_text("%zu", document->headings.count), document->next_heading);
        RB_ADD(&document->headings, document->next_heading);
        document->next_heading = NULL;
    }
    return document->body;
}

void rb_start_table(FILE *body, const char *class, const char *caption, rb_strings headings) {
    RB_HTML(body,
            *caption ? "<table class=\"{}\"><caption>{}</caption>\n<thead><tr>"
                     : "<table class=\"{}\">\n<thead><tr>",
            class, caption);
    RB_EACH(heading, headings) {
        RB_HTML(body, "<th>{}</th>", heading);
    }
    fputs("</tr></thead>\n", body);
}

const char *rb_own_file_text(const char *path) {
    const char *text = rb_keep(rb_read_text(path));
    if (!*text) {
        rb_fail(RB_EXIT_MACHINE, "can't read %s: %s", path, strerror(errno));
    }
    return text;
}

static void write_in_url(FILE *stream, const char *text) {
    for (; *text; text++) {
        const unsigned char byte = *text == '\n' || *text == '\t' ? ' ' : (unsigned char)*text;
        if (byte < ' ' || byte > '~' || strchr("\"#%&<>", byte)) {
            fprintf(stream, "%%%02X", byte);
        } else {
            putc(byte, stream);
        }
    }
}

void rb_publish_figures(rb_document *document) {
    rb_figures *figures = &document->figures;
    RB_EACH_AT(figure, *figures) {
        const char *stem = rb_text("%s/%s", document->folder, figure->name);
        if (rb_plot(&document->plotter, figure->canvas, stem)) {
            FILE *body = rb_section_body(document);
            RB_HTML(body, "<figure id=\"{}\"><div class=\"wide\"><img alt=\"{}. {}\" ",
                    figure->name, figure->title, figure->subtitle);
            /* As an image rather than as markup, so that nothing in it can act on the page. */
            fprintf(body, "width=\"%d\" height=\"%d\" src=\"data:image/svg+xml,", RB_CANVAS_WIDTH,
                    figure->canvas->height);
            write_in_url(body, rb_own_file_text(rb_text("%s.svg", stem)));
            RB_HTML(body, "\"></div>\n<figcaption>{} <code>{}.png</code></figcaption></figure>\n",
                    figure->caption, figure->name);
        }
    }
    figures->count = 0;
}
