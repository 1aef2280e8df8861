#include "report/document.h"

#include "report/gnuplot.h"

#include <stdlib.h>
#include <string.h>

void rb_start_section(rb_document *document, const char *heading) {
    document->next_heading = rb_phrase_of("%s", heading);
}

FILE *rb_section_body(rb_document *document) {
    if (*document->next_heading.text) {
        fprintf(document->body, "<h2 id=\"section-%zu\">", document->sections.count);
        RB_HTML(document->body, "{}</h2>\n", document->next_heading.text);
        RB_APPEND(&document->sections, (rb_section){document->next_heading});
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

void rb_publish(rb_document *document, const rb_figure *figure, rb_canvas *canvas, double height) {
    const rb_phrase name =
        rb_phrase_of("%s%s", figure->device ? figure->device->prefix.text : "", figure->name);
    char *stem = rb_format("%s/%s", document->input->folder, name.text);
    if (!document->gnuplot_failed &&
        rb_run_gnuplot(canvas, (int)height, stem, document->input->pdf, &document->error)) {
        FILE *body = rb_section_body(document);
        RB_HTML(body, "<figure id=\"{}\"><img alt=\"{}. {}\" ", name.text, figure->title,
                figure->subtitle);
        /* As an image rather than as markup, so that nothing in it can act on the page. */
        fprintf(body, "width=\"%d\" height=\"%d\" src=\"data:image/svg+xml,", RB_CANVAS_WIDTH,
                (int)height);
        char *path = rb_format("%s.svg", stem);
        rb_copy_file(path, body, put_in_url);
        free(path);
        RB_HTML(body, "\">\n<figcaption>{} <code>{}.png</code></figcaption></figure>\n",
                figure->caption, name.text);
    } else {
        document->gnuplot_failed = true;
    }
    rb_canvas_free(canvas);
    free(stem);
}

void rb_publish_chart(rb_document *document, const rb_figure *figure, rb_chart *chart,
                      size_t least_points) {
    if (rb_chart_has_points(chart, least_points)) {
        rb_canvas *canvas = rb_canvas_new(figure->title, figure->subtitle);
        rb_publish(document, figure, canvas, rb_draw_chart(canvas, chart));
    }
    rb_chart_free(chart);
}

rb_phrase rb_subtitle(const rb_row *row, unsigned axes) {
    const rb_phrase work = rb_workload_phrase(row, axes & ~(unsigned)RB_BY_MODE);
    const bool with_mode = axes & RB_BY_MODE;
    return rb_phrase_of("%s%s%s%s%s%s", rb_shortened(row->device, 48).text,
                        *row->device && *work.text ? " · " : "", work.text, with_mode ? " · " : "",
                        with_mode ? row->mode : "", with_mode ? " mode" : "");
}

rb_phrase rb_subtitle_at(const rb_row *row, unsigned axes) {
    return rb_phrase_of("%s · %s elements", rb_subtitle(row, axes).text,
                        rb_count_text(row->n).text);
}

const char *rb_baseline_title(const rb_row *row) {
    return strcmp(rb_baseline_name(row), "cub") == 0 ? "CUB" : rb_baseline_name(row);
}
