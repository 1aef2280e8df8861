#pragma once

#include "run/sweep.h"

/* Deals whole inputs, costliest first, each to the shard with the least so far. Every shard
 * computes the same deal, and empties the inputs that are not its own. */
void rb_keep_own_shard(rb_sweep *sweep);
