#include "verify/battery.h"

#include "sweep/problems.h"
#include "sweep/sizes.h"
#include "verify/patterns.h"

#include <stdlib.h>

/* The lengths share no factor, so their turns meet in new ways. */
static const int32_t blocks[] = {4, 180, 1, 64, 33, 1024, 3, 256, 11, 1000, 32, 96, 512};
static const int32_t grids[] = {0, 1, 0, 7, 0, 2, 0, 1000, 0, 0, 133};
static const int32_t items[] = {0, 4, 0, 16, 0, 8, 0, 1, 32};
static const int64_t offsets[] = {0, 1, 0, 3, 0, 2, 15};
static const rb_segment segments[] = {
    {"5", "5", RB_ROWS, 5},          {"ragged-3", "ragged-3", RB_RAGGED, 3},
    {"32", "32", RB_ROWS, 32},       {"1", "1", RB_ROWS, 1},
    {"1000", "1000", RB_ROWS, 1000}, {"ragged-300", "ragged-300", RB_RAGGED, 300},
    {"2", "2", RB_ROWS, 2},          {"33", "33", RB_ROWS, 33},
    {"4097", "4097", RB_ROWS, 4097}, {"ragged-40", "ragged-40", RB_RAGGED, 40},
    {"3", "3", RB_ROWS, 3},          {"256", "256", RB_ROWS, 256},
    {"12", "12", RB_ROWS, 12},       {"ragged-9000", "ragged-9000", RB_RAGGED, 9000},
    {"127", "127", RB_ROWS, 127},    {"65537", "65537", RB_ROWS, 65537},
    {"8", "8", RB_ROWS, 8}};

/* Kernels have a path for each regime of row length, each with index arithmetic of its own: rows
 * for many blocks, for one, for a warp, for a few lanes and for a thread. */
static const struct giant {
    rb_segment rows;
    bool on_request; /* too costly for every strategy that there is */
} giants[] = {{{"6000011", "6000011", RB_ROWS, 6000011}},
              {{"100003", "100003", RB_ROWS, 100003}, .on_request = true},
              {{"4099", "4099", RB_ROWS, 4099}},
              {{"251", "251", RB_ROWS, 251}},
              {{"31", "31", RB_ROWS, 31}},
              {{"7", "7", RB_ROWS, 7}, .on_request = true},
              {{"3", "3", RB_ROWS, 3}, .on_request = true},
              {{"ragged-300", "ragged-300", RB_RAGGED, 300}}};

typedef struct builder {
    const rb_verification *verification;
    const rb_axes *axes;
    bool with_rows;
    size_t turn;
    rb_battery battery;
} builder;

static rb_launch awkward_launch(size_t turn, int64_t n, int32_t block) {
    rb_launch launch = {block ? block : blocks[turn % RB_COUNT(blocks)],
                        grids[turn % RB_COUNT(grids)], items[turn % RB_COUNT(items)]};
    /* A handful of threads would take all day over a large input. */
    launch.block = n > 1 << 17 && launch.block < 32 ? 160 : launch.block;
    launch.grid = n > (int64_t)2000 * launch.block * launch.grid ? 0 : launch.grid;
    return launch;
}

static void add_crossed(builder *self, rb_probe probe, int32_t block) {
    const rb_axes *axes = self->axes;
    const rb_axis_texts *given = &axes->given;
    const size_t turn = self->turn++;
    const bool launch_given = given->blocks || given->grids || given->items;
    const size_t offset_count = given->offsets ? axes->offsets.count : 1;
    const size_t segment_count = self->with_rows && given->segments ? axes->segments.count : 1;
    const size_t launch_count = launch_given ? rb_launch_count(axes, ~0U) : 1;
    for (size_t i = 0; i < offset_count * segment_count * launch_count; i++) {
        const size_t launch = i % launch_count;
        probe.offset = given->offsets ? axes->offsets.items[i / launch_count % offset_count]
                                      : offsets[turn % RB_COUNT(offsets)];
        if (self->with_rows && given->segments) {
            probe.segment = axes->segments.items[i / launch_count / offset_count];
        } else if (self->with_rows && !probe.is_giant) {
            probe.segment = segments[turn % RB_COUNT(segments)];
        }
        if (launch_given) {
            probe.launch = rb_launch_at(axes, ~0U, launch);
        } else if (!probe.is_giant) {
            probe.launch = awkward_launch(turn, probe.n, block);
        }
        RB_APPEND(&self->battery, probe);
    }
}

static void add(builder *self, rb_probe probe, int32_t block) {
    const rb_numbers *asked = &self->verification->patterns;
    bool wanted = asked->count == 0;
    for (size_t i = 0; i < asked->count; i++) {
        wanted |= asked->items[i] == probe.pattern;
    }
    if (wanted) {
        add_crossed(self, probe, block);
    }
}

static void add_proofs(builder *self, int64_t n, int32_t block) {
    add(self, (rb_probe){.n = n, .pattern = RB_PATTERN_PROOF, .is_essential = n <= 1}, block);
    add(self, (rb_probe){.n = n, .pattern = RB_PATTERN_SIGNED_PROOF}, block);
}

/* Vectors, warps, blocks and tiles are powers of two, and a grid is a multiple of the processors.
 */
static void add_boundaries(builder *self) {
    static const int64_t primes[] = {13, 97, 1009, 7919, 104729, 1000003};
    const bool quick = self->verification->quick;
    const int64_t largest = quick ? 1 << 17 : 1 << 23;
    const int64_t processors = self->axes->target.info.processors;
    rb_numbers sizes = {0};
    for (int64_t side = -1; side <= 1; side++) {
        for (int64_t power = 1; power <= largest / (quick ? 1 : 8); power *= 2) {
            rb_append_unique(&sizes, power + side);
        }
        for (int64_t each = 256; each <= 32768 && side != 0; each *= each < 2048 ? 2 : 4) {
            rb_append_unique(&sizes, processors * each + side);
        }
    }
    for (size_t i = 0; i < RB_COUNT(primes); i++) {
        rb_append_unique(&sizes, primes[i]);
    }
    for (size_t i = 0; i < sizes.count; i++) {
        if (sizes.items[i] <= largest + 1) {
            add_proofs(self, sizes.items[i], 0);
        }
    }
    free(sizes.items);
    for (size_t i = 0; i < RB_COUNT(blocks); i++) {
        for (int64_t side = -1; side <= 1; side++) {
            const int pattern = self->turn % 2 ? RB_PATTERN_PROOF : RB_PATTERN_SIGNED_PROOF;
            add(self, (rb_probe){.n = blocks[i] + side, .pattern = pattern}, blocks[i]);
        }
    }
}

/* Strategies that were asked for get the cases that are too costly for all. */
static bool is_requested(const builder *self) {
    return self->axes->given.strategies || self->axes->given.plugins.count;
}

static void add_giants(builder *self) {
    const rb_axis_texts *given = &self->axes->given;
    rb_probe probe = {.n = ((int64_t)1 << 31) + 5, .pattern = RB_PATTERN_SPARSE, .is_giant = true};
    if (self->with_rows) {
        probe.segment = (rb_segment){"100003", "100003", RB_ROWS, 100003};
    }
    add(self, probe, 0);
    /* Several of the longest rows, and of any tiles, must start past 2^32. */
    probe.n = ((int64_t)1 << 32) + (1 << 25) + 5;
    if (!self->with_rows || given->segments) {
        add(self, probe, 0);
        return;
    }
    for (size_t i = 0; i < RB_COUNT(giants); i++) {
        probe.segment = giants[i].rows;
        if (is_requested(self) || !giants[i].on_request) {
            add(self, probe, 0);
        }
    }
}

static void add_standard(builder *self) {
    static const int64_t sizes[] = {7, 1031, 70001};
    add_boundaries(self);
    for (int pattern = 0; pattern < RB_PATTERN_COUNT; pattern++) {
        for (size_t i = 0; i < RB_COUNT(sizes); i++) {
            add(self, (rb_probe){.n = sizes[i], .pattern = pattern, .is_essential = i == 1}, 0);
        }
    }
    if (!self->verification->quick) {
        add(self, (rb_probe){.n = 3000017, .pattern = RB_PATTERN_CHANGING}, 0);
        add(self, (rb_probe){.n = 3000017, .pattern = RB_NORMAL}, 0);
        if (is_requested(self)) {
            add(self, (rb_probe){.n = 1 << 24, .pattern = RB_PATTERN_CHANGING}, 0);
        }
        add_giants(self);
    }
}

static int smallest_first(const void *left, const void *right) {
    const rb_probe *a = left;
    const rb_probe *b = right;
    if (a->n != b->n) {
        return a->n > b->n ? 1 : -1;
    }
    if (a->pattern != b->pattern) {
        return a->pattern - b->pattern;
    }
    /* Longer rows make fewer results. */
    return (a->segment.length < b->segment.length) - (a->segment.length > b->segment.length);
}

rb_battery rb_make_battery(const rb_verification *verification, bool with_rows) {
    const rb_axes *axes = verification->axes;
    builder self = {.verification = verification, .axes = axes, .with_rows = with_rows};
    if (axes->given.sizes || axes->file) {
        for (size_t i = 0; i < axes->sizes.count * RB_PATTERN_COUNT; i++) {
            const rb_probe probe = {.n = axes->sizes.items[i / RB_PATTERN_COUNT],
                                    .pattern = (int)(i % RB_PATTERN_COUNT),
                                    .is_essential = true};
            add(&self, probe, 0);
        }
    } else {
        add_standard(&self);
    }
    if (self.battery.count) {
        qsort(self.battery.items, self.battery.count, sizeof(rb_probe), smallest_first);
    }
    return self.battery;
}
