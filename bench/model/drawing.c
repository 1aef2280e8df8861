#include "model/drawing.h"

/* In each copy of this loop, the type and `kind` are constants that leave a few instructions. */
static inline void draw_kind(rb_type type, rb_data kind, const rb_recipe *given, const int64_t *at,
                             int count, uint64_t *restrict bits) {
    const rb_recipe recipe = {.type = type,
                              .kind = kind,
                              .seed = given->seed,
                              .stride = 1,
                              .levels = given->levels,
                              .both_signs = given->both_signs};
    for (int k = 0; k < count; k++) {
        const uint64_t random = rb_random_at(recipe.seed, (uint64_t)at[k]);
        bits[k] = kind == RB_UNIFORM  ? rb_uniform_bits(type, random)
                  : kind == RB_SIGNED ? rb_signed_bits(type, random)
                                      : rb_small_bits(&recipe, random);
    }
    int64_t lowest = INT64_MAX, highest = -1;
    for (int k = 0; k < count && given->planted; k++) {
        lowest = at[k] < lowest ? at[k] : lowest;
        highest = at[k] > highest ? at[k] : highest;
    }
    /* Backwards, as the first that is planted at a place wins. */
    for (int64_t planted = given->planted - 1; planted >= 0; planted--) {
        const int64_t place = given->planted_at[planted];
        for (int k = 0; k < count && place >= lowest && place <= highest; k++) {
            if (at[k] == place) {
                bits[k] = given->planted_bits[planted];
            }
        }
    }
}

static inline void draw(rb_type type, const rb_recipe *given, const int64_t *at, int count,
                        uint64_t *restrict bits) {
    const rb_data kind = given->kind;
    if (!given->has_zeros && kind == RB_UNIFORM) {
        draw_kind(type, RB_UNIFORM, given, at, count, bits);
    } else if (!given->has_zeros && kind == RB_SIGNED) {
        draw_kind(type, RB_SIGNED, given, at, count, bits);
    } else if (!given->has_zeros && kind == RB_SUBNORMALS) {
        draw_kind(type, RB_SUBNORMALS, given, at, count, bits);
    } else if (!given->has_zeros && kind == RB_SPACED_STEPS && given->stride == 1) {
        draw_kind(type, RB_SPACED_STEPS, given, at, count, bits);
    } else {
        rb_recipe recipe = *given;
        recipe.type = type;
        for (int k = 0; k < count; k++) {
            bits[k] = rb_recipe_bits(&recipe, at[k]);
        }
    }
}

__attribute__((flatten)) void rb_draw(const rb_recipe *recipe, const int64_t *at, int count,
                                      uint64_t *restrict bits) {
    RB_WITH_CONSTANT_TYPE(recipe->type, draw, recipe, at, count, bits);
}
