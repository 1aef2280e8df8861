/* Goes on calling a strategy as it was timed, with the same scratch and addresses, but on proof
 * edits that change just before each call and are checked just after it. That shows what timed
 * data can't: a part of the work that is kept or skipped, work done early or late, and terms that
 * are rounded. */
#pragma once

#include "check/watch.h"

/* The longest that an honest audit takes, with room for calls that vary. */
static inline double rb_audit_seconds(double calls, double call_s) {
    return 4 * calls * call_s;
}

/* `watch` has proof edits. Makes up to RB_MOST_CALLS calls directly, and with `in_graph` as many
 * again from a graph if it can be captured. The input is as it was afterwards. */
rb_verdict rb_audit(rb_trial *trial, rb_watch *watch, int64_t calls, bool in_graph);
