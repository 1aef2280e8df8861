/* A yardstick: every thread reads its share of the input with vector loads, and does no more with
 * it than keeps the compiler from dropping them. */
#include <reducebench/cpu/parallel.h>
#include <string.h>

enum { WORDS_A_STEP = 16 };

RB_VECTORISED static uint64_t fold_bytes(const unsigned char *bytes, size_t count) {
    uint64_t lanes[WORDS_A_STEP] = {0};
    size_t i = 0;
    const size_t step = sizeof lanes;
    for (; count - i >= step; i += step) {
        for (size_t lane = 0; lane < WORDS_A_STEP; lane++) {
            uint64_t word;
            memcpy(&word, bytes + i + lane * sizeof word, sizeof word);
            lanes[lane] ^= word;
        }
    }
    uint64_t folded = 0;
    for (size_t lane = 0; lane < WORDS_A_STEP; lane++) {
        folded ^= lanes[lane];
    }
    for (; i < count; i++) {
        folded ^= bytes[i];
    }
    return folded;
}

static void read_share(void *context, int64_t thread) {
    const rb_call *call = context;
    const rb_share share = rb_share_of(call->what, thread);
    uint64_t *folds = call->scratch;
    folds[thread] = fold_bytes((const unsigned char *)call->input + share.start, share.bytes);
}

static const char *plan(const rb_case *what, rb_plan *chosen) {
    chosen->scratch_bytes = (size_t)rb_threads_for(what) * sizeof(uint64_t);
    chosen->bytes_moved = what->n * (int64_t)rb_type_size(what->type);
    return NULL;
}

static const char *run(const rb_call *call) {
    const int threads = rb_threads_for(call->what);
    rb_parallel_for(threads, threads, read_share, (void *)call);
    return NULL;
}

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "read-ceiling",
    .summary = "reads the input and computes nothing",
    .backend = RB_CPU,
    .flags = RB_YARDSTICK,
    .types = RB_EVERY_TYPE,
    .ops = RB_EVERY_OP,
    .shapes = RB_BIT(RB_WHOLE) | RB_ALL_ROWS,
    .plan = plan,
    .run = run,
};
