/* A yardstick for scans, which write as much as they read: every thread copies its share, and
 * fills what wider results add to that. With several operands it reads a piece of each input, and
 * then writes a piece of each output. */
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

/* The pieces stay in the cache, so only the first copy from each reads memory, and only the last to
 * each writes it. */
static void move_share(void *context, int64_t thread) {
    enum { PIECE_BYTES = 1 << 13 };
    const rb_pass *pass = context;
    const rb_call *call = pass->call;
    const int64_t each = call->what->n * (int64_t)rb_type_size(call->what->type);
    for (rb_share left = rb_share_of(pass, each, thread); left.bytes > 0;) {
        const rb_share long_piece = rb_next_piece(pass, &left);
        const int64_t end = (int64_t)(long_piece.start + long_piece.bytes);
        for (int64_t start = (int64_t)long_piece.start; start < end; start += PIECE_BYTES) {
            const int64_t bytes = end - start < PIECE_BYTES ? end - start : PIECE_BYTES;
            int64_t from = start;
            char *to = NULL;
            for (int k = 0; k < call->output_count; k++) {
                for (int64_t at = start; at + bytes <= rb_element_output_bytes(call->what, k);
                     at += each) {
                    from = from + bytes <= pass->bytes.input ? from : start;
                    to = (char *)call->outputs[k] + at;
                    memcpy(to, (const char *)call->input + from, (size_t)bytes);
                    from += each;
                }
            }
            for (; to && from + bytes <= pass->bytes.input; from += each) {
                memcpy(to, (const char *)call->input + from, (size_t)bytes);
            }
        }
    }
}

static const char *plan(const rb_case *what, rb_plan *chosen) {
    if (rb_parameter(what->parameters, "STREAMS") > 0) {
        return "that way is only for reading";
    }
    const rb_traffic bytes = rb_traffic_of(what);
    chosen->bytes_moved =
        rb_has_other_operands(what) ? rb_bytes_of_operands(what) : bytes.input + bytes.values;
    return NULL;
}

static const char *run(const rb_call *call) {
    rb_run_pass(call, rb_has_other_operands(call->what) ? move_share : copy_share);
    return NULL;
}

RB_STRATEGY = {
    RB_STRATEGY_HEADER, .name = "copy-ceiling", .summary = "copies the input to the output",
    .backend = RB_CPU,  .flags = RB_YARDSTICK,  .types = RB_EVERY_TYPE,
    .ops = RB_EVERY_OP, .shapes = RB_ALL_SCANS, .plan = plan,
    .run = run,
};
