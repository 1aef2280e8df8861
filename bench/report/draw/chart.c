#include "report/draw/chart.h"

#include <math.h>

enum { TICK_LABELS = 52, MOST_MARKERS = 24 };

rb_panel *rb_add_panel(rb_chart *chart, const char *title) {
    RB_ADD(chart, (rb_panel){title});
    return &chart->items[chart->count - 1];
}

static bool shows(const rb_chart *chart, const rb_point *point) {
    return rb_scale_holds(chart->x_scale, point->x) && rb_scale_holds(chart->y_scale, point->y);
}

/* What all the panels of a chart share. */
typedef struct extent {
    double least_x, most_x, least_y, most_y, most_trusted_y;
    size_t most_points;
    bool is_cut;
    rb_key key;
} extent;

static void take_in_curve(const rb_chart *chart, const rb_curve *curve, extent *data) {
    rb_key_entry entry = curve->label;
    size_t points = 0;
    RB_EACH_AT(point, *curve) {
        if (shows(chart, point)) {
            /* A wild interval is cut at the frame rather than flatten every line. */
            const bool spread = point->low < point->high;
            const double low = spread ? fmax(point->low, point->y / 1.2) : point->y;
            const double high = spread ? fmin(point->high, point->y * 1.2) : point->y;
            data->least_x = fmin(data->least_x, point->x);
            data->most_x = fmax(data->most_x, point->x);
            data->least_y = fmin(data->least_y, low);
            data->most_y = fmax(data->most_y, high);
            data->most_trusted_y = fmax(data->most_trusted_y, point->warnings.doubted ? 0 : high);
            entry.end = (rb_xy){point->x, point->y};
            points++;
        }
        entry.doubted |= point->warnings.doubted;
    }
    if (entry.style.marker != RB_NO_MARKER && points > data->most_points) {
        data->most_points = points;
    }
    if (points > 0 || chart->scatter) {
        rb_key_add(&data->key, entry);
    }
}

static extent extent_of(const rb_chart *chart) {
    extent data = {.least_x = INFINITY, .least_y = INFINITY};
    for (size_t i = 0; i < chart->count; i++) {
        RB_EACH_AT(curve, chart->items[i]) {
            take_in_curve(chart, curve, &data);
        }
    }
    /* A speed that no device has would flatten every other line. */
    const double room = 1.5 * data.most_trusted_y;
    data.is_cut = room > 0 && data.most_y > room && chart->y_scale == RB_SCALE_LINEAR;
    data.most_y = data.is_cut ? room : data.most_y;
    return data;
}

bool rb_chart_has_points(const rb_chart *chart, size_t points) {
    return extent_of(chart).most_points >= points;
}

/* Where a panel lies and how it maps values. */
typedef struct frame {
    rb_box box;
    rb_axis x, y;
    double marker_size;
} frame;

static frame frame_in(const rb_chart *chart, const extent *data, rb_box box) {
    const double inset = chart->steps.count ? 30 : 10; /* the last tick's label must fit */
    const bool crowded = (double)data->most_points * 14 > box.right - box.left;
    frame at = {box,
                rb_axis_for(chart->x_scale, data->least_x, data->most_x, box.left + inset,
                            box.right - inset, chart->steps.count ? 88 : 50),
                rb_axis_for(chart->y_scale, data->least_y, data->most_y, box.bottom, box.top,
                            fmax(34, (box.bottom - box.top) / 9)),
                (chart->count > 1 ? 0.8 : 1.05) * (crowded ? 0.7 : 1)};
    at.x.names = chart->steps;
    return at;
}

static rb_xy place(const frame *at, double x, double y) {
    return (rb_xy){rb_place(&at->x, x), rb_place(&at->y, y)};
}

static void draw_cache(rb_canvas *canvas, const frame *at, double size, const char *label) {
    if (size > at->x.low && size < at->x.high) {
        const rb_box box = at->box;
        const double x = rb_place(&at->x, size);
        rb_draw_box(canvas, (rb_box){box.left, box.top, x, box.bottom}, RB_SHADE);
        rb_draw_line(canvas, (rb_xy){x, box.top - (label ? 16 : 0)}, (rb_xy){x, box.bottom},
                     RB_HAIR, RB_FAINT);
        const bool fits_left = x - rb_text_width(RB_SMALL, label) > box.left + 200;
        rb_draw_text(canvas, (rb_xy){fmax(x + (fits_left ? -6 : 6), box.left + 200), box.top - 10},
                     RB_SMALL, fits_left ? RB_RIGHT : RB_LEFT, RB_MUTED, INFINITY, label);
    }
}

static void draw_curve(rb_canvas *canvas, const rb_chart *chart, const frame *panel,
                       const rb_curve *curve) {
    const rb_style style = curve->label.style;
    /* Of more points than there are pixels, only a sample and the marked ones are drawn. */
    const size_t stride = 1 + curve->count / RB_MOST_POINTS;
    const size_t marker_stride = stride * (1 + curve->count / stride / (2 * MOST_MARKERS));
    bool joined = false;
    for (size_t i = 0; i < curve->count; i++) {
        const rb_point *point = &curve->items[i];
        const rb_warnings warnings = point->warnings;
        if (!shows(chart, point)) {
            joined = false;
            continue;
        }
        if (i % stride && i + 1 < curve->count && !warnings.ringed && !warnings.doubted) {
            continue;
        }
        const rb_xy at = place(panel, point->x, point->y);
        rb_draw_path(canvas, at, !joined, style.stroke, style.colour);
        if (point->low < point->high) {
            rb_draw_line(canvas, place(panel, point->x, point->low),
                         place(panel, point->x, point->high), RB_THIN, style.colour);
        }
        if (!joined || warnings.ringed || i % marker_stride == 0) {
            rb_draw_marker(canvas, at, style.marker, panel->marker_size, style.colour);
        }
        rb_draw_warnings(canvas, at, 2.1 * panel->marker_size, warnings);
        joined = true;
    }
}

static void draw_panel(rb_canvas *canvas, const rb_chart *chart, const frame *at, size_t number,
                       bool leftmost, const char *cache_label) {
    const rb_panel *panel = &chart->items[number];
    const rb_box box = at->box;
    draw_cache(canvas, at, panel->cache_at, cache_label);
    RB_EACH(tick, at->y.ticks) {
        const double value = tick, y = rb_place(&at->y, value);
        const bool is_unity = chart->y_scale == RB_SCALE_RATIO && fabs(value - 1) < 1e-9;
        rb_draw_line(canvas, (rb_xy){box.left, y}, (rb_xy){box.right, y}, RB_HAIR,
                     is_unity ? RB_FAINT : RB_GRID);
        rb_draw_text(canvas, (rb_xy){box.left - 7, y}, RB_SMALL, RB_RIGHT, RB_MUTED, INFINITY,
                     leftmost ? rb_tick_text(&at->y, value) : "");
    }
    rb_draw_x_axis(canvas, &at->x, box);
    for (size_t i = panel->count; i-- > 0;) {
        draw_curve(canvas, chart, at, &panel->items[i]);
    }
}

static void draw_with_key(rb_canvas *canvas, const rb_chart *chart, const frame *at, rb_key key,
                          const char *cache_label) {
    rb_draw_label(canvas, (rb_xy){RB_MARGIN, at->box.top - 16}, RB_LEFT, chart->y_label);
    draw_panel(canvas, chart, at, 0, true, cache_label);
    RB_EACH_AT(entry, key) {
        entry->end = place(at, entry->end.x, entry->end.y);
    }
    rb_draw_key_beside(canvas, key, at->box, !chart->scatter);
}

/* Both return the box whose foot the x axis's label goes under. */
static rb_box draw_single(rb_canvas *canvas, const rb_chart *chart, const extent *data) {
    const extent strip = chart->strip ? extent_of(chart->strip) : (extent){0};
    const double key_width = fmax(rb_key_width(data->key), rb_key_width(strip.key));
    const double top = RB_BELOW_TITLE + 26;
    rb_box box = {RB_MARGIN + TICK_LABELS, top, RB_CANVAS_WIDTH - RB_MARGIN - key_width,
                  top + fmax(strip.most_points ? 320 : 390, RB_KEY_LINE * (double)data->key.count)};
    frame at = frame_in(chart, data, box);
    draw_with_key(canvas, chart, &at, data->key, chart->items->cache_label);
    if (strip.most_points) {
        box.top = box.bottom + 60;
        box.bottom = box.top + fmax(130, RB_KEY_LINE * (double)strip.key.count);
        at = (frame){box, at.x, frame_in(chart->strip, &strip, box).y, at.marker_size};
        draw_with_key(canvas, chart->strip, &at, strip.key, NULL);
    }
    return box;
}

static rb_box draw_multiples(rb_canvas *canvas, const rb_chart *chart, const extent *data) {
    const double top = rb_draw_key_across(canvas, data->key, RB_BELOW_TITLE) + 6;
    rb_draw_label(canvas, (rb_xy){RB_MARGIN, top}, RB_LEFT, chart->y_label);
    const size_t columns = chart->steps.count || chart->count == 2 || chart->count == 4 ? 2
                           : chart->count > 9                                           ? 4
                                                                                        : 3;
    const double gap = 26, left = RB_MARGIN + TICK_LABELS;
    const double width = (RB_CANVAS_WIDTH - RB_MARGIN - left + gap - 6) / (double)columns - gap;
    const double height = width * (chart->steps.count ? 0.33 : columns == 4 ? 0.6 : 0.7);
    double y = top - height - 20;
    for (size_t i = 0; i < chart->count; i++) {
        const double x = left + (double)(i % columns) * (width + gap);
        y += i % columns ? 0 : height + 56;
        const frame at = frame_in(chart, data, (rb_box){x, y, x + width, y + height});
        rb_draw_text(canvas, (rb_xy){x, y - 13}, RB_HEADING, RB_LEFT, RB_INK, width + gap / 2,
                     chart->items[i].title);
        draw_panel(canvas, chart, &at, i, i % columns == 0, NULL);
    }
    return (rb_box){left, top, RB_CANVAS_WIDTH, y + height};
}

void rb_draw_chart(rb_canvas *canvas, const rb_chart *chart) {
    const extent data = extent_of(chart);
    const rb_box box = (chart->count == 1 ? draw_single : draw_multiples)(canvas, chart, &data);
    rb_draw_foot(canvas, box, chart->x_label, chart->ring_label,
                 data.is_cut ? "; cut off at the top of the axis" : "");
}
