#include "report/draw/key.h"

#include "support/sort.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LEADER = 26, SAMPLE = 22, GAP = 7, MOST_FOR_NAME = 260 };

void rb_key_add(rb_key *key, rb_key_entry entry) {
    bool wanted = *entry.name.text;
    for (size_t i = 0; wanted && i < key->count; i++) {
        wanted = strcmp(key->items[i].name.text, entry.name.text) != 0;
    }
    if (wanted) {
        RB_APPEND(key, entry);
    }
}

static double name_width(const rb_key_entry *entry) {
    return fmin(MOST_FOR_NAME, rb_text_width(RB_BODY, entry->name.text));
}

static void draw_entry(rb_canvas *canvas, const rb_key_entry *entry, rb_xy at) {
    const rb_style style = entry->style;
    if (style.stroke != RB_HAIR) {
        rb_draw_line(canvas, at, (rb_xy){at.x + SAMPLE, at.y}, style.stroke, style.colour);
    }
    rb_draw_marker(canvas, (rb_xy){at.x + SAMPLE / 2.0, at.y}, style.marker, 1.1, style.colour);
    rb_draw_text(canvas, (rb_xy){at.x + SAMPLE + GAP, at.y}, RB_BODY, RB_LEFT,
                 style.marker == RB_NO_MARKER ? RB_MUTED : RB_INK, MOST_FOR_NAME, entry->name.text);
}

double rb_key_width(const rb_key *key) {
    double widest = 0;
    for (size_t i = 0; i < key->count; i++) {
        const rb_key_entry *entry = &key->items[i];
        widest = fmax(widest, name_width(entry) + rb_text_width(RB_SMALL, entry->detail.text));
    }
    return LEADER + SAMPLE + 3 * GAP + widest;
}

static int by_height(const void *first, const void *second) {
    const rb_key_entry *a = first, *b = second;
    return a->end.y != b->end.y ? RB_ORDER(a->end.y, b->end.y) : RB_ORDER(a->end.x, b->end.x);
}

void rb_draw_key_beside(rb_canvas *canvas, rb_key *key, rb_box panel, bool with_leaders) {
    if (key->count == 0) {
        return;
    }
    if (with_leaders) {
        qsort(key->items, key->count, sizeof *key->items, by_height);
    }
    /* Entries that would overlap are pushed down, and then back up from the panel's foot. */
    double *ys = rb_allocate(key->count, sizeof *ys);
    for (size_t i = 0; i < key->count; i++) {
        const double wanted = with_leaders ? key->items[i].end.y : panel.top;
        ys[i] = i == 0 ? wanted : fmax(wanted, ys[i - 1] + RB_KEY_LINE);
    }
    for (size_t i = key->count; i-- > 0;) {
        ys[i] = fmin(ys[i], i + 1 == key->count ? panel.bottom : ys[i + 1] - RB_KEY_LINE);
        const rb_key_entry *entry = &key->items[i];
        const rb_xy at = {panel.right + LEADER, ys[i]};
        /* The value of a line that stops short can't be compared with the others. */
        const bool stops_short = with_leaders && entry->end.x < panel.right - 32;
        if (with_leaders && !stops_short) {
            rb_draw_line(canvas, (rb_xy){panel.right, entry->end.y}, (rb_xy){at.x - 4, at.y},
                         RB_HAIR, RB_FAINT);
        }
        draw_entry(canvas, entry, at);
        rb_draw_text(canvas, (rb_xy){RB_CANVAS_WIDTH - RB_MARGIN, at.y}, RB_SMALL, RB_RIGHT,
                     RB_MUTED, INFINITY, stops_short ? "" : entry->detail.text);
    }
    free(ys);
}

double rb_draw_key_across(rb_canvas *canvas, const rb_key *key, double top) {
    rb_xy at = {RB_MARGIN, top + 6};
    for (size_t i = 0; i < key->count; i++) {
        const double width = SAMPLE + GAP + name_width(&key->items[i]);
        if (at.x + width > RB_CANVAS_WIDTH - RB_MARGIN) {
            at = (rb_xy){RB_MARGIN, at.y + RB_KEY_LINE};
        }
        draw_entry(canvas, &key->items[i], at);
        at.x += width + 18;
    }
    return key->count ? at.y + RB_KEY_LINE : top;
}

static void draw_warning(rb_canvas *canvas, double y, rb_marker marker, rb_colour ink,
                         const char *label) {
    rb_draw_marker(canvas, (rb_xy){RB_MARGIN + 7, y}, marker, 1.6, RB_ALARM);
    rb_draw_text(canvas, (rb_xy){RB_MARGIN + 20, y}, RB_SMALL, RB_LEFT, ink, INFINITY, label);
}

double rb_draw_warning_key(rb_canvas *canvas, double foot, const char *ring, const char *box) {
    if (ring) {
        draw_warning(canvas, foot, RB_OPEN_CIRCLE, RB_MUTED, ring);
    }
    if (box) {
        foot += RB_KEY_LINE;
        draw_warning(canvas, foot, RB_OPEN_SQUARE, RB_ALARM, box);
    }
    return foot;
}
