/* Wrong on purpose: lanes in lockstep all load their bins before any of them stores, as a warp does
 * with a plain bins[key] += x. Of those with one key, only the last store counts. */
#include <reducebench/indexing.h>

enum { LANES = 32 };

static const char *plan(const rb_case *what, rb_plan *chosen) {
    (void)chosen;
    return what->tensor->rank == 1 && rb_keyed_layout_of(what).is_dense && what->key_type == RB_I32
               ? NULL
               : "it takes single values with i32 keys";
}

static const char *run(const rb_call *call) {
    const float *input = call->input;
    const uint32_t *keys = call->keys;
    float *bins = call->output;
    const int64_t n = call->what->n;
    for (int64_t bin = 0; bin < call->what->bins; bin++) {
        bins[bin] = 0;
    }
    for (int64_t first = 0; first < n; first += LANES) {
        float loaded[LANES] = {0};
        for (int64_t i = first; i < first + LANES && i < n; i++) {
            loaded[i - first] = keys[i] < call->what->bins ? bins[keys[i]] : 0;
        }
        for (int64_t i = first; i < first + LANES && i < n; i++) {
            if (keys[i] < call->what->bins) {
                bins[keys[i]] = loaded[i - first] + input[i];
            }
        }
    }
    return NULL;
}

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "pitfall-cpu-keyed-add",
    .summary = "wrong: a plain bins[key] += x from lanes in lockstep",
    .backend = RB_CPU,
    .flags = RB_ONLY_WHEN_NAMED,
    .types = RB_BIT(RB_F32),
    .ops = RB_BIT(RB_SUM),
    .shapes = RB_BIT(RB_KEYED),
    .plan = plan,
    .run = run,
};
