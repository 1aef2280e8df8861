/* The keys of a reduction by key: where they come from, and their positions sorted by bin. */
#pragma once

#include "model/names.h"

#define RB_MOST_BINS ((int64_t)1 << 32)

typedef enum rb_key_kind {
    RB_UNIFORM_KEYS,
    RB_ZIPF_KEYS,   /* the chance of rank r goes as 1/r, and the ranks are scattered */
    RB_HOT_KEYS,    /* half of them are one key */
    RB_SORTED_KEYS, /* uniform ones */
    RB_ONE_KEY,
    RB_DISTINCT_KEYS, /* no key comes twice until every one has come */
    RB_RUNS_KEYS,
    RB_INNER_KEYS,   /* the first and the last quarter of the bins are empty */
    RB_OUTSIDE_KEYS, /* one in four names no bin */
    RB_KEY_KIND_COUNT
} rb_key_kind;

extern const char *const rb_key_kind_names[RB_KEY_KIND_COUNT];

/* A user's own keys. */
typedef struct rb_key_file {
    const char *path;
    rb_type type;
    int64_t count, least, most;
    const void *data;
} rb_key_file;

typedef struct rb_key_source {
    rb_key_kind kind;
    int64_t range; /* the bins that they are drawn from, or a file's; 0 where there are no keys */
    const rb_key_file *file;
} rb_key_source;

static inline bool rb_is_same_key_source(rb_key_source a, rb_key_source b) {
    return a.kind == b.kind && a.range == b.range && a.file == b.file;
}

/* Such as "zipf-4096", a file's path, or "" for none. */
const char *rb_key_source_text(const rb_key_source *source, rb_name_text *room);

/* All that decides them. */
typedef struct rb_key_request {
    rb_key_source source;
    rb_type type;
    int64_t count, bins;
    uint64_t seed;
} rb_key_request;

typedef struct rb_keys {
    rb_key_request of;
    void *data; /* NULL for RB_ONE_KEY, which so takes no host memory at any size */
    int64_t only_key;
    /* Bin b has the positions order[offsets[b]] up to order[offsets[b + 1]], rising. Sorted keys
     * have no `order`, and their offsets are the positions. */
    int64_t *offsets;
    uint32_t *order;
    int64_t longest;
    uint32_t holds;
} rb_keys;

/* Makes them, unless `keys` has the same already. It starts zeroed. */
void rb_make_keys(rb_keys *keys, rb_key_request request);
void rb_free_keys(rb_keys *keys);

static inline int64_t rb_key_at(const rb_keys *keys, int64_t position) {
    const rb_type type = keys->of.type;
    return keys->data ? (int64_t)rb_extended(type, rb_load_bits(type, keys->data, position))
                      : keys->only_key;
}

static inline int64_t rb_bin_length(const rb_keys *keys, int64_t bin) {
    return keys->offsets[bin + 1] - keys->offsets[bin];
}

/* Of the bin's element `j`. */
static inline int64_t rb_position_in_bin(const rb_keys *keys, int64_t bin, int64_t j) {
    return keys->order ? keys->order[keys->offsets[bin] + j] : keys->offsets[bin] + j;
}

/* The inverse, for a position whose key is `bin`. */
int64_t rb_rank_in_bin(const rb_keys *keys, int64_t bin, int64_t position);
