#include "report/draw/canvas.h"

#include <math.h>
#include <string.h>

enum { BOXES, FIRST_STROKE, MARKERS = FIRST_STROKE + RB_BOLD + 1, FIRST_TEXT };

/* The sizes in figure.gp, and an eighth more for bold. */
static const double font_pixels[] = {20.3, 14.7, 13, 11.5, 10};

rb_canvas *rb_canvas_new(const char *title, const char *subtitle) {
    rb_canvas *canvas = rb_arena_allocate(1, sizeof *canvas);
    const double room = RB_CANVAS_WIDTH - 2 * RB_MARGIN;
    rb_draw_text(canvas, (rb_xy){RB_MARGIN, 26}, RB_TITLE, RB_LEFT, RB_INK, room, title);
    rb_draw_text(canvas, (rb_xy){RB_MARGIN, 50}, RB_BODY, RB_LEFT, RB_MUTED, room, subtitle);
    return canvas;
}

void rb_canvas_write(const rb_canvas *canvas, FILE *stream) {
    for (size_t i = 0; i < RB_LAYER_COUNT; i++) {
        /* gnuplot would not count an empty layer, so each starts with a point out of sight. */
        fprintf(stream, "-99\t-99\t-99\t0\t0\n%s\n\n", rb_join("", canvas->layers[i]));
    }
}

void rb_draw_box(rb_canvas *canvas, rb_box box, rb_colour colour) {
    RB_ADD(&canvas->layers[BOXES], rb_text("%.1f\t%.1f\t%.1f\t%.1f\t%u\n", box.left, box.top,
                                           box.right, box.bottom, colour));
}

void rb_draw_marker(rb_canvas *canvas, rb_xy at, rb_marker marker, double size, rb_colour colour) {
    if (marker != RB_NO_MARKER) {
        RB_ADD(&canvas->layers[MARKERS],
               rb_text("%.1f\t%.1f\t%.2f\t%d\t%u\n", at.x, at.y, size, (int)marker, colour));
    }
}

void rb_draw_path(rb_canvas *canvas, rb_xy to, bool starts, rb_stroke stroke, rb_colour colour) {
    RB_ADD(&canvas->layers[FIRST_STROKE + stroke],
           rb_text("%s%.1f\t%.1f\t%u\n", starts ? "\n" : "", to.x, to.y, colour));
}

void rb_draw_line(rb_canvas *canvas, rb_xy from, rb_xy to, rb_stroke stroke, rb_colour colour) {
    rb_draw_path(canvas, from, true, stroke, colour);
    rb_draw_path(canvas, to, false, stroke, colour);
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static const char *escaped(const char *text) {
    enum { MOST_BYTES_FOR_ONE = 4 };
    char *label = rb_arena_allocate(strlen(text) + 1, MOST_BYTES_FOR_ONE);
    for (char *at = label; *text; text++) {
        if (*text == '"' || *text == '\\') {
            at += sprintf(at, "\\%03o", (unsigned)*text);
        } else if (starts_with(text, "\xef\xbf\xbe") || starts_with(text, "\xef\xbf\xbf")) {
            *at++ = ' '; /* XML has no U+FFFE or U+FFFF */
            text += 2;
        } else {
            *at++ = (char)((unsigned char)*text < ' ' ? ' ' : *text);
        }
        /* gnuplot copies these two into SVG unescaped. A word joiner parts them unseen. */
        if (starts_with(text, "]>") || starts_with(text, "&#")) {
            at = stpcpy(at, "\u2060");
        }
    }
    return label;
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
    for (; text && *text; text++) {
        ems += width_of_byte((unsigned char)*text);
    }
    return font_pixels[font] * ems;
}

const char *rb_shortened(rb_font font, double room, const char *text) {
    if (rb_text_width(font, text) <= room + 0.01) {
        return text;
    }
    int kept = 0;
    for (double left = room - rb_text_width(font, "…"); text[kept]; kept++) {
        const double width = font_pixels[font] * width_of_byte((unsigned char)text[kept]);
        left -= width;
        if (left < 0 && width > 0) {
            break;
        }
    }
    return rb_text("%.*s…", kept, text);
}

void rb_draw_text(rb_canvas *canvas, rb_xy at, rb_font font, rb_anchor anchor, rb_colour colour,
                  double room, const char *text) {
    if (text && *text) {
        const char *label = escaped(rb_shortened(font, fmin(room, RB_CANVAS_WIDTH), text));
        RB_ADD(&canvas->layers[FIRST_TEXT + 3 * font + anchor],
               rb_text("%.1f\t%.1f\t\"%s\"\t%u\n", at.x, at.y, label, colour));
    }
}

void rb_draw_label(rb_canvas *canvas, rb_xy at, rb_anchor anchor, const char *text) {
    rb_draw_text(canvas, at, RB_SMALL, anchor, RB_INK, INFINITY, text);
}

rb_colour rb_blend(rb_colour from, rb_colour to, double share) {
    rb_colour blend = 0;
    for (unsigned shift = 0; shift < 24; shift += 8) {
        const double start = (from >> shift) & 0xff, end = (to >> shift) & 0xff;
        blend |= (rb_colour)lround(start + (end - start) * fmax(0, fmin(1, share))) << shift;
    }
    return blend;
}
