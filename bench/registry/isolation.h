/* A worker runs either the built-in strategies or one plug-in strategy. So what a plug-in does to
 * its process can't be blamed on another strategy, or slow it. */
#pragma once

#include "process/supervisor.h"
#include "registry/registry.h"

/* First in a worker: gives their hooks to its own entries, and to the operators that they use. */
void rb_load_for_worker(const rb_registry *registry, size_t worker);

/* Whether the worker's end is a finding, and no failure of the run. If so, `cause` tells it. */
bool rb_blames_strategy(const rb_worker_end *end, size_t worker, rb_error *cause);
