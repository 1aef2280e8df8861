#include "run/shards.h"

#include <stdlib.h>

typedef struct weighed_input {
    double cost;
    size_t input;
} weighed_input;

static int costliest_first(const void *left, const void *right) {
    const weighed_input *a = left;
    const weighed_input *b = right;
    if (a->cost != b->cost) {
        return a->cost > b->cost ? -1 : 1;
    }
    return a->input < b->input ? -1 : 1;
}

void rb_keep_own_shard(rb_sweep *sweep) {
    weighed_input *order = rb_allocate(sweep->inputs.count, sizeof *order);
    double *loads = rb_allocate((size_t)sweep->shards, sizeof *loads);
    for (size_t i = 0; i < sweep->inputs.count; i++) {
        const rb_sweep_input *input = &sweep->inputs.items[i];
        order[i] =
            (weighed_input){rb_case_cost(input) * (double)(input->end_case - input->first_case), i};
    }
    qsort(order, sweep->inputs.count, sizeof *order, costliest_first);
    for (size_t i = 0; i < sweep->inputs.count; i++) {
        int lightest = 0;
        for (int shard = 1; shard < sweep->shards; shard++) {
            lightest = loads[shard] < loads[lightest] ? shard : lightest;
        }
        loads[lightest] += order[i].cost;
        if (lightest + 1 != sweep->shard) {
            rb_sweep_input *input = &sweep->inputs.items[order[i].input];
            input->end_case = input->first_case;
        }
    }
    free(order);
    free(loads);
}
