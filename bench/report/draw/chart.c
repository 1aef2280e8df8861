#include "report/draw/chart.h"

#include "report/draw/key.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { TICK_LABELS = 52, MOST_MARKERS = 24 };

/* Where a panel lies and how it maps values. */
typedef struct frame {
    rb_box box;
    rb_axis x, y;
    double marker_size;
    double inset; /* from each side to the end of the x axis, where a tick's label must fit */
} frame;

rb_panel *rb_add_panel(rb_chart *chart, const char *title) {
    RB_APPEND(chart, (rb_panel){.title = rb_phrase_of("%s", title)});
    return &chart->items[chart->count - 1];
}

void rb_chart_free(rb_chart *chart) {
    for (size_t i = 0; i < chart->count; i++) {
        for (size_t j = 0; j < chart->items[i].count; j++) {
            free(chart->items[i].items[j].items);
        }
        free(chart->items[i].items);
    }
    free(chart->items);
}

static bool shows(const rb_chart *chart, const rb_point *point) {
    return rb_scale_holds(chart->x_scale, point->x) && rb_scale_holds(chart->y_scale, point->y);
}

typedef struct data_range {
    double least_x, most_x, least_y, most_y;
    size_t most_points;
    double most_trusted_y;
    bool has_ring, has_doubt, is_cut;
} data_range;

static void extend_range(const rb_chart *chart, const rb_curve *curve, data_range *found) {
    size_t points = 0;
    for (const rb_point *point = curve->items; point < curve->items + curve->count; point++) {
        if (shows(chart, point)) {
            /* A wild interval is cut at the frame rather than flatten every line. */
            const bool spread = point->low < point->high;
            const double low = spread ? fmax(point->low, point->y / 1.2) : point->y;
            const double high = spread ? fmin(point->high, point->y * 1.2) : point->y;
            found->least_x = fmin(found->least_x, point->x);
            found->most_x = fmax(found->most_x, point->x);
            found->least_y = fmin(found->least_y, low);
            found->most_y = fmax(found->most_y, high);
            found->most_trusted_y = fmax(found->most_trusted_y, point->doubted ? 0 : high);
            found->has_ring |= point->ringed;
            found->has_doubt |= point->doubted;
            points++;
        }
    }
    if (curve->style.marker != RB_NO_MARKER && points > found->most_points) {
        found->most_points = points;
    }
}

static data_range range_of(const rb_chart *chart) {
    data_range found = {.least_x = INFINITY, .least_y = INFINITY};
    for (size_t i = 0; i < chart->count; i++) {
        for (size_t j = 0; j < chart->items[i].count; j++) {
            extend_range(chart, &chart->items[i].items[j], &found);
        }
    }
    /* A speed that no device has would flatten every other line. */
    const double room = 1.5 * found.most_trusted_y;
    found.is_cut = chart->y_scale == RB_SCALE_LINEAR && room > 0 && found.most_y > room;
    found.most_y = found.is_cut ? room : found.most_y;
    return found;
}

bool rb_chart_has_points(const rb_chart *chart, size_t points) {
    return range_of(chart).most_points >= points;
}

static frame frame_in(const rb_chart *chart, const data_range *found, rb_box box) {
    const double x_ticks = (box.right - box.left) / (chart->steps ? 100 : 54);
    const double y_ticks = (box.bottom - box.top) / 34;
    const bool crowded = (double)found->most_points * 14 > box.right - box.left;
    return (frame){box, rb_axis_for(chart->x_scale, found->least_x, found->most_x, x_ticks),
                   rb_axis_for(chart->y_scale, found->least_y, found->most_y, fmin(y_ticks, 9)),
                   (chart->count > 1 ? 0.8 : 1.05) * (crowded ? 0.7 : 1), chart->steps ? 30 : 10};
}

static rb_xy place(const frame *panel, double x, double y) {
    const rb_box box = panel->box;
    return (rb_xy){box.left + panel->inset +
                       rb_axis_share(&panel->x, x) * (box.right - box.left - 2 * panel->inset),
                   box.bottom - rb_axis_share(&panel->y, y) * (box.bottom - box.top)};
}

static void draw_axes(rb_canvas *canvas, const rb_chart *chart, const frame *panel, bool leftmost) {
    const rb_box box = panel->box;
    for (size_t i = 0; i < panel->y.tick_count; i++) {
        const double value = panel->y.ticks[i], y = place(panel, 1, value).y;
        const bool is_unity = chart->y_scale == RB_SCALE_RATIO && fabs(value - 1) < 1e-9;
        rb_draw_line(canvas, (rb_xy){box.left, y}, (rb_xy){box.right, y}, RB_HAIR,
                     is_unity ? RB_FAINT : RB_GRID);
        rb_draw_text(canvas, (rb_xy){box.left - 7, y}, RB_SMALL, RB_RIGHT, RB_MUTED, INFINITY,
                     leftmost ? rb_tick_text(chart->y_scale, value).text : "");
    }
    for (size_t i = 0; i < panel->x.tick_count; i++) {
        const double value = panel->x.ticks[i], x = place(panel, value, 1).x;
        const rb_short_text number = rb_tick_text(chart->x_scale, value);
        rb_draw_x_tick(canvas, (rb_xy){x, box.bottom},
                       chart->steps ? chart->steps[(size_t)value] : number.text);
    }
    rb_draw_line(canvas, (rb_xy){box.left, box.bottom}, (rb_xy){box.right, box.bottom}, RB_HAIR,
                 RB_MUTED);
}

static void draw_cache(rb_canvas *canvas, const frame *panel, double at, const char *label) {
    if (at > panel->x.low && at < panel->x.high) {
        const rb_box box = panel->box;
        const double x = place(panel, at, 1).x;
        rb_draw_box(canvas, (rb_box){box.left, box.top, x, box.bottom}, RB_SHADE);
        rb_draw_line(canvas, (rb_xy){x, box.top - (*label ? 16 : 0)}, (rb_xy){x, box.bottom},
                     RB_HAIR, RB_FAINT);
        const bool fits_left = x - rb_text_width(RB_SMALL, label) > box.left + 200;
        rb_draw_text(canvas, (rb_xy){fmax(x + (fits_left ? -6 : 6), box.left + 200), box.top - 10},
                     RB_SMALL, fits_left ? RB_RIGHT : RB_LEFT, RB_MUTED, INFINITY, label);
    }
}

static void draw_curve(rb_canvas *canvas, const rb_chart *chart, const frame *panel,
                       const rb_curve *curve) {
    const rb_style style = curve->style;
    /* Of more points than there are pixels, only a sample and the marked ones are drawn. */
    const size_t stride = 1 + curve->count / RB_MOST_POINTS;
    const size_t marker_stride = stride * (1 + curve->count / stride / (2 * MOST_MARKERS));
    bool joined = false;
    for (size_t i = 0; i < curve->count; i++) {
        const rb_point *point = &curve->items[i];
        if (!shows(chart, point)) {
            joined = false;
            continue;
        }
        if (i % stride && i + 1 < curve->count && !point->ringed && !point->doubted) {
            continue;
        }
        const rb_xy at = place(panel, point->x, point->y);
        rb_draw_path(canvas, at, !joined, style.stroke, style.colour);
        if (point->low < point->high) {
            rb_draw_line(canvas, place(panel, point->x, point->low),
                         place(panel, point->x, point->high), RB_THIN, style.colour);
        }
        if (!joined || point->ringed || i % marker_stride == 0) {
            rb_draw_marker(canvas, at, style.marker, panel->marker_size, style.colour);
        }
        if (point->ringed) {
            rb_draw_marker(canvas, at, RB_OPEN_CIRCLE, 2.1 * panel->marker_size, RB_ALARM);
        }
        if (point->doubted) {
            rb_draw_marker(canvas, at, RB_OPEN_SQUARE, 2.1 * panel->marker_size, RB_ALARM);
        }
        joined = true;
    }
}

static void draw_panel(rb_canvas *canvas, const rb_chart *chart, const frame *at, size_t number,
                       bool leftmost) {
    const rb_panel *panel = &chart->items[number];
    draw_cache(canvas, at, panel->cache_at, chart->count == 1 ? panel->cache_label.text : "");
    draw_axes(canvas, chart, at, leftmost);
    for (size_t i = panel->count; i-- > 0;) {
        draw_curve(canvas, chart, at, &panel->items[i]);
    }
}

/* In any panel, since they share one key. */
static bool is_doubted(const rb_chart *chart, const char *name) {
    bool doubted = false;
    for (const rb_panel *panel = chart->items; panel < chart->items + chart->count; panel++) {
        for (size_t i = 0; i < panel->count; i++) {
            const rb_curve *curve = &panel->items[i];
            for (size_t j = 0; j < curve->count && strcmp(curve->name.text, name) == 0; j++) {
                doubted |= curve->items[j].doubted;
            }
        }
    }
    return doubted;
}

/* With a frame, each entry learns where its line ends. */
static rb_key key_of(const rb_chart *chart, const frame *at) {
    rb_key key = {0};
    for (const rb_panel *panel = chart->items; panel < chart->items + chart->count; panel++) {
        for (size_t i = 0; i < panel->count; i++) {
            const rb_curve *curve = &panel->items[i];
            size_t end = curve->count;
            while (end > 0 && !shows(chart, &curve->items[end - 1])) {
                end--;
            }
            if (end > 0 || chart->scatter) {
                const rb_point last = end > 0 ? curve->items[end - 1] : (rb_point){0};
                const bool marked = *curve->name.text && is_doubted(chart, curve->name.text);
                const rb_phrase name =
                    rb_phrase_of("%s%s", marked ? RB_DOUBT_MARK : "", curve->name.text);
                rb_key_add(&key, (rb_key_entry){name, curve->detail, curve->style,
                                                at ? place(at, last.x, last.y) : (rb_xy){0}});
            }
        }
    }
    return key;
}

static void draw_with_key(rb_canvas *canvas, const rb_chart *chart, const frame *at) {
    rb_draw_text(canvas, (rb_xy){RB_MARGIN, at->box.top - 16}, RB_SMALL, RB_LEFT, RB_INK, INFINITY,
                 chart->y_label);
    draw_panel(canvas, chart, at, 0, true);
    rb_key key = key_of(chart, at);
    rb_draw_key_beside(canvas, &key, at->box, !chart->scatter);
    free(key.items);
}

static double draw_single(rb_canvas *canvas, const rb_chart *chart, const data_range *found) {
    rb_key key = key_of(chart, NULL);
    rb_key strip_key = chart->strip ? key_of(chart->strip, NULL) : (rb_key){0};
    const double key_width = fmax(rb_key_width(&key), rb_key_width(&strip_key));
    const double strip_height = fmax(130, RB_KEY_LINE * (double)strip_key.count);
    free(strip_key.items);
    const double top = RB_BELOW_TITLE + 26;
    rb_box box = {RB_MARGIN + TICK_LABELS, top, RB_CANVAS_WIDTH - RB_MARGIN - key_width,
                  top + fmax(chart->strip ? 320 : 390, RB_KEY_LINE * (double)key.count)};
    free(key.items);
    const frame at = frame_in(chart, found, box);
    draw_with_key(canvas, chart, &at);
    if (chart->strip) {
        const data_range in_strip = range_of(chart->strip);
        box.top = box.bottom + 60;
        box.bottom = box.top + strip_height;
        frame below = frame_in(chart->strip, &in_strip, box);
        below.x = at.x;
        below.marker_size = at.marker_size;
        draw_with_key(canvas, chart->strip, &below);
    }
    rb_draw_text(canvas, (rb_xy){(box.left + box.right) / 2, box.bottom + 38}, RB_SMALL, RB_CENTRE,
                 RB_INK, INFINITY, chart->x_label);
    return box.bottom + 38;
}

static double draw_multiples(rb_canvas *canvas, const rb_chart *chart, const data_range *found) {
    rb_key key = key_of(chart, NULL);
    const double top = rb_draw_key_across(canvas, &key, RB_BELOW_TITLE) + 6;
    free(key.items);
    rb_draw_text(canvas, (rb_xy){RB_MARGIN, top}, RB_SMALL, RB_LEFT, RB_INK, INFINITY,
                 chart->y_label);
    const size_t columns = chart->steps || chart->count == 2 || chart->count == 4 ? 2
                           : chart->count > 9                                     ? 4
                                                                                  : 3;
    const double gap = 26, left = RB_MARGIN + TICK_LABELS;
    const double width = (RB_CANVAS_WIDTH - RB_MARGIN - left + gap - 6) / (double)columns - gap;
    const double height = width * (chart->steps ? 0.33 : columns == 4 ? 0.6 : 0.7);
    double bottom = top;
    for (size_t i = 0; i < chart->count; i++) {
        const size_t line = i / columns;
        const double x = left + (double)(i % columns) * (width + gap);
        const double y = top + 36 + (double)line * (height + 56);
        bottom = y + height;
        const frame at = frame_in(chart, found, (rb_box){x, y, x + width, bottom});
        rb_draw_text(canvas, (rb_xy){x, y - 13}, RB_HEADING, RB_LEFT, RB_INK, width + gap / 2,
                     chart->items[i].title.text);
        draw_panel(canvas, chart, &at, i, i % columns == 0);
    }
    rb_draw_text(canvas, (rb_xy){(left + RB_CANVAS_WIDTH) / 2, bottom + 40}, RB_SMALL, RB_CENTRE,
                 RB_INK, INFINITY, chart->x_label);
    return bottom + 40;
}

void rb_draw_chart(rb_canvas *canvas, const rb_chart *chart) {
    const data_range found = range_of(chart);
    double foot = (chart->count == 1 ? draw_single : draw_multiples)(canvas, chart, &found);
    const data_range in_strip = chart->strip ? range_of(chart->strip) : (data_range){0};
    const rb_phrase doubt = rb_phrase_of(RB_DOUBT_MARK RB_DOUBT_LABEL "%s",
                                         found.is_cut ? "; cut off at the top of the axis" : "");
    const char *ring = chart->ring_label ? chart->ring_label : RB_RING_LABEL;
    foot = rb_draw_warning_key(canvas, foot, found.has_ring || in_strip.has_ring ? ring : NULL,
                               found.has_doubt || in_strip.has_doubt ? doubt.text : NULL);
    canvas->height = (int)(foot + RB_MARGIN);
}
