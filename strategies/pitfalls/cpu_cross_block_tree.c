/* Wrong on purpose: one tree over the whole array, whose levels are kept in step only within a
 * block. Blocks run one after another, as a GPU may run them, so each reads sums that are not yet
 * made. */
#include <reducebench/cpu/dispatch.h>

enum { BLOCK = 64 };

static const char *plan(const rb_case *what, rb_plan *chosen) {
    chosen->scratch_bytes = (size_t)what->n * sizeof(float);
    return NULL;
}

static const char *run(const rb_call *call) {
    const float *input = call->input;
    const int64_t n = call->what->n;
    float *tree = call->scratch;
    for (int64_t i = 0; i < n; i++) {
        tree[i] = input[i];
    }
    for (int64_t first = 0; first < n; first += BLOCK) {
        for (int64_t stride = 1; stride < n && first % (2 * stride) == 0; stride *= 2) {
            for (int64_t i = first; i < first + BLOCK && i + stride < n; i += 2 * stride) {
                tree[i] += tree[i + stride];
            }
        }
    }
    *(float *)call->output = n > 0 ? tree[0] : 0;
    return NULL;
}

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "pitfall-cpu-cross-block-tree",
    .summary = "wrong: a tree whose blocks do not wait for each other",
    .backend = RB_CPU,
    .flags = RB_ONLY_WHEN_NAMED,
    .types = RB_BIT(RB_F32),
    .ops = RB_BIT(RB_SUM),
    .plan = plan,
    .run = run,
};
