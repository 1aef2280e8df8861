#include "check/contexts.h"

#include "support/float_state.h"
#include "support/memory.h"

#include <stdlib.h>

typedef struct opening {
    const rb_strategy *strategy;
    void *context;
    const char *declined;
} opening;

static struct {
    opening *items;
    size_t count;
} openings;

static opening open_strategy(const rb_strategy *strategy, const rb_stage *stage) {
    opening made = {strategy};
    const rb_environment environment = {.size = sizeof environment,
                                        .processors = stage->info->processors,
                                        .compute_capability = stage->info->compute_capability,
                                        .stream = stage->device->stream(),
                                        .parameters = strategy->parameters};
    rb_use_strategy_floats();
    made.declined = strategy->open(&environment, &made.context);
    rb_use_driver_floats();
    return made;
}

const char *rb_context_of(const rb_strategy *strategy, const rb_stage *stage, void **context) {
    if (!strategy->open) {
        *context = NULL;
        return NULL;
    }
    size_t i = 0;
    while (i < openings.count && openings.items[i].strategy != strategy) {
        i++;
    }
    if (i == openings.count) {
        RB_APPEND(&openings, open_strategy(strategy, stage));
    }
    *context = openings.items[i].context;
    return openings.items[i].declined;
}

void rb_close_contexts(const rb_device *device) {
    device->wait();
    while (openings.count) {
        const opening *last = &openings.items[--openings.count];
        if (!last->declined && last->strategy->close) {
            rb_use_strategy_floats();
            last->strategy->close(last->context);
            rb_use_driver_floats();
        }
    }
    free(openings.items);
    openings.items = NULL;
}
