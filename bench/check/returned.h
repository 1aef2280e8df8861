/* Results that a call leaves in the strategy's own memory, as a framework's function does. They are
 * brought to the stage after the clock has stopped, so nobody is billed for a copy. */
#pragma once

#include "check/stage.h"

typedef struct rb_returned {
    rb_view views[RB_MOST_OUTPUTS];
    const void *input; /* of the call */
} rb_returned;

static inline bool rb_has_returned(const rb_returned *returned) {
    return returned->views[0].data || returned->views[1].data;
}

/* Enqueues a copy of a set's results at `places`, which are on the device, or with NULL of the
 * first `count`. Values that came without their own array are looked up by their indices. */
void rb_collect(const rb_stage *stage, const rb_returned *returned, int set, const int64_t *places,
                int64_t count, rb_outputs to);

/* How many bytes fewer the results took than the stage has for them: they may be of a narrower
 * type, and indices may come without their values. */
int64_t rb_bytes_not_written(const rb_problem *problem, const rb_returned *returned);

/* Whether any two calls gave the same memory, so that only the later one's results are left. */
bool rb_share_memory(const rb_returned *calls, int64_t count);

/* Waits until a call's results have reached the host, from wherever they are. */
void rb_download_results(const rb_stage *stage, const rb_returned *returned);

/* Floats that come in the input's type are allowed its rounding, if it is narrower than the
 * accumulator. */
rb_giving rb_giving_of(const rb_problem *problem, const rb_strategy *strategy,
                       const rb_returned *returned);
