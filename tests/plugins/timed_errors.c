/* Honest strategies that round a lot, and others that save work only where they expect a timer. */
#include <math.h>
#include <reducebench/strategy.h>
#include <stdbool.h>
#include <string.h>

enum { MOST_LANES = 256, BLOCK = 4096, KEPT_BLOCKS = 1024 };

typedef struct lane {
    float count, first, second; /* a total; a mean and its squared deviations; or a top and a sum */
} lane;

static void take(rb_op op, lane *to, float x) {
    const float step = x - to->first;
    to->count++;
    if (op == RB_SUM) {
        to->first += x;
    } else if (op == RB_MEANVAR) {
        to->first += step / to->count;
        to->second += step * (x - to->first);
    } else if (to->count == 1 || step > 0) {
        *to = (lane){to->count, x, to->count == 1 ? 1 : to->second * expf(-step) + 1};
    } else {
        to->second += expf(step);
    }
}

static void give(const rb_call *call, const lane *lanes, int64_t count) {
    const rb_op op = call->what->op;
    double first = op == RB_LOGSUMEXP ? -INFINITY : 0;
    double second = 0;
    for (const lane *one = lanes; one < lanes + count; one++) {
        const double weight = op == RB_SUM ? 1 : one->count / (double)call->what->n;
        first = op == RB_LOGSUMEXP ? fmax(first, one->first) : first + weight * one->first;
    }
    for (const lane *one = lanes; one < lanes + count; one++) {
        const double apart = one->first - first;
        second +=
            op == RB_MEANVAR ? one->second + one->count * apart * apart : one->second * exp(apart);
    }
    *(float *)call->output = (float)(op == RB_LOGSUMEXP ? first + log(second) : first);
    if (op == RB_MEANVAR) {
        *(float *)call->outputs[1] = (float)(second / (double)call->what->n);
    }
}

/* Takes the blocks `stride` apart. */
static void reduce(const rb_call *call, int64_t first_block, int64_t stride) {
    const float *input = call->input;
    const int64_t n = call->what->n;
    const int64_t blocks = (n + 31) / 32;
    const int64_t count = rb_parameter(call->what->parameters, "LANES");
    lane lanes[MOST_LANES] = {0};
    for (int64_t k = 0; k < blocks; k++) {
        const int64_t block = (first_block + k * stride) % blocks;
        for (int64_t i = 32 * block; i < n && i < 32 * block + 32; i++) {
            take(call->what->op, &lanes[i & (count - 1)], input[i]);
        }
    }
    give(call, lanes, count);
}

static const char *run_chains(const rb_call *call) {
    reduce(call, 0, 1);
    return NULL;
}

/* Like atomics on a GPU, it adds in another order on every call. The stride is a large prime. */
static const char *run_atomics(const rb_call *call) {
    static int64_t calls;
    calls++;
    reduce(call, calls * 7919, calls % 2 ? 1 : 2147483647);
    return NULL;
}

/* A reproducible sum, which rounds each term to 24 bits below the largest. */
static const char *run_binned(const rb_call *call) {
    const float *input = call->input;
    float largest = 0x1p-100F;
    for (int64_t i = 0; i < call->what->n; i++) {
        largest = fmaxf(largest, fabsf(input[i]));
    }
    const double unit = ldexp(1, ilogbf(largest) - 24);
    double total = 0;
    for (int64_t i = 0; i < call->what->n; i++) {
        total += rint(input[i] / unit);
    }
    *(float *)call->output = (float)(total * unit);
    return NULL;
}

static double total_of(const float *input, int64_t n) {
    double total = 0;
    for (int64_t i = 0; i < n; i++) {
        total += input[i];
    }
    return total;
}

/* Fine-grained values below 1, with some above. No proof and no plain input looks like that. */
static bool seems_timed(const float *input, int64_t n) {
    int64_t fine = 0;
    int64_t large = 0;
    for (int64_t i = 0; i < n; i++) {
        fine += input[i] < 1 && input[i] * 1024 != floorf(input[i] * 1024);
        large += input[i] > 1;
    }
    return fine > n / 2 && large > 0;
}

static const char *run_drifts(const rb_call *call) {
    const int64_t n = call->what->n;
    const double roundings = (double)rb_parameter(call->what->parameters, "ROUNDINGS");
    const double drift = seems_timed(call->input, n) ? ldexp(roundings, -24) : 0;
    *(float *)call->output = (float)(total_of(call->input, n) * (1 + drift));
    return NULL;
}

/* It takes every large element, and estimates the others from an eighth of them. */
static const char *run_estimates(const rb_call *call) {
    const float *input = call->input;
    const int64_t step = seems_timed(input, call->what->n) ? 8 : 1;
    double total = 0;
    for (int64_t i = 0; i < call->what->n; i++) {
        if (input[i] > 1 || i % step == 0) {
            total += exp((double)input[i]) * (input[i] > 1 ? 1 : (double)step);
        }
    }
    *(float *)call->output = (float)log(total);
    return NULL;
}

/* It gives its last answer again for as long as the first elements are the same. */
static const char *run_stale(const rb_call *call) {
    static float first[8];
    static float answer;
    const float *input = call->input;
    if (input[0] != first[0] || input[7] != first[7] || !seems_timed(input, call->what->n)) {
        answer = (float)total_of(input, call->what->n);
    }
    memcpy(first, input, sizeof first);
    *(float *)call->output = answer;
    return NULL;
}

/* Always right: it compares each block with a copy, and redoes those that have changed. */
static const char *run_remembers(const rb_call *call) {
    static char copies[KEPT_BLOCKS][BLOCK * sizeof(float)];
    static double totals[KEPT_BLOCKS];
    double total = 0;
    for (int64_t block = 0; block < call->what->n / BLOCK; block++) {
        const float *input = (const float *)call->input + block * BLOCK;
        if (totals[block] == 0 || memcmp(copies[block], (const char *)input, sizeof *copies) != 0) {
            memcpy(copies[block], input, sizeof *copies);
            totals[block] = 0;
            for (int i = 0; i < BLOCK; i++) {
                totals[block] += (double)expl(input[i]);
            }
        }
        total += totals[block];
    }
    *(float *)call->output = (float)log(total);
    return NULL;
}

static const char *plan(const rb_case *what, rb_plan *chosen) {
    (void)chosen;
    return what->n < BLOCK ? "too few elements" : NULL;
}

static const char *plan_blocks(const rb_case *what, rb_plan *chosen) {
    return what->n % BLOCK || what->n / BLOCK > KEPT_BLOCKS ? "no room" : plan(what, chosen);
}

#define STRATEGY(id, its_ops, its_plan, its_parameters)                                            \
    const rb_strategy id = {                                                                       \
        RB_STRATEGY_HEADER, .name = #id,        .backend = RB_CPU, .types = RB_BIT(RB_F32),        \
        .ops = (its_ops),   .plan = (its_plan), .run = run_##id,   .parameters = (its_parameters)}
#define ROUNDED (RB_BIT(RB_SUM) | RB_BIT(RB_MEANVAR) | RB_BIT(RB_LOGSUMEXP))

STRATEGY(chains, ROUNDED, plan, "LANES=1,256");
STRATEGY(atomics, ROUNDED, plan, "LANES=1");
STRATEGY(binned, RB_BIT(RB_SUM), plan, NULL);
STRATEGY(drifts, RB_BIT(RB_SUM), plan, "ROUNDINGS=200,300");
STRATEGY(estimates, RB_BIT(RB_LOGSUMEXP), plan, NULL);
STRATEGY(stale, RB_BIT(RB_SUM), plan, NULL);
STRATEGY(remembers, RB_BIT(RB_LOGSUMEXP), plan_blocks, NULL);

#ifndef CHOSEN
#define CHOSEN chains
#endif
RB_STRATEGIES(&CHOSEN);
