/* A right sum, which at 2000 elements or more misbehaves as $UNRULY says:
 *
 *   crashes  exits  fails  hangs  prints  declines  goes-stale  drops-one  returns-nan
 *
 * With $UNRULY_LOG it appends each call's process, size and input address to that file. */
#include <math.h>
#include <reducebench/strategy.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool misbehaves(const rb_case *what, const char *how) {
    const char *chosen = getenv("UNRULY");
    return what->n >= 2000 && chosen && strcmp(chosen, how) == 0;
}

static const char *plan(const rb_case *what, rb_plan *chosen) {
    (void)chosen;
    return misbehaves(what, "declines") ? "=1+1, \"quoted\"\nand a second line" : NULL;
}

static void log_call(const rb_call *call) {
    const char *path = getenv("UNRULY_LOG");
    FILE *log = path ? fopen(path, "a") : NULL;
    if (log) {
        fprintf(log, "%d %lld %llu\n", (int)getpid(), (long long)call->what->n,
                (unsigned long long)(uintptr_t)call->input);
        fclose(log);
    }
}

static const char *run(const rb_call *call) {
    static int large_calls;
    const rb_case *what = call->what;
    log_call(call);
    if (misbehaves(what, "crashes")) {
        raise(SIGILL); /* a sanitizer would step in for SIGSEGV */
    }
    if (misbehaves(what, "exits")) {
        _exit(0);
    }
    while (misbehaves(what, "hangs")) {
        pause();
    }
    if (misbehaves(what, "prints")) {
        puts("debugging");
    }
    if (misbehaves(what, "fails")) {
        return "launch failed";
    }
    /* The driver makes at most four calls before it starts to time. */
    if (misbehaves(what, "goes-stale") && ++large_calls > 4) {
        return NULL;
    }
    const float *input = call->input;
    double total = misbehaves(what, "returns-nan") ? NAN : 0;
    for (int64_t i = 0; i < what->n; i++) {
        total += input[i];
    }
    total -= misbehaves(what, "drops-one") ? input[what->n / 3] : 0;
    *(float *)call->output = (float)total;
    return NULL;
}

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "unruly",
    .summary = "right, until it misbehaves as $UNRULY says",
    .backend = RB_CPU,
    .flags = RB_TAKES_BLOCK,
    .types = RB_BIT(RB_F32),
    .ops = RB_BIT(RB_SUM),
    .plan = plan,
    .run = run,
};
