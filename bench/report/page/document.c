#include "report/page/document.h"

#include <stdlib.h>
#include <string.h>

void rb_start_section(rb_document *document, const char *heading) {
    document->next_heading = rb_phrase_of("%s", heading);
}

FILE *rb_section_body(rb_document *document) {
    if (*document->next_heading.text) {
        fprintf(document->body, "<h2 id=\"section-%zu\">", document->headings.count);
        RB_HTML(document->body, "{}</h2>\n", document->next_heading.text);
        RB_APPEND(&document->headings, document->next_heading);
        document->next_heading = (rb_phrase){""};
    }
    return document->body;
}

static void put_in_url(int byte, FILE *stream) {
    if (byte == '\n' || byte == '\t') {
        putc(' ', stream);
    } else if (byte < ' ' || byte > '~' || strchr("\"#%&<>", byte)) {
        fprintf(stream, "%%%02X", (unsigned)byte);
    } else {
        putc(byte, stream);
    }
}

static void publish(rb_document *document, const rb_drawing *figure) {
    char *stem = rb_format("%s/%s", document->input->folder, figure->name.text);
    if (rb_plot(&document->plotter, figure->canvas, stem)) {
        FILE *body = rb_section_body(document);
        RB_HTML(body, "<figure id=\"{}\"><div class=\"wide\"><img alt=\"{}\" ", figure->name.text,
                figure->description.text);
        /* As an image rather than as markup, so that nothing in it can act on the page. */
        fprintf(body, "width=\"%d\" height=\"%d\" src=\"data:image/svg+xml,", RB_CANVAS_WIDTH,
                figure->canvas->height);
        char *path = rb_format("%s.svg", stem);
        rb_copy_file(path, body, put_in_url);
        free(path);
        RB_HTML(body, "\"></div>\n<figcaption>{} <code>{}.png</code></figcaption></figure>\n",
                figure->caption.text, figure->name.text);
    }
    free(stem);
}

void rb_publish_figures(rb_document *document) {
    rb_figures *figures = &document->figures;
    for (size_t i = 0; i < figures->count; i++) {
        publish(document, &figures->items[i]);
        rb_canvas_free(figures->items[i].canvas);
    }
    free(figures->items);
    *figures = (rb_figures){figures->palette};
}
