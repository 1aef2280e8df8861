#include "report/figures/strategy_styles.h"

#include <string.h>

typedef struct known_style {
    const char *name;
    rb_style style;
    bool always_shown;
} known_style;

static const known_style known[] = {
    {"onepass", {RB_BLUE, RB_CIRCLE, RB_PLAIN}},
    {"onepass-safe", {RB_BLUE, RB_DIAMOND, RB_PLAIN}},
    {"exact", {RB_GREEN, RB_DIAMOND, RB_PLAIN}, true},
    {"cub", {RB_RED, RB_SQUARE, RB_PLAIN}, true},
    {"cub-not-guaranteed", {RB_WINE, RB_OPEN_SQUARE, RB_PLAIN}},
    {"cub-gpu-to-gpu", {RB_WINE, RB_STAR, RB_PLAIN}},
    {"cub-fixed-rows", {RB_WINE, RB_SQUARE, RB_PLAIN}, true},
    {"thrust", {RB_PINK, RB_UP, RB_PLAIN}, true},
    {"cublas-asum", {RB_AMBER, RB_DOWN, RB_PLAIN}, true},
    {"cublas-gemv", {RB_AMBER, RB_OPEN_DOWN, RB_PLAIN}, true},
    {"atomic", {RB_OLIVE, RB_CROSS, RB_PLAIN}},
    {"shared-tree", {RB_INDIGO, RB_PENTAGON, RB_PLAIN}, true},
    {"warp-shuffle", {RB_SKY, RB_OPEN_CIRCLE, RB_PLAIN}},
    {"block-atomic", {RB_OLIVE, RB_OPEN_DIAMOND, RB_PLAIN}},
    {"grid-sync", {RB_SKY, RB_OPEN_UP, RB_PLAIN}},
    {"cluster", {RB_INDIGO, RB_OPEN_PENTAGON, RB_PLAIN}},
    {"compensated", {RB_GREEN, RB_PLUS, RB_PLAIN}},
    {"ladder-divergent", {RB_SKY, RB_CROSS, RB_PLAIN}},
    {"ladder-strided", {RB_SKY, RB_PLUS, RB_PLAIN}},
    {"ladder-sequential", {RB_SKY, RB_STAR, RB_PLAIN}},
    {"ladder-add-on-load", {RB_SKY, RB_OPEN_SQUARE, RB_PLAIN}},
    {"ladder-warp-finish", {RB_SKY, RB_OPEN_DOWN, RB_PLAIN}},
    {"ladder-unrolled", {RB_SKY, RB_OPEN_DIAMOND, RB_PLAIN}},
    {"ladder-cascade", {RB_SKY, RB_PENTAGON, RB_PLAIN}},
    {"thread-per-row", {RB_GREEN, RB_OPEN_UP, RB_PLAIN}},
    {"warp-per-row", {RB_SKY, RB_DIAMOND, RB_PLAIN}},
    {"block-per-row", {RB_INDIGO, RB_OPEN_SQUARE, RB_PLAIN}},
    {"three-pass", {RB_INDIGO, RB_OPEN_DIAMOND, RB_PLAIN}},
    {"any-shape", {RB_OLIVE, RB_DOWN, RB_PLAIN}},
    {"cpu-serial", {RB_RED, RB_OPEN_SQUARE, RB_PLAIN}, true},
    {"cpu-simd", {RB_BLUE, RB_OPEN_CIRCLE, RB_PLAIN}},
    {"cpu-exact", {RB_GREEN, RB_OPEN_DIAMOND, RB_PLAIN}, true},
    {"cpu-any-shape", {RB_OLIVE, RB_OPEN_DOWN, RB_PLAIN}},
    {"read-ceiling", {RB_MUTED, RB_NO_MARKER, RB_DASHED}},
    {"copy-ceiling", {RB_MUTED, RB_NO_MARKER, RB_DASHED}},
    {"launch-floor", {RB_MUTED, RB_NO_MARKER, RB_DOTTED}},
};

static const known_style *find(const char *strategy) {
    for (size_t i = 0; i < RB_COUNT(known); i++) {
        if (strcmp(known[i].name, strategy) == 0) {
            return &known[i];
        }
    }
    return NULL;
}

bool rb_is_built_in(const char *strategy) {
    return find(strategy) != NULL;
}

bool rb_is_always_shown(const char *strategy) {
    const known_style *entry = find(strategy);
    return entry && entry->always_shown;
}

rb_style rb_strategy_style(const rb_strings *plug_ins, const char *strategy) {
    const known_style *entry = find(strategy);
    if (entry) {
        return entry->style;
    }
    size_t number = 0;
    while (number < plug_ins->count && strcmp(plug_ins->items[number], strategy) != 0) {
        number++;
    }
    /* No built-in strategy has one of these 21 pairs. */
    static const rb_colour colours[] = {RB_BLACK, RB_PINK, RB_AMBER};
    static const rb_marker markers[] = {RB_STAR,  RB_OPEN_CIRCLE,   RB_OPEN_UP,     RB_PLUS,
                                        RB_CROSS, RB_OPEN_PENTAGON, RB_OPEN_DIAMOND};
    return (rb_style){colours[number % RB_COUNT(colours)], markers[number % RB_COUNT(markers)],
                      RB_PLAIN};
}
