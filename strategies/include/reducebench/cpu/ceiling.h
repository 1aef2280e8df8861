/* How the CPU's ceilings go through the input. With ALONE=1 they use one thread. With FALLING=1
 * each thread starts at the end of its share, which a writer has left in the cache. */
#pragma once

#include <reducebench/cpu/parallel.h>

typedef struct rb_pass {
    const rb_call *call;
    rb_traffic bytes;
    int threads;
    int is_falling;
} rb_pass;

static inline void rb_run_pass(const rb_call *call, void (*visit)(void *pass, int64_t thread)) {
    const rb_case *what = call->what;
    rb_pass pass = {call, rb_traffic_of(what),
                    rb_parameter(what->parameters, "ALONE") > 0 ? 1 : rb_threads_for(what),
                    rb_parameter(what->parameters, "FALLING") > 0};
    rb_parallel_for(pass.threads, pass.threads, visit, &pass);
}

typedef struct rb_share {
    size_t start, bytes;
} rb_share;

/* Cuts so many bytes at cache lines, into one share a thread. */
static inline rb_share rb_share_of(const rb_pass *pass, int64_t bytes, int64_t thread) {
    const size_t each = (size_t)bytes / (size_t)pass->threads / 64 * 64;
    const size_t start = each * (size_t)thread;
    return (rb_share){start, thread + 1 < pass->threads ? each : (size_t)bytes - start};
}

/* Takes the next piece off the end of `left`. It is long enough for the prefetchers. */
static inline rb_share rb_next_piece(const rb_pass *pass, rb_share *left) {
    enum { PIECE_BYTES = 1 << 17 };
    const size_t kept = pass->is_falling ? (left->bytes - 1) / PIECE_BYTES * PIECE_BYTES : 0;
    const rb_share piece = {left->start + kept, left->bytes - kept};
    left->bytes = kept;
    return piece;
}
