/* The changes to the keys between calls: each edit moves one position into the next bin. So keys
 * that were sorted or counted in `prepare`, or in an earlier call, give a wrong answer. A move
 * keeps the input's RB_HOLDS_ bits true: it empties no bin, and leaves sorted keys sorted. */
#pragma once

#include "model/shape.h"

/* Odd, so that each meets every kind of edit. */
enum { RB_MOST_MOVES = 15 };

typedef struct rb_key_move {
    int64_t position, from, to;
    int64_t rank;  /* among the positions of its own bin */
    int64_t place; /* of rb_edits, which lies at that position */
} rb_key_move;

typedef struct rb_key_moves {
    int count; /* 0 without keys */
    rb_key_move items[RB_MOST_MOVES];
} rb_key_moves;

/* Of sorted keys only the last of a bin can move, so this puts some of the places there. */
void rb_make_movable(const rb_geometry *shape, rb_position *places, int64_t count);

/* Spread evenly over those of the places that can move. */
rb_key_moves rb_choose_moves(const rb_geometry *shape, const rb_position *places, int64_t count);

/* NULL for none, as in edit 0. */
static inline const rb_key_move *rb_move_of(const rb_key_moves *moves, int edit) {
    return edit > 0 && moves->count > 0 ? &moves->items[edit % moves->count] : NULL;
}

/* The first that takes an element of this row, from there up to and including `last`; or NULL. */
const rb_key_move *rb_next_move(const rb_key_moves *moves, const rb_geometry *shape,
                                rb_position from, int64_t last);
