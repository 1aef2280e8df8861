/* Finds the extremes of floats from their bits, rightly but for the fault that $FAULT names. */
#include <reducebench/strategy.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

typedef struct format {
    size_t size;
    uint64_t sign, infinity, quiet;
} format;

static format format_of(rb_type type) {
    static const int fraction_bits[] = {[RB_F16] = 10, [RB_BF16] = 7, [RB_F32] = 23, [RB_F64] = 52};
    const size_t size = rb_type_size(type);
    const uint64_t sign = (uint64_t)1 << (8 * size - 1);
    const uint64_t least_normal = (uint64_t)1 << fraction_bits[type];
    return (format){size, sign, sign - least_normal, least_normal / 2};
}

static const char *fault;

static bool has_fault(const char *name) {
    return fault && strcmp(fault, name) == 0;
}

static bool overlooks_nan(format f, uint64_t bits, bool is_last) {
    const uint64_t magnitude = bits & (f.sign - 1);
    return (has_fault("negative") && (bits & f.sign)) ||
           (has_fault("negative-tail") && (bits & f.sign) && is_last) ||
           (has_fault("signalling") && !(bits & f.quiet)) ||
           (has_fault("low-payload") && magnitude >> 4 == f.infinity >> 4) ||
           (has_fault("all-ones") && magnitude == f.sign - 1);
}

/* The largest key wins. */
static int64_t key_of(format f, uint64_t bits, bool largest, bool is_last) {
    const uint64_t magnitude = bits & (f.sign - 1);
    if (magnitude > f.infinity) {
        if (overlooks_nan(f, bits, is_last)) {
            return INT64_MIN;
        }
        if (has_fault("largest-payload")) {
            return (int64_t)magnitude;
        }
        return INT64_MAX - (has_fault("least-payload") ? (int64_t)(magnitude - f.infinity) : 0);
    }
    if (magnitude < 2 * f.quiet && has_fault("flushes")) {
        return 0;
    }
    return largest == !(bits & f.sign) ? (int64_t)magnitude : -(int64_t)magnitude;
}

static const char *plan(const rb_case *what, rb_plan *chosen) {
    (void)what;
    (void)chosen;
    return NULL;
}

static const char *run(const rb_call *call) {
    const rb_case *what = call->what;
    const format f = format_of(what->type);
    const bool largest = what->op == RB_MAX || what->op == RB_ARGMAX;
    fault = getenv("FAULT");
    uint64_t best = largest ? f.sign | f.infinity : f.infinity;
    int64_t best_key = 0;
    int64_t index = -1;
    for (int64_t i = 0; i < what->n; i++) {
        uint64_t bits = 0;
        memcpy(&bits, (const char *)call->input + (size_t)i * f.size, f.size);
        const int64_t key = key_of(f, bits, largest, i == what->n - 1);
        if (index < 0 || key > best_key) {
            best = bits;
            best_key = key;
            index = i;
        }
    }
    memcpy(call->output, &best, f.size);
    if (RB_BIT(what->op) & RB_ARG_EXTREMES) {
        *call->index = index;
    }
    return NULL;
}

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "bit-order",
    .summary = "right, but for the fault that $FAULT names",
    .backend = RB_CPU,
    .types = RB_FLOATS,
    .ops = RB_EXTREMES | RB_ARG_EXTREMES,
    .plan = plan,
    .run = run,
};
