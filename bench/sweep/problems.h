/* From a point on the axes to a problem. */
#pragma once

#include "sweep/axes.h"

/* The types that a task runs over. A user's operator has its own. */
rb_numbers rb_task_types(const rb_axes *axes, const rb_task *task);

/* The launch shapes of a strategy with these flags: the axes that it takes, crossed. */
size_t rb_launch_count(const rb_axes *axes, uint32_t flags);
rb_launch rb_launch_at(const rb_axes *axes, uint32_t flags, size_t number);

/* `segment` is NULL for a whole array or a scan. A file of elements or of row offsets overrides
 * `n`, and the program exits if the two disagree. */
rb_problem rb_make_problem(const rb_axes *axes, const rb_task *task, rb_type type, int64_t n,
                           const rb_segment *segment);

/* Generated ragged rows take memory, so they are made only when needed: this points the problem at
 * `storage`, after freeing what that held. */
void rb_generate_rows(rb_problem *problem, const rb_segment *segment, rb_rows *storage);
