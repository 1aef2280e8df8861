#include "report/draw/tiles.h"

#include "support/units.h"

#include <math.h>

void rb_thin_size_columns(rb_numbers *columns, size_t most) {
    const size_t stride = (columns->count + most - 1) / most;
    size_t kept = 0;
    for (size_t i = 0; i < columns->count; i += stride) {
        columns->items[kept++] = columns->items[i];
    }
    columns->count = kept;
}

rb_box rb_tile(const rb_numbers *columns, rb_box line, size_t column) {
    const double width = fmin(180, (line.right - line.left) / (double)columns->count);
    const double left = line.left + width * (double)column;
    return (rb_box){left + 0.75, line.top + 0.75, left + width - 0.75, line.bottom - 0.75};
}

void rb_draw_size_labels(rb_canvas *canvas, const rb_numbers *columns, rb_box line, double y) {
    double widest = 0;
    for (size_t i = 0; i < columns->count; i++) {
        widest = fmax(widest, rb_text_width(RB_TINY, rb_count_text(columns->items[i]).text));
    }
    const size_t stride =
        (size_t)ceil((widest + 3) * (double)columns->count / (line.right - line.left));
    for (size_t i = 0; i < columns->count; i += stride) {
        rb_draw_text(canvas, (rb_xy){rb_centre(rb_tile(columns, line, i)).x, y}, RB_TINY, RB_CENTRE,
                     RB_MUTED, INFINITY, rb_count_text(columns->items[i]).text);
    }
}
