/* Threads and vector instructions, as the CPU strategies and their ceilings both use them. */
#pragma once

#include <reducebench/traffic.h>

/* Compiles a function for AVX2 as well, chosen when the program loads, so one binary runs on any
 * x86-64. */
#if defined(__x86_64__) && defined(__GLIBC__)
#define RB_VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define RB_VECTORISED
#endif

/* Below this many elements a thread, waking it costs more than it saves. */
enum { RB_THREAD_SHARE = 1 << 15 };

static inline int rb_threads_for(const rb_case *what) {
    const int64_t useful = what->n / RB_THREAD_SHARE;
    const int64_t threads = useful < what->processors ? useful : what->processors;
    return threads > 1 ? (int)threads : 1;
}

/* Calls visit(context, i) for each i below `count`, giving each thread one stretch of them. */
static inline void rb_parallel_for(int threads, int64_t count, void (*visit)(void *, int64_t),
                                   void *context) {
    if (threads == 1) { /* even a team of one costs more than a small reduction */
        for (int64_t i = 0; i < count; i++) {
            visit(context, i);
        }
        return;
    }
#pragma omp parallel for num_threads(threads) schedule(static)
    for (int64_t i = 0; i < count; i++) {
        visit(context, i);
    }
}
