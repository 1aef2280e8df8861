/* How a line and its markers look. */
#pragma once

#include "report/draw/canvas.h"

/* From Okabe and Ito's and Paul Tol's palettes for colour-blind readers. In grey, the markers tell
 * the lines apart. */
enum {
    RB_BLUE = 0x0072b2,
    RB_RED = 0xd55e00,
    RB_GREEN = 0x009e73,
    RB_PINK = 0xcc79a7,
    RB_AMBER = 0xe69f00,
    RB_SKY = 0x56b4e9,
    RB_INDIGO = 0x332288,
    RB_WINE = 0x882255,
    RB_OLIVE = 0x999933,
    RB_BLACK = 0x111111
};

/* For when those run out. */
enum {
    RB_MAGENTA = 0xee1177,
    RB_LIME = 0x66bb00,
    RB_VIOLET = 0x9944ee,
    RB_BROWN = 0x8c510a,
    RB_CYAN = 0x00c2c7,
    RB_GOLD = 0xd4c000,
    RB_PINE = 0x14563c
};

typedef struct rb_style {
    rb_colour colour;
    rb_marker marker;
    rb_stroke stroke;
} rb_style;
