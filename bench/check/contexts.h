/* What each strategy's `open` has made in this process. */
#pragma once

#include "check/stage.h"

/* Opens the strategy if this is its first case here. Returns NULL, or why it declines them all.
 * The descriptor's address stands for the strategy, so it must not move. */
const char *rb_context_of(const rb_strategy *strategy, const rb_stage *stage, void **context);

/* Closes them all, the last opened first. */
void rb_close_contexts(const rb_device *device);
