/* Which workloads and strategies the figures show. */
#pragma once

#include "report/document.h"

typedef bool rb_workload_test(const rb_workload *workload);

/* Of those that pass the test (NULL passes all): the one with the most results, leaning to f32 sums
 * of uniform data in steady mode. NULL if none passes. */
const rb_workload *rb_fullest_workload(const rb_device *device, rb_workload_test *test);

/* The workload that differs from `like` only in having this mode, or NULL. */
const rb_workload *rb_in_mode(const rb_device *device, const rb_workload *like, const char *mode);

/* Shown beside the main workload's mode wherever they were measured. */
enum { RB_SIDE_MODE_COUNT = 2 };
extern const char *const rb_side_modes[RB_SIDE_MODE_COUNT];

/* The same work among those of another device or run; NULL if they lack it. */
const rb_workload *rb_counterpart(const rb_workload *items, size_t count, const rb_workload *like);

/* The sizes of several workloads, each as all its rows of that size in one of them. */
typedef struct rb_sizes {
    rb_rows *items;
    size_t count;
} rb_sizes;

/* The timed strategies of those sizes, without yardsticks: those that win most often first, and
 * then by mean time. The caller frees `items`, here and below. */
rb_strings rb_ranked_strategies(rb_sizes sizes);
rb_strings rb_ranked_in(const rb_workload *workload);

/* Few enough for one panel: the leaders, the user's own and the landmarks. Frees `ranked`. */
rb_strings rb_featured_strategies(rb_strings ranked);

/* The largest size at which the most strategies have a time; none if no size has any. */
rb_rows rb_showcase_size(const rb_workload *workload, bool (*counts)(const char *strategy));

bool rb_is_doubted(const rb_workload *workload, const char *strategy);

bool rb_is_listed(rb_strings names, const char *name);

/* Adds a name that is neither empty nor listed. */
void rb_list_once(rb_strings *names, const char *name);

/* The settings under which the page names winners. */
rb_best_options rb_report_rules(void);
