/* Goes on calling a strategy as it was timed, with the same scratch and addresses, but on proof
 * edits that change just before each call and are checked just after it. That shows what timed
 * data can't: a part of the work that is kept or skipped, work done early or late, and terms that
 * are rounded. */
#pragma once

#include "check/watch.h"

/* `watch` has proof edits. Makes up to RB_MOST_CALLS calls directly, and with `in_graph` as many
 * again from a graph if it can be captured. The input is as it was afterwards. */
rb_verdict rb_audit(rb_trial *trial, rb_watch *watch, int64_t calls, bool in_graph);
