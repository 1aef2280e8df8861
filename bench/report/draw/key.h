/* The legends of figures, and the warnings that they explain. */
#pragma once

#include "report/draw/style.h"

typedef struct rb_key_entry {
    const char *name; /* "" keeps it out of the key */
    rb_style style;
    const char *detail; /* follows the name */
    bool doubted;
    rb_xy end; /* where its line ends, which it would like to stand level with */
} rb_key_entry;

typedef struct rb_key {
    rb_key_entry *items;
    size_t count;
} rb_key;

/* For a name that is already there, adds only its doubt. */
void rb_key_add(rb_key *key, rb_key_entry entry);

enum { RB_KEY_LINE = 19 };

/* In a column beside a panel, which must be RB_KEY_LINE high for each entry. */
double rb_key_width(rb_key key);
void rb_draw_key_beside(rb_canvas *canvas, rb_key key, rb_box panel, bool with_connectors);

/* In lines across the canvas. Returns the y below them. */
double rb_draw_key_across(rb_canvas *canvas, rb_key key, double top);

#define RB_DOUBT_MARK "† "
#define RB_DOUBT_LABEL "not ranked: failed the battery, or far beyond the ceiling"

/* A ring or a box round a marker. */
void rb_draw_warnings(rb_canvas *canvas, rb_xy at, double size, rb_warnings warnings);

/* Ends the canvas under `plot`, with the x axis's label and what any rings and boxes mean. A NULL
 * `ring_label` stands for an inaccurate result. */
void rb_draw_foot(rb_canvas *canvas, rb_box plot, const char *x_label, const char *ring_label,
                  const char *after_doubt_label);
