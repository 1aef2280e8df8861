/* A yardstick for scans, which write as much as they read: every thread copies its share, and
 * fills what wider results add to that. */
#include <reducebench/cpu/ceiling.h>
#include <string.h>

static void copy_share(void *context, int64_t thread) {
    const rb_pass *pass = context;
    const rb_traffic bytes = pass->bytes;
    for (rb_share left = rb_share_of(pass, bytes.input, thread); left.bytes > 0;) {
        const rb_share piece = rb_next_piece(pass, &left);
        char *to = (char *)pass->call->output + piece.start;
        memcpy(to, (const char *)pass->call->input + piece.start, piece.bytes);
        for (int64_t done = bytes.input; done < bytes.values; done += bytes.input) {
            memset(to + done, 0, piece.bytes);
        }
    }
}

static const char *plan(const rb_case *what, rb_plan *chosen) {
    if (rb_parameter(what->parameters, "STREAMS") > 0) {
        return "that way is only for reading";
    }
    const rb_traffic bytes = rb_traffic_of(what);
    chosen->bytes_moved = bytes.input + bytes.values;
    return NULL;
}

static const char *run(const rb_call *call) {
    rb_run_pass(call, copy_share);
    return NULL;
}

RB_STRATEGY = {
    RB_STRATEGY_HEADER, .name = "copy-ceiling", .summary = "copies the input to the output",
    .backend = RB_CPU,  .flags = RB_YARDSTICK,  .types = RB_EVERY_TYPE,
    .ops = RB_EVERY_OP, .shapes = RB_ALL_SCANS, .plan = plan,
    .run = run,
};
