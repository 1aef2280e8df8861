/* Which groups and strategies the figures show. */
#pragma once

#include "analyze/rank/standing.h"
#include "report/figures/figure.h"

typedef bool rb_group_test(const rb_group *group);

/* Of those that pass the test (NULL passes all): the one with the most results, leaning to f32 sums
 * of uniform data in the mode that ranks. NULL if none passes. */
const rb_group *rb_main_group(const rb_device_results *device, rb_group_test *test);

/* The group that differs from `like` only in having this mode, or NULL. */
const rb_group *rb_in_mode(const rb_device_results *device, const rb_group *like, const char *mode);

/* Shown beside the main group's mode wherever they were measured. */
enum { RB_SIDE_MODE_COUNT = 3 };
extern const char *const rb_side_modes[RB_SIDE_MODE_COUNT];

/* The same group among those of another device or run; NULL if they lack it. */
const rb_group *rb_counterpart(const rb_group *items, size_t count, const rb_group *like);

/* The timed strategies of those sizes, without yardsticks: those that win most often first, and
 * then by mean time. The caller frees `items`, here and below. */
rb_strings rb_ranked_strategies(rb_size_list sizes);
rb_strings rb_ranked_in(const rb_group *group);

/* Few enough for one panel: the user's own, the leaders and those always shown. Frees `ranked`. */
rb_strings rb_featured_strategies(const rb_figures *figures, rb_strings ranked);

/* Moves the user's own to the front, and otherwise keeps the order. Returns how many they are. */
size_t rb_put_plug_ins_first(const rb_figures *figures, rb_strings names);

/* Those that ran with parameters, the user's own first. */
rb_strings rb_tuned_strategies(const rb_figures *figures, const rb_device_results *device);

/* The largest size at which the most strategies have a time; none if no size has any. */
rb_row_list rb_size_to_compare(const rb_group *group, bool (*counts)(const char *strategy));

bool rb_is_doubted(const rb_group *group, const char *strategy);

/* The options under which the report names winners. */
rb_best_options rb_report_rules(void);

typedef struct rb_winner {
    const rb_row *row; /* NULL where nothing qualifies */
    bool is_tied;      /* with another strategy */
} rb_winner;

rb_winner rb_winner_of(const rb_group *group, rb_row_list size);

/* The fastest accurate strategy's nearest rival on the input; or NULL. */
const rb_row *rb_runner_up(const rb_input *input, const rb_row *winner);

typedef struct rb_win_count {
    const char *strategy;
    size_t wins;
    double log_leads; /* the sum of log(the runner-up's time / its own) */
} rb_win_count;

typedef struct rb_win_counts {
    rb_win_count *items;
    size_t count;
} rb_win_counts;

void rb_count_win(rb_win_counts *counts, const char *strategy, double lead);
int rb_most_wins_first(const void *first, const void *second);
