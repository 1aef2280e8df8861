/* Two strategies in one file, with parameters and contexts. Each hook adds a line to $HOOK_LOG.
 * $MISBEHAVE names a hook that is to decline, crash or hang. */
#include <reducebench/strategy.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct context {
    int64_t tile, ways;
    double *partials;
} context;

static bool is_asked(const char *misdeed) {
    const char *asked = getenv("MISBEHAVE");
    return asked && strcmp(asked, misdeed) == 0;
}

static void log_hook(const char *hook, const context *self) {
    const char *path = getenv("HOOK_LOG");
    FILE *log = path ? fopen(path, "a") : NULL;
    if (log) {
        fprintf(log, "%d %s %d %d\n", (int)getpid(), hook, (int)self->tile, (int)self->ways);
        fclose(log);
    }
}

static const char *open_tiled(const rb_environment *environment, void **made) {
    if (is_asked("open-declines")) {
        return "no licence server";
    }
    if (is_asked("open-crashes")) {
        abort();
    }
    context *self = calloc(1, sizeof *self);
    if (!self) {
        return "out of memory";
    }
    self->tile = rb_parameter(environment->parameters, "TILE");
    self->ways = rb_parameter(environment->parameters, "WAYS");
    self->partials = calloc((size_t)self->ways, sizeof(double));
    log_hook("open", self);
    *made = self;
    return NULL;
}

static void close_tiled(void *made) {
    context *self = made;
    log_hook("close", self);
    if (is_asked("close-crashes")) {
        abort();
    }
    if (is_asked("close-hangs")) {
        sleep(60);
    }
    free(self->partials);
    free(self);
}

static const char *plan(const rb_case *what, rb_plan *chosen) {
    const bool is_whole = what->size >= sizeof *what && chosen->size >= sizeof *chosen;
    return is_whole ? NULL : "the driver's structs are older than this file's";
}

/* A tile of 7 forgets the elements after the last whole one. */
static const char *run_tiled(const rb_call *call) {
    const context *self = call->what->context;
    const float *input = call->inputs[0];
    const int64_t n = self->tile == 7 ? call->what->n / 7 * 7 : call->what->n;
    memset(self->partials, 0, (size_t)self->ways * sizeof(double));
    for (int64_t i = 0; i < n; i++) {
        self->partials[i / self->tile % self->ways] += input[i];
    }
    double total = 0;
    for (int64_t way = 0; way < self->ways; way++) {
        total += self->partials[way];
    }
    *(float *)call->outputs[0] = (float)total;
    return NULL;
}

static const char *run_argmax(const rb_call *call) {
    if (call->size < sizeof *call || call->input_count != 1 || call->output_count != 2) {
        return "expected one input and two outputs";
    }
    const int32_t *input = call->inputs[0];
    int64_t best = -1;
    for (int64_t i = 0; i < call->what->n; i++) {
        best = best < 0 || input[i] > input[best] ? i : best;
    }
    *(int32_t *)call->outputs[0] = best < 0 ? INT32_MIN : input[best];
    *(int64_t *)call->outputs[1] = best;
    return NULL;
}

static const rb_strategy tiled = {
    RB_STRATEGY_HEADER,    .name = "tiled",
    .backend = RB_CPU,     .types = RB_BIT(RB_F32),
    .ops = RB_BIT(RB_SUM), .plan = plan,
    .run = run_tiled,      .parameters = "WAYS=1,4 TILE=2^4,32",
    .open = open_tiled,    .close = close_tiled,
};

static const rb_strategy seeker = {
    RB_STRATEGY_HEADER,       .name = "seeker", .backend = RB_CPU, .types = RB_BIT(RB_I32),
    .ops = RB_BIT(RB_ARGMAX), .plan = plan,     .run = run_argmax,
};

RB_STRATEGIES(&tiled, &seeker);
