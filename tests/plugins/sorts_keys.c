/* A sum of f32 values by i32 keys, which it sorts. With KEEPS=1 it sorts again only when they have
 * changed, so every answer is right. */
#include <reducebench/indexing.h>
#include <stdlib.h>
#include <string.h>

typedef struct entry {
    int32_t key, position;
} entry;

typedef struct memory {
    int has_keys;
    entry sorted[]; /* and then a copy of the keys */
} memory;

static int by_key(const void *left, const void *right) {
    const entry *a = left;
    const entry *b = right;
    return (a->key > b->key) - (a->key < b->key);
}

static const char *plan(const rb_case *what, rb_plan *chosen) {
    chosen->scratch_bytes = sizeof(memory) + (size_t)what->n * (sizeof(entry) + sizeof(int32_t));
    const int is_plain = what->tensor->rank == 1 && rb_keyed_layout_of(what).is_dense &&
                         what->n <= INT32_MAX && what->key_type == RB_I32;
    return is_plain && !(what->holds & RB_HOLDS_OUTSIDE_KEY) ? NULL : "it takes only plain keys";
}

static const char *prepare(const rb_call *call) {
    ((memory *)call->scratch)->has_keys = 0;
    return NULL;
}

static const char *run(const rb_call *call) {
    const size_t n = (size_t)call->what->n;
    memory *kept = call->scratch;
    int32_t *keys = (int32_t *)(kept->sorted + n);
    if (!kept->has_keys || memcmp(keys, call->keys, n * sizeof *keys) != 0) {
        memcpy(keys, call->keys, n * sizeof *keys);
        for (size_t i = 0; i < n; i++) {
            kept->sorted[i] = (entry){keys[i], (int32_t)i};
        }
        qsort(kept->sorted, n, sizeof(entry), by_key);
        kept->has_keys = rb_parameter(call->what->parameters, "KEEPS") > 0;
    }
    const entry *next = kept->sorted;
    for (int64_t bin = 0; bin < call->what->bins; bin++) {
        double sum = 0;
        for (; next < kept->sorted + n && next->key == bin; next++) {
            sum += ((const float *)call->input)[next->position];
        }
        ((float *)call->output)[bin] = (float)sum;
    }
    return NULL;
}

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "sorts-keys",
    .backend = RB_CPU,
    .types = RB_BIT(RB_F32),
    .ops = RB_BIT(RB_SUM),
    .shapes = RB_BIT(RB_KEYED),
    .plan = plan,
    .prepare = prepare,
    .run = run,
    .parameters = "KEEPS=0,1",
};
