/* The legends of figures. */
#pragma once

#include "report/draw/style.h"
#include "report/draw/text.h"

/* An entry that would like to stand level with `end`, where its line ends. */
typedef struct rb_key_entry {
    rb_phrase name;
    rb_short_text detail;
    rb_style style;
    rb_xy end;
} rb_key_entry;

typedef struct rb_key {
    rb_key_entry *items;
    size_t count;
} rb_key;

/* Adds nothing for a name that is empty or already there. */
void rb_key_add(rb_key *key, rb_key_entry entry);

enum { RB_KEY_LINE = 19 };

/* In a column beside a panel, which must be RB_KEY_LINE high for each entry. */
double rb_key_width(const rb_key *key);
void rb_draw_key_beside(rb_canvas *canvas, rb_key *key, rb_box panel, bool with_leaders);

/* In lines across the canvas. Returns the y below them. */
double rb_draw_key_across(rb_canvas *canvas, const rb_key *key, double top);

#define RB_RING_LABEL "inaccurate result"
#define RB_DOUBT_MARK "† "
#define RB_DOUBT_LABEL "not ranked: failed the battery, or far beyond the ceiling"

/* What rings and boxes mean, from the y `foot` down; NULL where there is none. Returns the new
 * foot. */
double rb_draw_warning_key(rb_canvas *canvas, double foot, const char *ring, const char *box);
