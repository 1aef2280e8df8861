#include "report/draw/style.h"

#include "support/memory.h"

rb_style rb_numbered_style(size_t number) {
    static const rb_colour colours[] = {RB_BLACK, RB_AMBER, RB_SKY,    RB_WINE,
                                        RB_GREEN, RB_PINK,  RB_INDIGO, RB_OLIVE};
    static const rb_marker markers[] = {RB_OPEN_PENTAGON, RB_DIAMOND, RB_SQUARE, RB_UP,
                                        RB_OPEN_CIRCLE,   RB_DOWN,    RB_CROSS};
    return (rb_style){colours[number % RB_COUNT(colours)], markers[number % RB_COUNT(markers)],
                      RB_PLAIN};
}
