#include "verify/battery.h"

#include "cases/problems.h"
#include "verify/paths.h"
#include "verify/patterns.h"

#include <stdlib.h>

/* The lengths share no factor, so their turns meet in new ways. */
static const int32_t blocks[] = {4, 180, 1, 64, 33, 1024, 3, 256, 11, 1000, 32, 96, 512};
static const int32_t grids[] = {0, 1, 0, 7, 0, 2, 0, 1000, 0, 0, 133};
static const int32_t items[] = {0, 4, 0, 16, 0, 8, 0, 1, 32};
static const int64_t offsets[] = {1, 3, 2, 15, 1};

/* Larger inputs get one pattern of each kind of value, and a share of the others. */
enum { QUICK_EVERY_PATTERN = 150000, EVERY_PATTERN = 2500000, PATTERNS_TO_ONE_TAKEN = 5 };
/* Every type and operator gets each pattern on this many elements. */
enum { ESSENTIAL_SIZE = 1031 };

typedef struct builder {
    const rb_verification *verification;
    const rb_request *request;
    bool for_formulas;
    rb_battery battery;
} builder;

static rb_launch awkward_launch(size_t turn, int64_t n, int32_t block) {
    rb_launch launch = {block ? block : blocks[turn % RB_COUNT(blocks)],
                        grids[turn % RB_COUNT(grids)], items[turn % RB_COUNT(items)]};
    /* A handful of threads would take all day over a large input. */
    launch.block = n > 1 << 17 && launch.block < 32 ? 160 : launch.block;
    launch.grid = n > (int64_t)2000 * launch.block * launch.grid ? 0 : launch.grid;
    return n > INT32_MAX ? (rb_launch){0} : launch;
}

static bool is_wanted(const rb_numbers *asked, int pattern) {
    bool wanted = asked->count == 0;
    for (size_t i = 0; i < asked->count; i++) {
        wanted |= asked->items[i] == pattern;
    }
    return wanted;
}

/* Crosses it with the offsets and launch shapes that were given. In the quick battery those launch
 * shapes take turns, as a search may have thousands. */
static void add(builder *self, rb_verify_input input, int32_t block) {
    const rb_request *request = self->request;
    const rb_request_texts *given = &request->given;
    const bool launch_given = given->blocks || given->grids || given->items;
    const size_t launches = launch_given ? rb_launch_count(request, ~0U) : 1;
    const size_t crossed = self->verification->quick && !rb_shapes_are_given(given) ? 1 : launches;
    const size_t count = (given->offsets ? request->offsets.count : 1) * crossed;
    for (size_t i = 0; i < count && is_wanted(&self->verification->patterns, input.pattern); i++) {
        input.number = self->battery.count;
        input.offset = given->offsets ? request->offsets.items[i / crossed] : input.offset;
        input.launch = launch_given ? rb_launch_at(request, ~0U, input.number % launches)
                                    : awkward_launch(input.number, rb_input_size(&input), block);
        RB_APPEND(&self->battery, input);
    }
}

static bool gets_pattern(const builder *self, const rb_path *path, int pattern, size_t turn) {
    const int64_t n = rb_tensor_elements(&path->tensor);
    switch (path->use) {
    case RB_FOR_TOTALS: return pattern == RB_PATTERN_LARGE_TOTAL;
    case RB_FOR_OFFSETS: return pattern == RB_PATTERN_SPARSE;
    case RB_FOR_INDICES:
        /* An extreme's proof is in one row only, so it takes random data to check every row. */
        return pattern == RB_PATTERN_PROOF || pattern == RB_PATTERN_SIGNED_PROOF ||
               (pattern == RB_SIGNED && (path->tensor.rank > 1 || path->segment.name));
    default:
        return n <= (self->verification->quick ? QUICK_EVERY_PATTERN : EVERY_PATTERN) ||
               self->verification->patterns.count || rb_pattern_leads_its_kind(pattern) ||
               (turn + (size_t)pattern) % PATTERNS_TO_ONE_TAKEN == 0;
    }
}

static void add_fold_path(builder *self, const rb_path *path, size_t turn) {
    rb_verify_input input = {
        .shape = {path->tensor, .keys = path->keys, .attributes = path->attributes},
        .segment = path->segment};
    const int64_t n = rb_input_size(&input);
    const int patterns = path->keys.range ? RB_PATTERNS_FOR_FOLDS : RB_PATTERNS_WITHOUT_KEYS;
    for (input.pattern = 0; input.pattern < patterns; input.pattern++) {
        input.offset = path->is_misaligned ? offsets[self->battery.count % RB_COUNT(offsets)] : 0;
        const bool is_flat = path->tensor.rank == 1 && path->tensor.strides[0] == 1;
        input.is_essential =
            !path->is_misaligned &&
            ((n <= 1 && input.pattern == RB_PATTERN_PROOF) || (n == ESSENTIAL_SIZE && is_flat) ||
             (path->use == RB_FOR_VALUES && input.pattern == RB_SIGNED && n < 1 << 12));
        if (gets_pattern(self, path, input.pattern, turn)) {
            add(self, input, 0);
        }
    }
}

/* A formula's reference costs several times as much for each element, so its inputs are smaller. */
enum { QUICK_FORMULA_PATH = 1300000, QUICK_FORMULA_INDICES = 70001 };

static bool gets_formula_pattern(const builder *self, const rb_path *path, int pattern,
                                 size_t turn) {
    const int64_t n = rb_tensor_elements(&path->tensor);
    const bool quick = self->verification->quick;
    const bool is_for_indices = path->use == RB_FOR_INDICES;
    if (path->use == RB_FOR_OFFSETS || pattern == RB_PATTERN_SPARSE) {
        return path->use == RB_FOR_OFFSETS && pattern == RB_PATTERN_SPARSE;
    }
    if (quick && n > (is_for_indices ? QUICK_FORMULA_INDICES : QUICK_FORMULA_PATH)) {
        return false;
    }
    if (is_for_indices) {
        return pattern == RB_SIGNED || rb_pattern_has_needles(pattern);
    }
    return n <= (quick ? QUICK_EVERY_PATTERN : EVERY_PATTERN) ||
           self->verification->patterns.count || pattern == RB_SIGNED ||
           pattern == RB_PATTERN_NEEDLE ||
           (turn + (size_t)pattern) % (2 * PATTERNS_TO_ONE_TAKEN) == 0;
}

/* Unless others are given, `eps` takes turns, and the groups are some that divide axis 1. */
static const char *formula_attributes(const rb_path *path, const char *given, size_t turn) {
    static const char *const epsilons[] = {"1e-05", "1e-06", "1e-05", "0.001", "1e-05"};
    const int64_t channels = path->tensor.rank > 1 ? path->tensor.extents[1] : 1;
    return rb_keep(rb_format("eps=%s groups=%d %s %s", epsilons[turn % RB_COUNT(epsilons)],
                             (int)rb_common_factor(turn % 2 ? 12 : 32, channels),
                             path->attributes ? path->attributes : "", given));
}

static void add_formula_path(builder *self, const rb_path *path, size_t turn) {
    const rb_strings *given = &self->request->attributes;
    rb_verify_input input = {.shape = {path->tensor}, .segment = path->segment};
    const int64_t n = rb_input_size(&input);
    input.is_brief =
        path->use == RB_FOR_INDICES || (self->verification->quick && n > QUICK_EVERY_PATTERN);
    for (size_t i = 0; i < given->count || i == 0; i++) {
        input.shape.attributes =
            formula_attributes(path, given->count ? given->items[i] : "", turn);
        for (input.pattern = 0; input.pattern < RB_PATTERN_COUNT; input.pattern++) {
            input.offset =
                path->is_misaligned ? offsets[self->battery.count % RB_COUNT(offsets)] : 0;
            input.is_essential = !path->is_misaligned && path->use == RB_FOR_VALUES &&
                                 n < 1 << 12 && (input.pattern == RB_SIGNED || path->attributes);
            if (gets_formula_pattern(self, path, input.pattern, turn)) {
                add(self, input, 0);
            }
        }
    }
}

static void add_path(builder *self, const rb_path *path, size_t turn) {
    (self->for_formulas ? add_formula_path : add_fold_path)(self, path, turn);
}

/* Segments that were given cut each flat size, and the next that gives only full rows. */
static void add_cut_path(builder *self, rb_path path, size_t turn) {
    const int64_t n = rb_tensor_elements(&path.tensor);
    const bool is_flat = path.tensor.rank == 1 && path.tensor.strides[0] == 1 && !path.segment.name;
    for (size_t i = 0; is_flat && i < self->request->segments.count; i++) {
        path.segment = self->request->segments.items[i];
        path.tensor = rb_flat_tensor(n);
        add_path(self, &path, turn);
        const int64_t length = path.segment.length;
        if (!path.segment.is_ragged && n % length && 2 * n > length && n <= INT32_MAX) {
            path.tensor = rb_flat_tensor(n - n % length + length);
            add_path(self, &path, turn);
        }
    }
}

/* Either side of one block, in a launch of that block. */
static void add_blocks(builder *self) {
    for (size_t i = 0; i < 3 * RB_COUNT(blocks); i++) {
        const int32_t block = blocks[i / 3];
        const rb_verify_input input = {.shape.tensor = rb_flat_tensor(block + (int64_t)(i % 3) - 1),
                                       .pattern =
                                           i % 2 ? RB_PATTERN_PROOF : RB_PATTERN_SIGNED_PROOF};
        add(self, input, block);
    }
}

/* A first call on a shape may take a path of its own, so each pattern has shapes that nothing
 * else uses. */
static void add_first_calls(builder *self) {
    for (int pattern = 0; pattern < RB_PATTERNS_WITHOUT_KEYS; pattern++) {
        const int64_t n = 601 + 2 * pattern;
        rb_verify_input input = {.shape.tensor = rb_flat_tensor(n), .pattern = pattern};
        for (int axis = 0; axis <= 2; axis++) {
            add(self, input, 0);
            input.shape.tensor = rb_dense_tensor(2, (int64_t[]){axis ? 7 : n, axis ? n : 5}, false);
            input.shape.tensor.axes = RB_BIT(axis);
        }
    }
}

static void add_paths(builder *self, rb_paths paths) {
    const rb_request_texts *given = &self->request->given;
    const bool is_requested = given->strategies || given->plugins.count;
    for (size_t i = 0; i < paths.count; i++) {
        const rb_path *path = &paths.items[i];
        if ((path->is_for_default && self->verification->quick) ||
            (path->is_on_request && !is_requested) || (path->is_misaligned && given->offsets)) {
            continue;
        }
        if (given->segments) {
            add_cut_path(self, *path, i);
        } else {
            add_path(self, path, i);
        }
    }
    free(paths.items);
}

static void add_own_paths(builder *self) {
    const int processors = self->request->target.info.processors;
    add_paths(self, self->for_formulas ? rb_battery_paths_for_formulas(processors)
                                       : rb_battery_paths(processors));
    if (!self->request->given.segments && !self->for_formulas) {
        add_blocks(self);
        add_first_calls(self);
        add_paths(self, rb_battery_paths_by_key());
    }
}

static void add_given_shapes(builder *self) {
    const rb_request *request = self->request;
    const size_t cuts = request->segments.count ? request->segments.count : 1;
    const size_t patterns = self->for_formulas ? RB_PATTERN_COUNT : RB_PATTERNS_FOR_FOLDS;
    for (size_t i = 0; i < request->shapes.count * cuts * patterns; i++) {
        const size_t shape = i / patterns;
        rb_verify_input input = {.shape = request->shapes.items[shape / cuts],
                                 .pattern = (int)(i % patterns),
                                 .is_essential = true};
        input.segment =
            request->segments.count ? request->segments.items[shape % cuts] : input.segment;
        add(self, input, 0);
        input.offset = offsets[i % RB_COUNT(offsets)];
        if (!request->given.offsets && rb_pattern_leads_its_kind(input.pattern)) {
            add(self, input, 0);
        }
    }
}

static int smallest_first(const void *left, const void *right) {
    const rb_verify_input *a = left;
    const rb_verify_input *b = right;
    if (rb_input_size(a) != rb_input_size(b)) {
        return rb_input_size(a) > rb_input_size(b) ? 1 : -1;
    }
    return (a->number > b->number) - (a->number < b->number);
}

rb_battery rb_make_battery(const rb_verification *verification, bool for_formulas) {
    builder self = {verification, verification->request, for_formulas};
    if (rb_shapes_are_given(&self.request->given)) {
        add_given_shapes(&self);
    } else {
        add_own_paths(&self);
    }
    if (self.battery.count) {
        qsort(self.battery.items, self.battery.count, sizeof(rb_verify_input), smallest_first);
    }
    return self.battery;
}
