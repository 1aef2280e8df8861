/* The layers of one figure, as scripts/gnuplot/figure.gp reads them. Positions are pixels from the
 * top left, so that a layout holds in SVG, PNG and PDF alike. */
#pragma once

#include "support/arena.h"
#include "support/each.h"

#include <stdio.h>

enum { RB_CANVAS_WIDTH = 960, RB_MARGIN = 20 };

typedef uint32_t rb_colour; /* 0xRRGGBB */

enum {
    RB_INK = 0x1c2330,
    RB_MUTED = 0x5c6573,
    RB_FAINT = 0xb4bac4,
    RB_GRID = 0xe6e8ec,
    RB_SHADE = 0xf3f5f8,
    RB_WHITE = 0xffffff,
    RB_ALARM = 0xc1121f
};

/* Later ones are drawn over earlier ones. */
typedef enum rb_stroke { RB_HAIR, RB_THIN, RB_DOTTED, RB_DASHED, RB_PLAIN, RB_BOLD } rb_stroke;
typedef enum rb_font { RB_TITLE, RB_HEADING, RB_BODY, RB_SMALL, RB_TINY } rb_font;
typedef enum rb_anchor { RB_LEFT, RB_CENTRE, RB_RIGHT } rb_anchor;

/* gnuplot's point types. */
typedef enum rb_marker {
    RB_NO_MARKER,
    RB_PLUS,
    RB_CROSS,
    RB_STAR,
    RB_OPEN_SQUARE,
    RB_SQUARE,
    RB_OPEN_CIRCLE,
    RB_CIRCLE,
    RB_OPEN_UP,
    RB_UP,
    RB_OPEN_DOWN,
    RB_DOWN,
    RB_OPEN_DIAMOND,
    RB_DIAMOND,
    RB_OPEN_PENTAGON,
    RB_PENTAGON
} rb_marker;

typedef struct rb_xy {
    double x, y;
} rb_xy;

typedef struct rb_box {
    double left, top, right, bottom;
} rb_box;

static inline rb_xy rb_centre(rb_box box) {
    return (rb_xy){(box.left + box.right) / 2, (box.top + box.bottom) / 2};
}

typedef struct rb_warnings {
    bool ringed, doubted;
} rb_warnings;

enum { RB_LAYER_COUNT = 23 };

typedef struct rb_canvas {
    rb_strings layers[RB_LAYER_COUNT]; /* their lines */
    rb_warnings warnings;              /* those that it shows anywhere */
    int height;                        /* set by whatever fills it */
} rb_canvas;

/* With its title and subtitle. What follows starts at RB_BELOW_TITLE. */
rb_canvas *rb_canvas_new(const char *title, const char *subtitle);
enum { RB_BELOW_TITLE = 72 };

/* The caller checks the stream. */
void rb_canvas_write(const rb_canvas *canvas, FILE *stream);

void rb_draw_box(rb_canvas *canvas, rb_box box, rb_colour colour);
void rb_draw_marker(rb_canvas *canvas, rb_xy at, rb_marker marker, double size, rb_colour colour);
void rb_draw_line(rb_canvas *canvas, rb_xy from, rb_xy to, rb_stroke stroke, rb_colour colour);

/* Extends the stroke's last line to `to`, or starts a new one there. */
void rb_draw_path(rb_canvas *canvas, rb_xy to, bool starts, rb_stroke stroke, rb_colour colour);

/* One line, centred on at.y, and shortened to fit `room` pixels. NULL draws nothing. */
void rb_draw_text(rb_canvas *canvas, rb_xy at, rb_font font, rb_anchor anchor, rb_colour colour,
                  double room, const char *text);

/* Of an axis or a column. */
void rb_draw_label(rb_canvas *canvas, rb_xy at, rb_anchor anchor, const char *text);

/* An estimate, as the reader's fonts are unknown. */
double rb_text_width(rb_font font, const char *text);

/* Ends in an ellipsis if it was wider than `room`. */
const char *rb_shortened(rb_font font, double room, const char *text);

/* `share` of the way from one colour to the other. */
rb_colour rb_blend(rb_colour from, rb_colour to, double share);
