#include "model/keys.h"

#include "support/memory.h"

#include <inttypes.h>
#include <omp.h>
#include <reducebench/strategy.h>
#include <stdio.h>
#include <stdlib.h>

const char *const rb_key_kind_names[RB_KEY_KIND_COUNT] = {
    "uniform", "zipf", "hot", "sorted", "one", "distinct", "runs", "inner", "outside"};

enum { BATCH = 256, LEAST_CHUNK = 1 << 16 };

const char *rb_key_source_text(const rb_key_source *source, rb_name_text *room) {
    snprintf(room->text, sizeof room->text, "%s-%" PRId64, rb_key_kind_names[source->kind],
             source->range);
    return source->file ? source->file->path : (source->range ? room->text : "");
}

static uint64_t below(uint64_t bound, uint64_t random) {
    return (uint64_t)(int64_t)((double)(int64_t)(random >> 11) * 0x1p-53 * (double)(int64_t)bound);
}

/* A prime step meets every bin once. */
static uint64_t scattered(uint64_t rank, uint64_t range) {
    const uint64_t step = range == 2654435761U ? 40503 : 2654435761U;
    return (rank * step + range / 3) % range;
}

/* The harmonic number of r is nearly log(r + 1/2) + gamma, which can be inverted. */
static uint64_t zipf_rank(uint64_t range, double harmonic, uint64_t random) {
    const double gamma = 0.5772156649015329;
    const double rank = exp((double)(random >> 11) * 0x1p-53 * (harmonic + gamma) - gamma) - 0.5;
    return (uint64_t)rank < range ? (uint64_t)rank : range - 1;
}

/* Just outside either end, the type's limits, and what a narrower type would take for a bin. */
static uint64_t outside(rb_type type, uint64_t range, uint64_t random) {
    const uint64_t wrap = (uint64_t)1 << rb_width(type) / 2;
    const uint64_t keys[] = {UINT64_MAX, range, rb_highest_bits(type), rb_lowest_bits(type),
                             (range + wrap - 1) / wrap * wrap + below(range, random)};
    return keys[(random >> 8) % RB_COUNT(keys)];
}

/* The kind is chosen outside the loops, which leaves each a few instructions and no branch. */
static void draw(const rb_key_request *of, uint64_t range, int64_t first, int count,
                 uint64_t *keys) {
    const rb_key_kind kind = of->source.kind;
    uint64_t random[BATCH];
    for (int k = 0; k < count; k++) {
        random[k] = rb_random_at(of->seed, (uint64_t)(first + k));
        keys[k] = kind == RB_INNER_KEYS ? range / 4 + below(range - range / 4 * 2, random[k])
                                        : below(range, random[k]);
    }
    const double harmonic = log((double)range + 0.5);
    for (int k = 0; kind == RB_ZIPF_KEYS && k < count; k++) {
        keys[k] = scattered(zipf_rank(range, harmonic, random[k]), range);
    }
    for (int k = 0; kind == RB_HOT_KEYS && k < count; k++) {
        keys[k] ^= (keys[k] ^ range / 3) & (0 - random[k] % 2);
    }
    for (int k = 0; kind == RB_DISTINCT_KEYS && k < count; k++) {
        keys[k] = scattered((uint64_t)(first + k) % range, range);
    }
    for (int k = 0; kind == RB_RUNS_KEYS && k < count; k++) {
        /* The length of a run, from 1 to 2^12, changes every so often. */
        const uint64_t position = (uint64_t)(first + k);
        const uint64_t bits = rb_random_at(of->seed, position / 5003) % 13;
        keys[k] = below(range, rb_random_at(~of->seed, (position + 3) >> bits));
    }
    for (int k = 0; kind == RB_OUTSIDE_KEYS && k < count; k++) {
        keys[k] = random[k] % 4 ? keys[k] : outside(of->type, range, random[k]);
    }
}

static inline void load_as(rb_type type, const void *data, int64_t first, int count,
                           uint64_t *keys) {
    for (int k = 0; k < count; k++) {
        keys[k] = rb_extended(type, rb_load_bits(type, data, first + k));
    }
}

__attribute__((flatten)) static void load(rb_type type, const void *data, int64_t first, int count,
                                          uint64_t *keys) {
    RB_WITH_CONSTANT_TYPE(type, load_as, data, first, count, keys);
}

static int batch_length(int64_t first, int64_t end) {
    return end - first < BATCH ? (int)(end - first) : BATCH;
}

static void fill(rb_keys *keys, uint64_t range) {
    const rb_key_request *of = &keys->of;
    const rb_key_file *file = of->source.file;
    const rb_type type = of->type;
    void *data = keys->data = rb_allocate((size_t)of->count, rb_type_size(type));
#pragma omp parallel for if (of->count > LEAST_CHUNK)
    for (int64_t first = 0; first < of->count; first += BATCH) {
        const int count = batch_length(first, of->count);
        uint64_t batch[BATCH];
        if (file) {
            load(file->type, file->data, first, count, batch);
        } else {
            draw(of, range, first, count, batch);
        }
        for (int k = 0; k < count; k++) {
            rb_store_bits(type, data, first + k, batch[k]);
        }
    }
}

static bool is_sorted(const rb_keys *keys) {
    const rb_type type = keys->of.type;
    int64_t i = 1;
    while (i < keys->of.count && rb_integer_order(type, (uint64_t)rb_key_at(keys, i - 1)) <=
                                     rb_integer_order(type, (uint64_t)rb_key_at(keys, i))) {
        i++;
    }
    return i >= keys->of.count;
}

/* Each chunk of the keys has a counter for each bin, and one on either side for keys outside. */
typedef struct counters {
    int64_t chunks, stride;
    uint32_t *counts;
} counters;

/* Adds 1 to each key's counter, and notes its position there in `order`, unless that is NULL. */
static void count_chunks(const rb_keys *keys, counters all, uint32_t *order) {
    const uint64_t bins = (uint64_t)keys->of.bins;
    const bool is_signed = rb_has_negatives(keys->of.type);
#pragma omp parallel for if (all.chunks > 1)
    for (int64_t chunk = 0; chunk < all.chunks; chunk++) {
        uint32_t *own = all.counts + chunk * all.stride;
        const int64_t end = keys->of.count * (chunk + 1) / all.chunks;
        for (int64_t first = keys->of.count * chunk / all.chunks; first < end; first += BATCH) {
            const int count = batch_length(first, end);
            uint64_t batch[BATCH];
            load(keys->of.type, keys->data, first, count, batch);
            for (int k = 0; k < count; k++) {
                const uint64_t key = batch[k];
                const uint32_t place =
                    own[key < bins ? key + 1 : (is_signed && key >> 63 ? 0 : bins + 1)]++;
                if (order) {
                    order[place] = (uint32_t)(first + k);
                }
            }
        }
    }
}

/* A counting sort, in chunks whose counters take no more room than the keys. No two chunks'
 * counters share a cache line. */
static void sort(rb_keys *keys, bool needs_order) {
    const int64_t slots = keys->of.bins + 2;
    const int64_t affordable = 1 + keys->of.count / (slots + LEAST_CHUNK);
    const int64_t threads = omp_get_max_threads();
    counters all = {affordable < threads ? affordable : threads, slots + 32};
    all.counts = rb_allocate((size_t)(all.chunks * all.stride), sizeof *all.counts);
    count_chunks(keys, all, NULL);
    uint32_t before = 0;
    for (int64_t slot = 0; slot < slots; slot++) {
        for (int64_t chunk = 0; chunk < all.chunks; chunk++) {
            const uint32_t own = all.counts[chunk * all.stride + slot];
            all.counts[chunk * all.stride + slot] = before;
            before += own;
        }
        keys->offsets[slot] = before;
    }
    if (needs_order) {
        keys->order = rb_allocate((size_t)keys->of.count, sizeof *keys->order);
        count_chunks(keys, all, keys->order);
    }
    free(all.counts);
}

/* Drawn keys that are past the bins all become the first such. */
static void put_in_order(rb_keys *keys) {
    const rb_type type = keys->of.type;
#pragma omp parallel for schedule(guided) if (keys->of.count > LEAST_CHUNK)
    for (int64_t bin = 0; bin <= keys->of.bins; bin++) {
        for (int64_t i = keys->offsets[bin]; i < keys->offsets[bin + 1]; i++) {
            rb_store_bits(type, keys->data, i, (uint64_t)bin);
        }
    }
}

static bool is_same_request(const rb_key_request *a, const rb_key_request *b) {
    return rb_is_same_key_source(a->source, b->source) && a->type == b->type &&
           a->count == b->count && a->bins == b->bins && a->seed == b->seed;
}

void rb_make_keys(rb_keys *keys, rb_key_request request) {
    if (is_same_request(&keys->of, &request)) {
        return;
    }
    rb_free_keys(keys);
    *keys = (rb_keys){request, .offsets = rb_allocate((size_t)request.bins + 2, sizeof(int64_t))};
    const uint64_t largest = rb_highest_bits(request.type);
    const uint64_t range =
        (uint64_t)request.source.range <= largest ? (uint64_t)request.source.range : largest + 1;
    if (request.source.kind == RB_ONE_KEY) {
        keys->only_key = (int64_t)range / 2;
        for (int64_t bin = keys->only_key + 1; bin <= request.bins; bin++) {
            keys->offsets[bin] = request.count;
        }
    } else {
        fill(keys, range);
        sort(keys, request.source.kind != RB_SORTED_KEYS && !is_sorted(keys));
    }
    if (request.source.kind == RB_SORTED_KEYS) {
        put_in_order(keys);
    }
    for (int64_t bin = 0; bin < request.bins; bin++) {
        const int64_t length = rb_bin_length(keys, bin);
        keys->longest = length > keys->longest ? length : keys->longest;
        keys->holds |= length == 0 ? RB_HOLDS_EMPTY_ROW : 0;
    }
    const bool all_are_inside = keys->offsets[request.bins] - keys->offsets[0] == request.count;
    keys->holds |= all_are_inside ? 0 : RB_HOLDS_OUTSIDE_KEY;
    keys->holds |= keys->order ? RB_HOLDS_UNSORTED_KEYS : 0;
}

void rb_free_keys(rb_keys *keys) {
    free(keys->data);
    free(keys->offsets);
    free(keys->order);
    *keys = (rb_keys){0};
}

int64_t rb_rank_in_bin(const rb_keys *keys, int64_t bin, int64_t position) {
    int64_t j = 0;
    for (int64_t past = rb_bin_length(keys, bin); past - j > 1;) {
        const int64_t middle = j + (past - j) / 2;
        *(rb_position_in_bin(keys, bin, middle) <= position ? &j : &past) = middle;
    }
    return j;
}
