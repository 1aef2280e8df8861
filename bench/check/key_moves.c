#include "check/key_moves.h"

void rb_make_movable(const rb_geometry *shape, rb_position *places, int64_t count) {
    const bool is_sorted = shape->keys && !shape->keys->order;
    for (int64_t k = 0; is_sorted && k < count; k += count / RB_MOST_MOVES + 1) {
        if (places[k].row >= 0) {
            places[k].j = rb_shape_row_length(shape, places[k].row) - 1;
        }
    }
}

/* Its `to` is its `from` if it can't move. */
static rb_key_move move_from(const rb_geometry *shape, const rb_position *places, int64_t place) {
    const rb_keys *keys = shape->keys;
    const int64_t bin = rb_bin_of_row(shape, places[place].row);
    const int64_t j = places[place].j;
    const int64_t length = rb_bin_length(keys, bin);
    const bool has_next = bin + 1 < shape->bins && (uint64_t)bin < rb_highest_bits(keys->of.type);
    const bool may_move = length > 1 && (keys->order || (has_next && j == length - 1));
    const int64_t next = has_next ? bin + 1 : 0;
    return (rb_key_move){rb_position_in_bin(keys, bin, j), bin, may_move ? next : bin, j, place};
}

rb_key_moves rb_choose_moves(const rb_geometry *shape, const rb_position *places, int64_t count) {
    rb_key_moves moves = {0};
    for (int64_t place = 0; shape->keys && place < count; place++) {
        const rb_key_move move = move_from(shape, places, place);
        bool is_due = move.to != move.from && moves.count * count <= place * RB_MOST_MOVES;
        for (int k = 0; k < moves.count; k++) {
            is_due &= moves.items[k].position != move.position;
        }
        if (is_due) {
            moves.items[moves.count++] = move;
        }
    }
    return moves;
}

const rb_key_move *rb_next_move(const rb_key_moves *moves, const rb_geometry *shape,
                                rb_position from, int64_t last) {
    const rb_key_move *first = NULL;
    for (const rb_key_move *move = moves->items; move < moves->items + moves->count; move++) {
        if (move->from == rb_bin_of_row(shape, from.row) && move->rank >= from.j &&
            move->rank <= (first ? first->rank : last)) {
            first = move;
        }
    }
    return first;
}
