/* Grids whose columns are array sizes, in ascending order. */
#pragma once

#include "report/draw/canvas.h"
#include "support/memory.h"

/* Keeps every second, third or further size, so that at most so many are left. */
void rb_thin_size_columns(rb_numbers *columns, size_t most);

/* The tile in the given column of one line of a grid, less the gap between tiles. */
rb_box rb_tile(const rb_numbers *columns, rb_box line, size_t column);

static inline rb_xy rb_centre(rb_box box) {
    return (rb_xy){(box.left + box.right) / 2, (box.top + box.bottom) / 2};
}

/* Names as many of the columns as there is room for, at height `y`. */
void rb_draw_size_labels(rb_canvas *canvas, const rb_numbers *columns, rb_box line, double y);
