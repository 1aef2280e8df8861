#include "report/draw/tiles.h"

#include "support/units.h"

#include <math.h>
#include <string.h>

void rb_add_size_column(rb_size_columns *columns, int64_t n) {
    size_t at = 0;
    for (size_t end = columns->count; at < end;) {
        const size_t middle = (at + end) / 2;
        if (columns->items[middle] < n) {
            at = middle + 1;
        } else {
            end = middle;
        }
    }
    if (at == columns->count || columns->items[at] != n) {
        RB_APPEND(columns, n);
        memmove(columns->items + at + 1, columns->items + at, (columns->count - 1 - at) * sizeof n);
        columns->items[at] = n;
    }
}

void rb_thin_size_columns(rb_size_columns *columns, size_t most) {
    const size_t stride = (columns->count + most - 1) / most;
    size_t kept = 0;
    for (size_t i = 0; i < columns->count; i += stride) {
        columns->items[kept++] = columns->items[i];
    }
    columns->count = kept;
}

rb_box rb_tile(const rb_size_columns *columns, rb_box line, size_t column) {
    const double width = fmin(180, (line.right - line.left) / (double)columns->count);
    const double left = line.left + width * (double)column;
    return (rb_box){left + 0.75, line.top + 0.75, left + width - 0.75, line.bottom - 0.75};
}

void rb_draw_size_labels(rb_canvas *canvas, const rb_size_columns *columns, rb_box line, double y) {
    double widest = 0;
    for (size_t i = 0; i < columns->count; i++) {
        widest = fmax(widest, rb_text_width(RB_TINY, rb_count_text(columns->items[i]).text));
    }
    const size_t stride =
        (size_t)ceil((widest + 3) * (double)columns->count / (line.right - line.left));
    for (size_t i = 0; i < columns->count; i += stride) {
        rb_draw_text(canvas, (rb_spot){rb_centre(rb_tile(columns, line, i)).x, y}, RB_TINY,
                     RB_CENTRE, RB_MUTED, INFINITY, rb_count_text(columns->items[i]).text);
    }
}
