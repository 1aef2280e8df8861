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
    {"atomic", {RB_OLIVE, RB_CROSS, RB_PLAIN}, true},
    {"shared-tree", {RB_INDIGO, RB_PENTAGON, RB_PLAIN}, true},
    {"warp-shuffle", {RB_SKY, RB_OPEN_CIRCLE, RB_PLAIN}, true},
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
    {"thread-per-column", {RB_OLIVE, RB_OPEN_UP, RB_PLAIN}},
    {"cudnn", {RB_SKY, RB_DOWN, RB_PLAIN}, true},
    {"cublas-dot", {RB_AMBER, RB_OPEN_UP, RB_PLAIN}, true},
    {"cublas-nrm2", {RB_AMBER, RB_OPEN_DIAMOND, RB_PLAIN}, true},
    {"cub-run-to-run", {RB_WINE, RB_DIAMOND, RB_PLAIN}, true},
    {"thrust-cached", {RB_PINK, RB_OPEN_UP, RB_PLAIN}},
    {"warp-per-row", {RB_SKY, RB_DIAMOND, RB_PLAIN}},
    {"block-per-row", {RB_INDIGO, RB_OPEN_SQUARE, RB_PLAIN}},
    {"three-pass", {RB_INDIGO, RB_OPEN_DIAMOND, RB_PLAIN}},
    {"any-shape", {RB_OLIVE, RB_DOWN, RB_PLAIN}},
    {"warp-atomic", {RB_SKY, RB_UP, RB_PLAIN}},
    {"shared-atomic", {RB_AMBER, RB_DIAMOND, RB_PLAIN}},
    {"cub-histogram", {RB_WINE, RB_CIRCLE, RB_PLAIN}},
    {"torch", {RB_PINK, RB_PENTAGON, RB_PLAIN}, true},
    {"torch-compile", {RB_INDIGO, RB_UP, RB_PLAIN}, true},
    {"torch-compile-tuned", {RB_WINE, RB_DOWN, RB_PLAIN}, true},
    {"torch-deterministic", {RB_PINK, RB_STAR, RB_PLAIN}},
    {"torch-scatter-add", {RB_PINK, RB_CROSS, RB_PLAIN}},
    {"torch-bincount", {RB_INDIGO, RB_OPEN_CIRCLE, RB_PLAIN}},
    {"torch-embedding", {RB_INDIGO, RB_OPEN_DOWN, RB_PLAIN}},
    {"cupy-bincount", {RB_GREEN, RB_DOWN, RB_PLAIN}},
    {"cupy", {RB_GREEN, RB_OPEN_SQUARE, RB_PLAIN}, true},
    {"numpy", {RB_SKY, RB_SQUARE, RB_PLAIN}, true},
    {"cpu-serial", {RB_RED, RB_OPEN_SQUARE, RB_PLAIN}, true},
    {"cpu-simd", {RB_BLUE, RB_OPEN_CIRCLE, RB_PLAIN}},
    {"cpu-exact", {RB_GREEN, RB_OPEN_DIAMOND, RB_PLAIN}, true},
    {"cpu-any-shape", {RB_OLIVE, RB_OPEN_DOWN, RB_PLAIN}},
    {"cpu-keyed", {RB_BLUE, RB_OPEN_DIAMOND, RB_PLAIN}},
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

bool rb_has_fixed_style(const char *strategy) {
    return find(strategy) != NULL;
}

bool rb_is_always_shown(const char *strategy) {
    const known_style *entry =
        find(rb_text("%.*s", (int)rb_unversioned_length(strategy), strategy));
    return entry && entry->always_shown;
}

rb_palette rb_palette_for(rb_rows rows) {
    rb_palette palette = {0};
    RB_EACH_AT(row, rows) {
        if (row->plugin != RB_NO || !find(row->strategy)) {
            RB_ADD(row->plugin != RB_NO ? &palette.plug_ins : &palette.built_in, row->strategy);
        }
    }
    rb_sort_names(&palette.plug_ins);
    rb_sort_names(&palette.built_in);
    return palette;
}

bool rb_is_plug_in(const rb_palette *palette, const char *strategy) {
    return rb_place_among_sorted(palette->plug_ins, strategy) < palette->plug_ins.count;
}

rb_style rb_numbered_style(size_t number) {
    static const rb_colour colours[] = {RB_BLACK, RB_AMBER, RB_SKY,    RB_WINE,
                                        RB_GREEN, RB_PINK,  RB_INDIGO, RB_OLIVE};
    static const rb_marker markers[] = {RB_OPEN_PENTAGON, RB_DIAMOND, RB_SQUARE, RB_UP,
                                        RB_OPEN_CIRCLE,   RB_DOWN,    RB_CROSS};
    return (rb_style){colours[number % RB_COUNT(colours)], markers[number % RB_COUNT(markers)],
                      RB_PLAIN};
}

rb_style rb_strategy_style(const rb_palette *palette, const char *strategy) {
    size_t number = rb_place_among_sorted(palette->plug_ins, strategy);
    const bool is_plug_in = number < palette->plug_ins.count;
    const known_style *entry = is_plug_in ? NULL : find(strategy);
    if (entry) {
        return entry->style;
    }
    number += is_plug_in ? 0 : rb_place_among_sorted(palette->built_in, strategy);
    /* No fixed style has one of these colours. With seven markers, 56 pairs differ. */
    static const rb_colour colours[] = {RB_BLACK, RB_MAGENTA, RB_LIME, RB_VIOLET,
                                        RB_BROWN, RB_CYAN,    RB_GOLD, RB_PINE};
    static const rb_marker markers[] = {RB_STAR,   RB_DIAMOND, RB_UP,    RB_PENTAGON,
                                        RB_SQUARE, RB_DOWN,    RB_CIRCLE};
    return (rb_style){colours[number % RB_COUNT(colours)], markers[number % RB_COUNT(markers)],
                      is_plug_in ? RB_BOLD : RB_PLAIN};
}
