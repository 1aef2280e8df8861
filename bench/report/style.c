#include "report/style.h"

#include <string.h>

/* From Okabe and Ito's and Paul Tol's palettes for colour-blind readers. In grey, the markers tell
 * the lines apart. */
enum {
    BLUE = 0x0072b2,
    RED = 0xd55e00,
    GREEN = 0x009e73,
    PINK = 0xcc79a7,
    AMBER = 0xe69f00,
    SKY = 0x56b4e9,
    INDIGO = 0x332288,
    WINE = 0x882255,
    OLIVE = 0x999933,
    BLACK = 0x111111
};

typedef struct known_style {
    const char *name;
    rb_style style;
    bool landmark;
} known_style;

static const known_style known[] = {
    {"onepass", {BLUE, RB_CIRCLE, RB_PLAIN}},
    {"exact", {GREEN, RB_DIAMOND, RB_PLAIN}, true},
    {"cub", {RED, RB_SQUARE, RB_PLAIN}, true},
    {"cub-not-guaranteed", {WINE, RB_OPEN_SQUARE, RB_PLAIN}},
    {"cub-gpu-to-gpu", {WINE, RB_STAR, RB_PLAIN}},
    {"cub-fixed-rows", {WINE, RB_SQUARE, RB_PLAIN}, true},
    {"thrust", {PINK, RB_UP, RB_PLAIN}, true},
    {"cublas-asum", {AMBER, RB_DOWN, RB_PLAIN}, true},
    {"cublas-gemv", {AMBER, RB_OPEN_DOWN, RB_PLAIN}, true},
    {"atomic", {OLIVE, RB_CROSS, RB_PLAIN}},
    {"shared-tree", {INDIGO, RB_PENTAGON, RB_PLAIN}, true},
    {"warp-shuffle", {SKY, RB_OPEN_CIRCLE, RB_PLAIN}},
    {"block-atomic", {OLIVE, RB_OPEN_DIAMOND, RB_PLAIN}},
    {"grid-sync", {SKY, RB_OPEN_UP, RB_PLAIN}},
    {"cluster", {INDIGO, RB_OPEN_PENTAGON, RB_PLAIN}},
    {"compensated", {GREEN, RB_PLUS, RB_PLAIN}},
    {"ladder-divergent", {SKY, RB_CROSS, RB_PLAIN}},
    {"ladder-strided", {SKY, RB_PLUS, RB_PLAIN}},
    {"ladder-sequential", {SKY, RB_STAR, RB_PLAIN}},
    {"ladder-add-on-load", {SKY, RB_OPEN_SQUARE, RB_PLAIN}},
    {"ladder-warp-finish", {SKY, RB_OPEN_DOWN, RB_PLAIN}},
    {"ladder-unrolled", {SKY, RB_OPEN_DIAMOND, RB_PLAIN}},
    {"ladder-cascade", {SKY, RB_PENTAGON, RB_PLAIN}},
    {"thread-per-row", {GREEN, RB_OPEN_UP, RB_PLAIN}},
    {"warp-per-row", {SKY, RB_DIAMOND, RB_PLAIN}},
    {"block-per-row", {INDIGO, RB_OPEN_SQUARE, RB_PLAIN}},
    {"three-pass", {INDIGO, RB_OPEN_DIAMOND, RB_PLAIN}},
    {"cpu-serial", {RED, RB_OPEN_SQUARE, RB_PLAIN}, true},
    {"cpu-simd", {BLUE, RB_OPEN_CIRCLE, RB_PLAIN}},
    {"cpu-exact", {GREEN, RB_OPEN_DIAMOND, RB_PLAIN}, true},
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

bool rb_is_landmark(const char *strategy) {
    const known_style *entry = find(strategy);
    return entry && entry->landmark;
}

rb_style rb_strategy_style(const rb_strings *strangers, const char *strategy) {
    const known_style *entry = find(strategy);
    if (entry) {
        return entry->style;
    }
    size_t number = 0;
    while (number < strangers->count && strcmp(strangers->items[number], strategy) != 0) {
        number++;
    }
    /* No built-in strategy has one of these 21 pairs. */
    static const rb_colour colours[] = {BLACK, PINK, AMBER};
    static const rb_marker markers[] = {RB_STAR,  RB_OPEN_CIRCLE,   RB_OPEN_UP,     RB_PLUS,
                                        RB_CROSS, RB_OPEN_PENTAGON, RB_OPEN_DIAMOND};
    return (rb_style){colours[number % RB_COUNT(colours)], markers[number % RB_COUNT(markers)],
                      RB_PLAIN};
}

rb_style rb_numbered_style(size_t number) {
    static const rb_colour colours[] = {BLACK, AMBER, SKY, WINE, GREEN, PINK, INDIGO, OLIVE};
    static const rb_marker markers[] = {RB_OPEN_PENTAGON, RB_DIAMOND, RB_SQUARE, RB_UP,
                                        RB_OPEN_CIRCLE,   RB_DOWN,    RB_CROSS};
    return (rb_style){colours[number % RB_COUNT(colours)], markers[number % RB_COUNT(markers)],
                      RB_PLAIN};
}
