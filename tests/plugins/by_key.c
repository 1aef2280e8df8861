/* A sum of f32 values by key, in doubles, with the fault that FAULT names. */
#include <math.h>
#include <reducebench/indexing.h>
#include <string.h>

enum {
    NONE,
    SHORT_KEYS,     /* keeps 16 bits of a key */
    LOW_HALF,       /* reads 32 bits of an i64 key */
    CLAMPS,         /* a key outside goes to the nearest bin */
    ONE_TOO_MANY,   /* takes the key just past the bins, and stores its bin */
    LEAVES_EMPTY,   /* writes only the bins that have elements */
    ONE_SCALE,      /* fixed point, at the scale of the largest value */
    ONE_HOT,        /* multiplies by 0 or 1, so a NaN reaches other bins */
    ASSUMES_RUNS,   /* a run of equal keys overwrites its bin */
    DROPS_COLUMN,   /* the last of an odd number */
    PREPARES_KEYS,  /* copies the keys in `prepare` */
    REMEMBERS_KEYS, /* copies them in its first call */
};

#ifndef FAULT
#define FAULT NONE
#endif

typedef struct memory {
    int64_t has_keys;
    int64_t keys[];
} memory;

static int64_t read_key(const rb_call *call, int64_t i) {
    int64_t key = call->what->key_type == RB_I32 ? ((const int32_t *)call->keys)[i]
                                                 : ((const int64_t *)call->keys)[i];
    key = FAULT == SHORT_KEYS && key >= 0 && key < call->what->bins ? (uint16_t)key : key;
    key = FAULT == LOW_HALF ? (int32_t)key : key;
    if (FAULT == ONE_TOO_MANY && key == call->what->bins) {
        ((float *)call->output)[call->what->outputs] = 0;
    }
    key = FAULT == CLAMPS && key >= call->what->bins ? call->what->bins - 1 : key;
    return key < call->what->bins ? key : -1;
}

static void copy_keys(const rb_call *call) {
    memory *kept = call->scratch;
    for (int64_t i = 0; i < rb_keyed_layout_of(call->what).positions; i++) {
        kept->keys[i] = read_key(call, i);
    }
    kept->has_keys = 1;
}

static const char *plan(const rb_case *what, rb_plan *chosen) {
    const rb_keyed_layout layout = rb_keyed_layout_of(what);
    chosen->scratch_bytes = sizeof(memory) + (size_t)(layout.positions + what->outputs) * 8;
    return layout.is_dense ? NULL : "it takes no views";
}

static const char *prepare(const rb_call *call) {
    copy_keys(call);
    ((memory *)call->scratch)->has_keys = FAULT == PREPARES_KEYS;
    return NULL;
}

static double quantum_of(const rb_call *call) {
    double largest = 0x1p-900;
    for (int64_t i = 0; i < call->what->n; i++) {
        const double x = fabsf(((const float *)call->input)[i]);
        largest = isfinite(x) && x > largest ? x : largest;
    }
    return ldexp(1, ilogb(largest) - 56);
}

static const char *run(const rb_call *call) {
    const rb_case *what = call->what;
    const rb_keyed_layout layout = rb_keyed_layout_of(what);
    memory *kept = call->scratch;
    if (!kept->has_keys || (FAULT != PREPARES_KEYS && FAULT != REMEMBERS_KEYS)) {
        copy_keys(call);
    }
    double *sums = (double *)(kept->keys + layout.positions);
    memset(sums, 0, (size_t)what->outputs * sizeof *sums);
    const double quantum = FAULT == ONE_SCALE ? quantum_of(call) : 0;
    const int64_t width =
        layout.width - (FAULT == DROPS_COLUMN && layout.width > 1 ? layout.width % 2 : 0);
    for (int64_t line = 0; line < layout.outer * layout.positions; line++) {
        const int64_t position = line % layout.positions, key = kept->keys[position];
        for (int64_t column = 0; column < width && key >= 0; column++) {
            double *sum =
                &sums[(line / layout.positions * what->bins + key) * layout.width + column];
            const double x = ((const float *)call->input)[line * layout.width + column];
            *sum = FAULT == ASSUMES_RUNS && position && kept->keys[position - 1] != key ? 0 : *sum;
            *sum += FAULT == ONE_SCALE ? rint(x / quantum) * quantum : x;
            sums[0] += FAULT == ONE_HOT && key > 0 ? 0 * x : 0;
        }
    }
    for (int64_t i = 0; i < what->outputs; i++) {
        if (FAULT != LEAVES_EMPTY || sums[i] != 0) {
            ((float *)call->output)[i] = (float)sums[i];
        }
    }
    return NULL;
}

RB_STRATEGY = {
    RB_STRATEGY_HEADER,         .name = "by-key",
    .backend = RB_CPU,          .flags = RB_DETERMINISTIC,
    .types = RB_BIT(RB_F32),    .ops = RB_BIT(RB_SUM),
    .shapes = RB_BIT(RB_KEYED), .plan = plan,
    .prepare = prepare,         .run = run,
};
