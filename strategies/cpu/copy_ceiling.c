/* A yardstick for scans, which write as much as they read: every thread copies its share, and
 * fills what wider results add to that. */
#include <reducebench/cpu/parallel.h>
#include <reducebench/traffic.h>
#include <string.h>

static void copy_share(void *context, int64_t thread) {
    const rb_call *call = context;
    const rb_share share = rb_share_of(call->what, thread);
    memcpy((char *)call->output + share.start, (const char *)call->input + share.start,
           share.bytes);
    const rb_traffic bytes = rb_traffic_of(call->what);
    for (int64_t done = bytes.input; done < bytes.values; done += bytes.input) {
        memset((char *)call->output + done + share.start, 0, share.bytes);
    }
}

static const char *plan(const rb_case *what, rb_plan *chosen) {
    const rb_traffic bytes = rb_traffic_of(what);
    chosen->bytes_moved = bytes.input + bytes.values;
    return NULL;
}

static const char *run(const rb_call *call) {
    const int threads = rb_threads_for(call->what);
    rb_parallel_for(threads, threads, copy_share, (void *)call);
    return NULL;
}

RB_STRATEGY = {
    RB_STRATEGY_HEADER, .name = "copy-ceiling", .summary = "copies the input to the output",
    .backend = RB_CPU,  .flags = RB_YARDSTICK,  .types = RB_EVERY_TYPE,
    .ops = RB_EVERY_OP, .shapes = RB_ALL_SCANS, .plan = plan,
    .run = run,
};
