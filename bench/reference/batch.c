#include "reference/batch.h"

#include "model/drawing.h"

static inline void load(rb_type type, const void *data, const rb_places *places,
                        rb_batch_memory *to) {
    const int count = places->count;
    for (int k = 0; data && k < count; k++) {
        to->bits[k] = rb_load_bits(type, data, places->at[k]);
    }
    for (int k = 0; k < count; k++) {
        rb_widen_for_batch(type, &to->bits[k], &to->reals[k]);
    }
}

__attribute__((flatten)) void rb_load_batch(const rb_source *source, const rb_places *places,
                                            rb_batch_memory *to) {
    if (!source->data) {
        rb_draw(&source->recipe, places->at, places->count, to->bits);
    }
    RB_WITH_CONSTANT_TYPE(source->recipe.type, load, source->data, places, to);
}
