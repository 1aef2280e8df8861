#include "report/draw/key.h"

#include "support/sort.h"

#include <math.h>
#include <string.h>

enum { CONNECTOR = 26, SAMPLE = 22, GAP = 7, MOST_FOR_NAME = 260 };

void rb_key_add(rb_key *key, rb_key_entry entry) {
    for (size_t i = 0; i < key->count; i++) {
        if (strcmp(key->items[i].name, entry.name) == 0) {
            key->items[i].doubted |= entry.doubted;
            return;
        }
    }
    if (*entry.name) {
        RB_ADD(key, entry);
    }
}

static const char *name_of(const rb_key_entry *entry) {
    return rb_shortened(RB_BODY, MOST_FOR_NAME,
                        RB_JOIN("", entry->doubted ? RB_DOUBT_MARK : "", entry->name));
}

static void draw_entry(rb_canvas *canvas, const rb_key_entry *entry, rb_xy at) {
    const rb_style style = entry->style;
    if (style.stroke != RB_HAIR) {
        rb_draw_line(canvas, at, (rb_xy){at.x + SAMPLE, at.y}, style.stroke, style.colour);
    }
    rb_draw_marker(canvas, (rb_xy){at.x + SAMPLE / 2.0, at.y}, style.marker, 1.1, style.colour);
    rb_draw_text(canvas, (rb_xy){at.x + SAMPLE + GAP, at.y}, RB_BODY, RB_LEFT,
                 style.marker == RB_NO_MARKER ? RB_MUTED : RB_INK, INFINITY, name_of(entry));
}

double rb_key_width(rb_key key) {
    double widest = 0;
    RB_EACH_AT(entry, key) {
        widest = fmax(widest, rb_text_width(RB_BODY, name_of(entry)) +
                                  rb_text_width(RB_SMALL, entry->detail));
    }
    return CONNECTOR + SAMPLE + 3 * GAP + widest;
}

static int by_height(const void *first, const void *second) {
    const rb_key_entry *a = first, *b = second;
    return a->end.y != b->end.y ? RB_ORDER(a->end.y, b->end.y) : RB_ORDER(a->end.x, b->end.x);
}

void rb_draw_key_beside(rb_canvas *canvas, rb_key key, rb_box panel, bool with_connectors) {
    if (with_connectors) {
        RB_SORT(key, by_height);
    }
    /* Entries that would overlap are pushed down, and then back up from the panel's foot. */
    double *ys = rb_arena_allocate(key.count, sizeof *ys);
    for (size_t i = 0; i < key.count; i++) {
        const double wanted = with_connectors ? key.items[i].end.y : panel.top;
        ys[i] = i == 0 ? wanted : fmax(wanted, ys[i - 1] + RB_KEY_LINE);
    }
    for (size_t i = key.count; i-- > 0;) {
        ys[i] = fmin(ys[i], i + 1 == key.count ? panel.bottom : ys[i + 1] - RB_KEY_LINE);
        const rb_key_entry *entry = &key.items[i];
        const rb_xy at = {panel.right + CONNECTOR, ys[i]};
        /* The value of a line that stops short can't be compared with the others. */
        const bool stops_short = with_connectors && entry->end.x < panel.right - 32;
        if (with_connectors && !stops_short) {
            rb_draw_line(canvas, (rb_xy){panel.right, entry->end.y}, (rb_xy){at.x - 4, at.y},
                         RB_HAIR, RB_FAINT);
        }
        draw_entry(canvas, entry, at);
        rb_draw_text(canvas, (rb_xy){RB_CANVAS_WIDTH - RB_MARGIN, at.y}, RB_SMALL, RB_RIGHT,
                     RB_MUTED, INFINITY, stops_short ? "" : entry->detail);
    }
}

double rb_draw_key_across(rb_canvas *canvas, rb_key key, double top) {
    rb_xy at = {RB_MARGIN, top + 6};
    RB_EACH_AT(entry, key) {
        const double width = SAMPLE + GAP + rb_text_width(RB_BODY, name_of(entry));
        if (at.x + width > RB_CANVAS_WIDTH - RB_MARGIN) {
            at = (rb_xy){RB_MARGIN, at.y + RB_KEY_LINE};
        }
        draw_entry(canvas, entry, at);
        at.x += width + 18;
    }
    return key.count ? at.y + RB_KEY_LINE : top;
}

void rb_draw_warnings(rb_canvas *canvas, rb_xy at, double size, rb_warnings warnings) {
    rb_draw_marker(canvas, at, warnings.ringed ? RB_OPEN_CIRCLE : RB_NO_MARKER, size, RB_ALARM);
    rb_draw_marker(canvas, at, warnings.doubted ? RB_OPEN_SQUARE : RB_NO_MARKER, size, RB_ALARM);
    canvas->warnings.ringed |= warnings.ringed;
    canvas->warnings.doubted |= warnings.doubted;
}

void rb_draw_foot(rb_canvas *canvas, rb_box plot, const char *x_label, const char *ring_label,
                  const char *after_doubt_label) {
    double y = plot.bottom + 38;
    rb_draw_label(canvas, (rb_xy){rb_centre(plot).x, y}, RB_CENTRE, x_label);
    if (canvas->warnings.ringed) {
        rb_draw_warnings(canvas, (rb_xy){RB_MARGIN + 7, y}, 1.6, (rb_warnings){.ringed = true});
        rb_draw_text(canvas, (rb_xy){RB_MARGIN + 20, y}, RB_SMALL, RB_LEFT, RB_MUTED, INFINITY,
                     ring_label ? ring_label : "inaccurate result");
    }
    if (canvas->warnings.doubted) {
        y += RB_KEY_LINE;
        rb_draw_warnings(canvas, (rb_xy){RB_MARGIN + 7, y}, 1.6, (rb_warnings){.doubted = true});
        rb_draw_text(canvas, (rb_xy){RB_MARGIN + 20, y}, RB_SMALL, RB_LEFT, RB_ALARM, INFINITY,
                     rb_text(RB_DOUBT_MARK RB_DOUBT_LABEL "%s", after_doubt_label));
    }
    canvas->height = (int)(y + RB_MARGIN);
}
