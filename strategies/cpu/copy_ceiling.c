/* A yardstick for scans, which write as much as they read: every thread copies its share. */
#include <reducebench/cpu/parallel.h>
#include <string.h>

static void copy_share(void *context, int64_t thread) {
    const rb_call *call = context;
    const rb_share share = rb_share_of(call->what, thread);
    memcpy((char *)call->output + share.start, (const char *)call->input + share.start,
           share.bytes);
}

static const char *plan(const rb_case *what, rb_plan *chosen) {
    chosen->bytes_moved = 2 * what->n * (int64_t)rb_type_size(what->type);
    return NULL;
}

static const char *run(const rb_call *call) {
    const int threads = rb_threads_for(call->what);
    rb_parallel_for(threads, threads, copy_share, (void *)call);
    return NULL;
}

RB_STRATEGY = {
    RB_STRATEGY_HEADER, .name = "copy-ceiling",    .summary = "copies the input to the output",
    .backend = RB_CPU,  .flags = RB_YARDSTICK,     .types = RB_EVERY_TYPE,
    .ops = RB_EVERY_OP, .shapes = RB_BIT(RB_SCAN), .plan = plan,
    .run = run,
};
