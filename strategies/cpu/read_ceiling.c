/* A yardstick: every thread reads its share of the input with vector loads, and does no more with
 * it than keeps the compiler from dropping them. It also fills its share of a tensor's results.
 * With STREAMS=k it reads k parts of its share side by side: a core's prefetcher runs only so far
 * ahead of each, so one stream leaves bandwidth unused. */
#include <reducebench/cpu/ceiling.h>
#include <string.h>

enum { WORDS_A_STEP = 16 };

/* A library may have wider loads than our own strategies. */
#if defined(__x86_64__) && defined(__GLIBC__)
__attribute__((target_clones("avx512f", "avx2", "default")))
#endif
static uint64_t fold_bytes(const unsigned char *bytes, size_t count, size_t streams) {
    uint64_t lanes[WORDS_A_STEP] = {0};
    const size_t step = sizeof lanes;
    /* An odd number of steps, so that the streams use different sets of the cache. */
    const size_t steps = count / step / streams;
    const size_t each = (steps - (streams > 1 && steps > 0 && steps % 2 == 0)) * step;
    size_t i = 0;
    for (size_t done = 0; done < each * streams; done += step) {
        for (size_t lane = 0; lane < WORDS_A_STEP; lane++) {
            uint64_t word;
            memcpy(&word, bytes + i + lane * sizeof word, sizeof word);
            lanes[lane] ^= word;
        }
        i += i < each * (streams - 1) ? each : step - each * (streams - 1);
    }
    uint64_t folded = 0;
    for (size_t lane = 0; lane < WORDS_A_STEP; lane++) {
        folded ^= lanes[lane];
    }
    for (i = each * streams; i < count; i++) {
        folded ^= bytes[i];
    }
    return folded;
}

static void fill_share(const rb_pass *pass, void *memory, int64_t bytes, int64_t thread) {
    if (bytes > 0) {
        const rb_share share = rb_share_of(pass, bytes, thread);
        memset((char *)memory + share.start, 0, share.bytes);
    }
}

static void read_share(void *context, int64_t thread) {
    const rb_pass *pass = context;
    const rb_call *call = pass->call;
    const int64_t streams = rb_parameter(call->what->parameters, "STREAMS");
    uint64_t folded = 0;
    for (rb_share left = rb_share_of(pass, pass->bytes.input, thread); left.bytes > 0;) {
        const rb_share piece = rb_next_piece(pass, &left);
        folded ^= fold_bytes((const unsigned char *)call->input + piece.start, piece.bytes,
                             streams > 0 ? (size_t)streams : 1);
    }
    ((uint64_t *)call->scratch)[thread] = folded;
    fill_share(pass, call->output, pass->bytes.values, thread);
    fill_share(pass, call->outputs[call->output_count - 1], pass->bytes.second, thread);
}

static const char *plan(const rb_case *what, rb_plan *chosen) {
    chosen->scratch_bytes = (size_t)rb_threads_for(what) * sizeof(uint64_t);
    const rb_traffic bytes = rb_traffic_of(what);
    chosen->bytes_moved = bytes.input + bytes.values + bytes.second;
    return NULL;
}

static const char *run(const rb_call *call) {
    rb_run_pass(call, read_share);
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
    .shapes = RB_ALL_REDUCTIONS | RB_BIT(RB_KEYED),
    .plan = plan,
    .run = run,
};
