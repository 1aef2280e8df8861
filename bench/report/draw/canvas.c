#include "report/draw/canvas.h"

#include "report/draw/text.h"
#include "support/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BOXES, FIRST_STROKE, MARKERS = FIRST_STROKE + RB_BOLD + 1, FIRST_TEXT };

/* The sizes in figure.gp, and an eighth more for bold. */
static const double font_pixels[] = {20.3, 14.7, 13, 11.5, 10};

rb_canvas *rb_canvas_new(const char *title, const char *subtitle) {
    rb_canvas *canvas = rb_allocate(1, sizeof *canvas);
    for (size_t i = 0; i < RB_LAYER_COUNT; i++) {
        FILE *stream = rb_open_in_memory(&canvas->layers[i].text, &canvas->layers[i].size);
        /* gnuplot would not count an empty layer, so each starts with a point out of sight. */
        fputs("-99\t-99\t-99\t0\t0\n", stream);
        canvas->layers[i].stream = stream;
    }
    const double room = RB_CANVAS_WIDTH - 2 * RB_MARGIN;
    rb_draw_text(canvas, (rb_xy){RB_MARGIN, 26}, RB_TITLE, RB_LEFT, RB_INK, room, title);
    rb_draw_text(canvas, (rb_xy){RB_MARGIN, 50}, RB_BODY, RB_LEFT, RB_MUTED, room, subtitle);
    return canvas;
}

void rb_canvas_write(rb_canvas *canvas, FILE *stream) {
    for (size_t i = 0; i < RB_LAYER_COUNT; i++) {
        if (fflush(canvas->layers[i].stream) != 0) {
            rb_fail(RB_EXIT_MACHINE, "out of host memory");
        }
        fprintf(stream, "%s\n\n", canvas->layers[i].text);
    }
}

void rb_canvas_free(rb_canvas *canvas) {
    for (size_t i = 0; i < RB_LAYER_COUNT; i++) {
        fclose(canvas->layers[i].stream);
        free(canvas->layers[i].text);
    }
    free(canvas);
}

void rb_draw_box(rb_canvas *canvas, rb_box box, rb_colour colour) {
    fprintf(canvas->layers[BOXES].stream, "%.1f\t%.1f\t%.1f\t%.1f\t%u\n", box.left, box.top,
            box.right, box.bottom, colour);
}

void rb_draw_marker(rb_canvas *canvas, rb_xy at, rb_marker marker, double size, rb_colour colour) {
    if (marker != RB_NO_MARKER) {
        fprintf(canvas->layers[MARKERS].stream, "%.1f\t%.1f\t%.2f\t%d\t%u\n", at.x, at.y, size,
                (int)marker, colour);
    }
}

void rb_draw_path(rb_canvas *canvas, rb_xy to, bool starts, rb_stroke stroke, rb_colour colour) {
    fprintf(canvas->layers[FIRST_STROKE + stroke].stream, "%s%.1f\t%.1f\t%u\n", starts ? "\n" : "",
            to.x, to.y, colour);
}

void rb_draw_line(rb_canvas *canvas, rb_xy from, rb_xy to, rb_stroke stroke, rb_colour colour) {
    rb_draw_path(canvas, from, true, stroke, colour);
    rb_draw_path(canvas, to, false, stroke, colour);
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static void write_label(FILE *stream, const char *text) {
    for (; *text; text++) {
        if (*text == '"' || *text == '\\') {
            fprintf(stream, "\\%03o", (unsigned)*text);
        } else if (starts_with(text, "\xef\xbf\xbe") || starts_with(text, "\xef\xbf\xbf")) {
            fputc(' ', stream); /* XML has no U+FFFE or U+FFFF */
            text += 2;
        } else {
            fputc((unsigned char)*text < ' ' ? ' ' : *text, stream);
        }
        /* gnuplot copies these two into SVG unescaped. A word joiner parts them unseen. */
        if (starts_with(text, "]>") || starts_with(text, "&#")) {
            fputs("\u2060", stream);
        }
    }
}

/* In ems of DejaVu Sans, the widest of the usual fonts. A character's first byte stands for it. */
static double width_of_byte(unsigned char byte) {
    if ((byte & 0xc0) == 0x80) {
        return 0;
    }
    if (byte >= 0xe2 || strchr("mwMW%@", byte)) {
        return 0.95;
    }
    return strchr(" ijl.,:;'|/IJ", byte) ? 0.31
           : strchr("frt-()[]", byte)    ? 0.39
           : byte >= 'A' && byte <= 'Z'  ? 0.7
                                         : 0.63;
}

double rb_text_width(rb_font font, const char *text) {
    double ems = 0;
    for (; *text; text++) {
        ems += width_of_byte((unsigned char)*text);
    }
    return font_pixels[font] * ems;
}

static rb_phrase fitted(rb_font font, double room, const char *text) {
    rb_phrase shown = rb_phrase_of("%s", text);
    for (size_t kept = rb_character_count(shown.text);
         kept > 2 && rb_text_width(font, shown.text) > room + 0.01;) {
        shown = rb_shortened(text, --kept);
    }
    return shown;
}

void rb_draw_text(rb_canvas *canvas, rb_xy at, rb_font font, rb_anchor anchor, rb_colour colour,
                  double room, const char *text) {
    if (*text) {
        FILE *stream = canvas->layers[FIRST_TEXT + 3 * font + anchor].stream;
        fprintf(stream, "%.1f\t%.1f\t\"", at.x, at.y);
        write_label(stream, fitted(font, fmin(room, RB_CANVAS_WIDTH), text).text);
        fprintf(stream, "\"\t%u\n", colour);
    }
}

void rb_draw_x_tick(rb_canvas *canvas, rb_xy at, const char *label) {
    rb_draw_line(canvas, at, (rb_xy){at.x, at.y + 4}, RB_HAIR, RB_MUTED);
    rb_draw_text(canvas, (rb_xy){at.x, at.y + 15}, RB_SMALL, RB_CENTRE, RB_MUTED, 80, label);
}

rb_colour rb_blend(rb_colour from, rb_colour to, double share) {
    rb_colour blend = 0;
    for (unsigned shift = 0; shift < 24; shift += 8) {
        const double start = (from >> shift) & 0xff, end = (to >> shift) & 0xff;
        blend |= (rb_colour)lround(start + (end - start) * fmax(0, fmin(1, share))) << shift;
    }
    return blend;
}
