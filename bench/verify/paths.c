#include "verify/paths.h"

#include "cases/operand_options.h"
#include "model/shape_text.h"
#include "model/sizes.h"

#include <stdlib.h>

enum { MISALIGNED_TOO = 1, NOT_QUICK = 2, ON_REQUEST = 4 };

#define ROWS(length) {#length, #length, length}
#define RAGGED(mean) {"ragged-" #mean, "ragged-" #mean, mean, true}
#define NONEMPTY(mean) {"nonempty-" #mean, "nonempty-" #mean, mean, true, NULL, RB_NONE_EMPTY}
#define EMPTY_ENDS(mean) {"empty-ends-" #mean, "empty-ends-" #mean, mean, true, NULL, RB_ENDS_EMPTY}

/* Each range of sizes has a round one, which fills every vector and tile, and an odd one. */
static const struct {
    int64_t n;
    unsigned flags;
} sizes[] = {{1},
             {2},
             {7, MISALIGNED_TOO},
             {32},
             {61},
             {256},
             {1031, MISALIGNED_TOO},
             {4096, MISALIGNED_TOO},
             {5003},
             {20011},
             {65536},
             {70001, MISALIGNED_TOO},
             {1 << 18},
             {300007},
             {1 << 20},
             {1200007, MISALIGNED_TOO},
             {1 << 22},
             {4194319},
             {1 << 24, NOT_QUICK | ON_REQUEST},
             {16777259, NOT_QUICK | ON_REQUEST}};

/* Each is reduced along its last axis, and transposed along its first. Between them they cross
 * short and long rows with few and many, and round extents with odd ones. */
static const struct {
    int64_t rows, length;
    unsigned flags;
} matrices[] = {{1, 1},
                {1, 1031},
                {1, 4096},
                {1, 70001},
                {2, 3},
                {300, 1},
                {4099, 3},
                {4096, 8},
                {70001, 2},
                {66601, 3},
                {37, 31, MISALIGNED_TOO},
                {64, 32},
                {67584, 16},
                {263, 72},
                {1031, 127},
                {9, 251},
                {128, 256, MISALIGNED_TOO},
                {21, 1024},
                {1029, 1031},
                {2048, 1024},
                {21, 4099, MISALIGNED_TOO},
                {16, 4096},
                {3, 20011},
                {4, 32768},
                {67, 20011},
                {2, 131072},
                {3, 400009},
                {270001, 33, NOT_QUICK},
                {1031, 4099, NOT_QUICK | MISALIGNED_TOO},
                {128, 32768, NOT_QUICK},
                {3, 1500007, NOT_QUICK},
                {4, 1 << 20, NOT_QUICK},
                {4096, 4608, NOT_QUICK | ON_REQUEST}};

/* No two extents of a shape are equal, or a kernel could mix up their axes and still be right. */
static const struct listed {
    const char *shape, *axes;
    rb_path_use use;
    unsigned flags;
    rb_segment segment;
    rb_key_source keys;
    const char *attributes;
} listed[] = {
    /* A middle axis, also behind more than the 65535 blocks of a grid's second dimension. */
    {"2x3x4", "1"},
    {"7x1025x3", "1", .flags = MISALIGNED_TOO},
    {"8x256x32", "1"},
    {"3x5x7x11", "1+2"},
    {"2x20011x4", "1"},
    {"66601x3x2", "1"},
    {"263x257x3x2", "2"},
    {"33x1031x37", "1"},
    {"65x21x32", "1", RB_FOR_INDICES},
    {"3x2x66601", "1", RB_FOR_INDICES},
    {"66601x17x4", "1", .flags = NOT_QUICK},
    /* Both sides, as in a batch norm, and axes that alternate. */
    {"2x3x4", "0+2"},
    {"9x5x7x6", "0+2+3", .flags = MISALIGNED_TOO},
    {"32x8x256", "0+2"},
    {"33x64x49", "0+2"},
    {"29x13x56x57", "0+2+3"},
    {"3x4x5x6", "1+3"},
    {"300x3x2", "0+2", RB_FOR_INDICES},
    {"2x66601x3", "0+2", RB_FOR_INDICES},
    {"2x3x4x5x6x7", "0+2+4", RB_FOR_INDICES},
    {"11x6x14x16", "0+2+3", RB_FOR_INDICES},
    /* Columns that fill whole vectors in any type, and a few long ones. */
    {"9x65552", "0", RB_FOR_INDICES},
    {"4099x16", "0", RB_FOR_INDICES},
    {"5x20011", "0", RB_FOR_INDICES},
    {"21x4104", "1", RB_FOR_INDICES},
    /* What simplifies to rows or to a whole array, and extents of 1. */
    {"5x7x9", "all"},
    {"5x7x9", "2"},
    {"5x1x7", "1", RB_FOR_INDICES},
    {"1x9x1x4x1", "1+2", RB_FOR_INDICES},
    /* No results, and results of nothing. */
    {"0x5", "0", RB_FOR_INDICES},
    {"0x5", "1", RB_FOR_INDICES},
    {"5x0", "1", RB_FOR_INDICES},
    {"0x0", "0", RB_FOR_INDICES},
    {"300x0x2", "1", RB_FOR_INDICES},
    /* Segments: a short last row, and ragged ones with and without empty rows. */
    {"7", .segment = ROWS(5)},
    {"1031", .segment = ROWS(32), .flags = MISALIGNED_TOO},
    {"70001", .segment = ROWS(4097)},
    {"7", .segment = RAGGED(3)},
    {"1031", .segment = RAGGED(3), .flags = MISALIGNED_TOO},
    {"1031", .segment = NONEMPTY(3)},
    {"61", .segment = EMPTY_ENDS(3)},
    {"65536", .segment = EMPTY_ENDS(40)},
    {"70001", .segment = NONEMPTY(300), .flags = MISALIGNED_TOO},
    {"131072", .segment = NONEMPTY(9000)},
    {"300007", .segment = EMPTY_ENDS(3)},
    {"300007", .segment = NONEMPTY(3)},
    {"1200007", .segment = EMPTY_ENDS(300)},
    {"1200007", .segment = NONEMPTY(200000)},
    {"4194319", .segment = RAGGED(9000), .flags = NOT_QUICK},
    /* Bytes total 2^32 only from here. */
    {"16908288", .use = RB_FOR_TOTALS},
    {"2x16843013", "1", RB_FOR_TOTALS},
    {"16843013x2", "0", RB_FOR_TOTALS},
    {"2x16843013x3", "1", RB_FOR_TOTALS, NOT_QUICK},
    {"16843013", .use = RB_FOR_TOTALS, .segment = NONEMPTY(1099511627776)},
    {"4328521733", .use = RB_FOR_TOTALS, .flags = NOT_QUICK},
    /* Past 2^31 and 2^32 elements, where a step along a row wraps, or the start of one does. Rows
     * for many blocks, for one, for a warp, for a few lanes and for a thread each have index
     * arithmetic of their own. Several of the longest, and of any tiles, must start past 2^32. */
    {"2147483653", .use = RB_FOR_OFFSETS},
    {"4328521733", .use = RB_FOR_OFFSETS},
    {"21501x100003", "1", RB_FOR_OFFSETS},
    {"722x6000011", "1", RB_FOR_OFFSETS},
    {"43285x100003", "1", RB_FOR_OFFSETS, ON_REQUEST},
    {"1055995x4099", "1", RB_FOR_OFFSETS},
    {"17245107x251", "1", RB_FOR_OFFSETS},
    {"139629733x31", "1", RB_FOR_OFFSETS},
    {"618360247x7", "1", RB_FOR_OFFSETS, ON_REQUEST},
    {"1442840577x3", "1", RB_FOR_OFFSETS, ON_REQUEST},
    {"4328521733", .use = RB_FOR_OFFSETS, .segment = RAGGED(300)},
    {"1031x4198403", "0", RB_FOR_OFFSETS},
    {"131101x1031x33", "1", RB_FOR_OFFSETS, ON_REQUEST},
    {"1033x1031x4073", "0+2", RB_FOR_OFFSETS, ON_REQUEST}};

/* Each is laid out in every order, which also shows a plan that is kept by the extents alone. */
static const struct listed views[] = {{"33x31", "0"},
                                      {"33x31", "1"},
                                      {"6x5x8x4", "0+2+3"},
                                      {"3x20011", "1", .flags = NOT_QUICK},
                                      {"40009x4", "0"},
                                      {"3x1027x5", "1"},
                                      {"1031", "0", RB_FOR_INDICES},
                                      {"3x2", "0", RB_FOR_INDICES},
                                      {"37x129", "all", RB_FOR_INDICES},
                                      {"128x256", "0", RB_FOR_INDICES},
                                      {"128x256", "1", RB_FOR_INDICES},
                                      {"5x7x9", "0", RB_FOR_INDICES},
                                      {"5x7x9", "1", RB_FOR_INDICES},
                                      {"5x7x9", "2", RB_FOR_INDICES},
                                      {"6x35x9", "1+2", RB_FOR_INDICES},
                                      {"9x5x7x6", "1", RB_FOR_INDICES},
                                      {"9x5x7x6", "2+3", RB_FOR_INDICES},
                                      {"5x3x70001", "2", RB_FOR_INDICES},
                                      {"70001x3x5", "1", RB_FOR_INDICES},
                                      {"16843013", .use = RB_FOR_TOTALS}};

#define KEYS(kind, bins) .keys = {RB_##kind##_KEYS, bins}
#define ONE_OF(bins) .keys = {RB_ONE_KEY, bins}
#define WIDE_KEYS .attributes = "key=i64"

/* Bins that fit in registers, in a block's shared memory, in a cluster's, or in neither; for single
 * values, and for rows that are narrower and wider than a warp. */
static const struct listed by_key[] = {
    {"0", "0", RB_FOR_INDICES, KEYS(UNIFORM, 3)},
    {"0x5", "0", RB_FOR_INDICES, KEYS(UNIFORM, 3)},
    {"5x0", "0", RB_FOR_INDICES, KEYS(UNIFORM, 3)},
    {"1", "0", KEYS(UNIFORM, 1)},
    {"7", "0", KEYS(UNIFORM, 3)},
    {"7", "0", KEYS(OUTSIDE, 3)},
    {"61", "0", KEYS(INNER, 8), WIDE_KEYS},
    {"1031", "0", KEYS(UNIFORM, 10), .flags = MISALIGNED_TOO},
    {"1033", "0", KEYS(OUTSIDE, 100), WIDE_KEYS},
    {"1024", "0", KEYS(DISTINCT, 1024)},
    {"4096", "0", KEYS(SORTED, 37)},
    {"5003", "0", ONE_OF(5)},
    {"20011", "0", KEYS(RUNS, 256), .flags = MISALIGNED_TOO},
    {"20011", "0", KEYS(INNER, 70001)},
    {"65536", "0", KEYS(ZIPF, 4096)},
    {"70001", "0", KEYS(HOT, 1000), WIDE_KEYS},
    {"70001", "0", KEYS(DISTINCT, 70001)},
    {"70001", "0", KEYS(OUTSIDE, 20011), .flags = MISALIGNED_TOO},
    {"300007", "0", KEYS(ZIPF, 65536)},
    {"300007", "0", KEYS(SORTED, 100003), WIDE_KEYS},
    {"1200007", "0", KEYS(ZIPF, 7)},
    {"1200007", "0", KEYS(UNIFORM, 4099), .flags = NOT_QUICK},
    {"1200007", "0", KEYS(RUNS, 300007), .flags = NOT_QUICK},
    {"4194319", "0", KEYS(HOT, 1048583), .flags = NOT_QUICK},
    {"4194304", "0", KEYS(SORTED, 256), .flags = NOT_QUICK},
    {"7x3", "0", KEYS(UNIFORM, 4)},
    {"1031x3", "0", KEYS(OUTSIDE, 37), .flags = MISALIGNED_TOO},
    {"4096x16", "0", KEYS(ZIPF, 256)},
    {"263x33", "0", KEYS(INNER, 20), WIDE_KEYS},
    {"1031x128", "0", KEYS(HOT, 300), WIDE_KEYS, .flags = MISALIGNED_TOO},
    {"37x1031", "0", KEYS(OUTSIDE, 9), WIDE_KEYS},
    {"20011x8", "0", KEYS(SORTED, 5003)},
    {"70001x5", "0", KEYS(ZIPF, 70001)},
    {"20011x72", "0", KEYS(HOT, 4099), .flags = NOT_QUICK},
    {"1031x4096", "0", KEYS(ZIPF, 503), .flags = NOT_QUICK},
    {"3x1031", "1", KEYS(ZIPF, 37)},
    {"3x263x5", "1", KEYS(OUTSIDE, 11)},
    {"66601x3x2", "1", RB_FOR_INDICES, KEYS(UNIFORM, 2)},
    {"16777259", "0", RB_FOR_INDICES, NOT_QUICK | ON_REQUEST, KEYS(HOT, 100)},
    {"16908288", "0", RB_FOR_INDICES, NOT_QUICK | ON_REQUEST, ONE_OF(2)},
    {"16908288", "0", RB_FOR_TOTALS, ONE_OF(3)},
    {"16908288", "0", RB_FOR_TOTALS, NOT_QUICK, ONE_OF(100003)},
    {"4328521733", "0", RB_FOR_TOTALS, NOT_QUICK | ON_REQUEST, ONE_OF(3)},
    {"2147483653", "0", RB_FOR_OFFSETS, ON_REQUEST, ONE_OF(100003)},
    {"1055995x4099", "0", RB_FOR_OFFSETS, ON_REQUEST, KEYS(SORTED, 100)}};

static const struct listed views_by_key[] = {{"263x5", "0", RB_FOR_INDICES, KEYS(ZIPF, 7)},
                                             {"3x37x4", "1", RB_FOR_INDICES, KEYS(UNIFORM, 5)}};

#define GROUPS(count) .attributes = "groups=" #count

/* Images, in C order and channels-last: groups of one channel, of several and of all, and channels
 * that are shorter and longer than a block reads at once. */
static const struct listed images[] = {{"3x6x5x7", "1+2+3", GROUPS(3)},
                                       {"3x6x5x7", "0+2+3", GROUPS(3)},
                                       {"2x64x8x16", "1+2+3", GROUPS(32)},
                                       {"2x64x8x16", "0+2+3"},
                                       {"5x12x263", "1+2", GROUPS(12), .flags = MISALIGNED_TOO},
                                       {"67x10x3", "1+2", GROUPS(1)},
                                       {"2x320x12x16", "1+2+3", GROUPS(32)},
                                       {"1x4x131x257", "1+2+3", GROUPS(2)},
                                       {"3x2x131x257", "0+2+3"},
                                       {"2x16x512x256", "1+2+3", GROUPS(2), .flags = NOT_QUICK},
                                       {"67x48x28x32", "0+2+3", .flags = NOT_QUICK}};

/* Just past 2^31 elements, as each has an answer and its bounds in memory too. */
static const struct listed large_for_formulas[] = {
    {"21501x100003", "1", RB_FOR_OFFSETS, ON_REQUEST},
    {"524417x4099", "1", RB_FOR_OFFSETS, ON_REQUEST},
    {"16519109x131", "1", RB_FOR_OFFSETS, ON_REQUEST},
    {"1031x2099201", "0", RB_FOR_OFFSETS, ON_REQUEST}};

static void add(rb_paths *paths, rb_path path, unsigned flags) {
    path.is_for_default = (flags & NOT_QUICK) || path.use == RB_FOR_OFFSETS;
    path.is_on_request = flags & ON_REQUEST;
    RB_APPEND(paths, path);
    if (flags & MISALIGNED_TOO) {
        path.is_misaligned = true;
        RB_APPEND(paths, path);
    }
}

static void add_listed(rb_paths *paths, const struct listed *line, rb_order order) {
    rb_tensor tensor;
    rb_axis_numbers axes;
    rb_error error;
    if (!rb_parse_shape(line->shape, &tensor, &error) ||
        !rb_parse_axes(line->axes ? line->axes : "all", &axes, &error) ||
        !rb_choose_axes(&tensor, &axes, &error)) {
        rb_fail(RB_EXIT_MACHINE, "in the battery, %s", error.message);
    }
    tensor = rb_laid_out(tensor, order);
    /* With few axes, some orders are the same. */
    if (rb_order_of(&tensor) == order &&
        (!line->keys.range || rb_check_keyed_tensor(&tensor, &line->keys, &error))) {
        add(paths,
            (rb_path){tensor, line->segment, line->use, .keys = line->keys,
                      .attributes = line->attributes},
            line->flags);
    }
}

static rb_tensor matrix(int64_t first, int64_t second, int axis) {
    rb_tensor tensor = rb_dense_tensor(2, (int64_t[]){first, second}, false);
    tensor.axes = RB_BIT(axis);
    return tensor;
}

/* Vectors, warps, blocks and tiles are powers of two, and a grid is a multiple of the processors.
 */
static rb_numbers boundaries(int64_t processors) {
    static const int64_t primes[] = {13, 97, 1009, 7919, 104729, 1000003};
    rb_numbers lengths = {0};
    for (int64_t side = -1; side <= 1; side++) {
        for (int64_t power = 1; power <= 1 << 20; power *= 2) {
            rb_append_unique(&lengths, power + side);
        }
        for (int64_t each = 256; each <= 32768 && side != 0; each *= each < 2048 ? 2 : 4) {
            rb_append_unique(&lengths, processors * each + side);
        }
    }
    for (size_t i = 0; i < RB_COUNT(primes); i++) {
        rb_append_unique(&lengths, primes[i]);
    }
    return lengths;
}

/* As the size of an array, the length of a row or a column, and their number. */
static void add_boundaries(rb_paths *paths, int processors) {
    static const rb_segment cuts[] = {ROWS(5),     RAGGED(3), ROWS(32), ROWS(1),      ROWS(1000),
                                      RAGGED(300), ROWS(2),   ROWS(33), ROWS(4097),   RAGGED(40),
                                      ROWS(3),     ROWS(256), ROWS(12), RAGGED(9000), ROWS(127),
                                      ROWS(65537), ROWS(8)};
    static const int64_t others[] = {3, 8, 5, 2, 4};
    const rb_numbers lengths = boundaries(processors);
    for (size_t i = 0; i < lengths.count; i++) {
        const int64_t n = lengths.items[i];
        const int64_t other = others[i % RB_COUNT(others)];
        const rb_path each[] = {
            {rb_flat_tensor(n)},   {rb_flat_tensor(n), cuts[i % RB_COUNT(cuts)]},
            {matrix(other, n, 1)}, {matrix(n, other, 0)},
            {matrix(n, other, 1)}, {matrix(other, n, 0)}};
        for (size_t k = 0; k < RB_COUNT(each); k++) {
            rb_path path = each[k];
            const int64_t elements = rb_tensor_elements(&path.tensor);
            path.use = RB_FOR_INDICES;
            if (elements <= (k < 2 ? 1 << 23 : 1 << 20) + 1) {
                add(paths, path,
                    (elements > (1 << 17) + 1 ? NOT_QUICK : 0) | (k == 0 ? MISALIGNED_TOO : 0));
            }
        }
    }
    free(lengths.items);
}

rb_paths rb_battery_paths(int processors) {
    rb_paths paths = {0};
    add_boundaries(&paths, processors);
    for (size_t i = 0; i < RB_COUNT(sizes); i++) {
        add(&paths, (rb_path){rb_flat_tensor(sizes[i].n)}, sizes[i].flags);
    }
    for (size_t i = 0; i < RB_COUNT(matrices); i++) {
        const int64_t rows = matrices[i].rows;
        const int64_t length = matrices[i].length;
        add(&paths, (rb_path){matrix(rows, length, 1)}, matrices[i].flags);
        if (rows > 1) {
            add(&paths, (rb_path){matrix(length, rows, 0)}, matrices[i].flags);
        }
    }
    for (size_t i = 0; i < RB_COUNT(listed); i++) {
        add_listed(&paths, &listed[i], RB_C_ORDER);
    }
    for (size_t i = 0; i < RB_COUNT(views) * RB_ORDER_COUNT; i++) {
        add_listed(&paths, &views[i % RB_COUNT(views)], (rb_order)(i / RB_COUNT(views)));
    }
    return paths;
}

rb_paths rb_battery_paths_for_formulas(int processors) {
    rb_paths paths = rb_battery_paths(processors);
    rb_paths own = {0};
    for (size_t i = 0; i < paths.count; i++) {
        if (paths.items[i].use == RB_FOR_VALUES || paths.items[i].use == RB_FOR_INDICES) {
            RB_APPEND(&own, paths.items[i]);
        }
    }
    free(paths.items);
    for (size_t i = 0; i < RB_COUNT(images); i++) {
        add_listed(&own, &images[i], RB_C_ORDER);
        add_listed(&own, &images[i], RB_CHANNELS_LAST);
    }
    for (size_t i = 0; i < RB_COUNT(large_for_formulas); i++) {
        add_listed(&own, &large_for_formulas[i], RB_C_ORDER);
    }
    return own;
}

/* Either side of each power of two of bins, and of each width of a row. */
static void add_boundaries_by_key(rb_paths *paths) {
    for (int turn = 0; turn < 3 * 21; turn++) {
        const int64_t extent = ((int64_t)2 << turn / 3) + turn % 3 - 1;
        rb_path path = {rb_flat_tensor(extent < 5000 ? 20011 : 70001), .use = RB_FOR_INDICES,
                        .keys = {(rb_key_kind)((turn + turn / 9) % RB_KEY_KIND_COUNT), extent},
                        .attributes = turn % 2 ? "key=i64" : NULL};
        add(paths, path, extent > (1 << 17) + 1 ? NOT_QUICK : 0);
        if (extent < 5000) {
            path.tensor = matrix(1 + 70001 / (extent + 64), extent, 0);
            path.keys.range = 3 + turn * turn / 4;
            add(paths, path, 0);
        }
    }
}

rb_paths rb_battery_paths_by_key(void) {
    rb_paths paths = {0};
    add_boundaries_by_key(&paths);
    for (size_t i = 0; i < RB_COUNT(by_key); i++) {
        add_listed(&paths, &by_key[i], RB_C_ORDER);
    }
    for (size_t i = 0; i < RB_COUNT(views_by_key) * RB_ORDER_COUNT; i++) {
        add_listed(&paths, &views_by_key[i % RB_COUNT(views_by_key)],
                   (rb_order)(i / RB_COUNT(views_by_key)));
    }
    return paths;
}
