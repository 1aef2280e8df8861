/* Which groups, inputs and strategies the report shows. */
#pragma once

#include "report/figures/figure.h"

/* The options under which it names winners. */
rb_best_options rb_report_rules(void);

/* Of those that pass the test (NULL passes all): the one with the most results, leaning to f32 sums
 * of uniform data in the mode that ranks. NULL if none passes. */
const rb_group *rb_main_group(rb_groups groups, bool (*test)(const rb_group *group));

/* Those that differ from `like` in no other columns, up to `most`. */
rb_groups rb_similar_groups(rb_groups groups, const rb_row *like, unsigned columns, size_t most);

/* The main group's counterpart in that mode, or NULL. */
const rb_group *rb_in_mode(const rb_device_results *device, const char *mode);

/* Its counterparts in the other modes that are shown beside it wherever they were measured. */
rb_groups rb_side_groups(const rb_device_results *device);

/* The largest size at which the most strategies have a time; NULL if no size has any. Only those
 * that are `counted` count, unless it is empty. */
const rb_input_rows *rb_input_to_compare(const rb_group *group, rb_strings counted);

static inline bool rb_row_is_listed(const rb_row *row) {
    return rb_row_is_tensor(row) || rb_row_is_keyed(row);
}

/* Inputs that are listed one by one, as they have no curve over n: a list for each mode, the main
 * group's first. */
typedef struct rb_case_lists {
    const char *noun; /* for one of them */
    rb_inputs *items;
    size_t count;
} rb_case_lists;

/* The reductions by key; or else the other inputs that were given by shape and axes, if any is a
 * tensor. Shapes of one axis are whole arrays too. */
rb_case_lists rb_find_case_lists(const rb_device_results *device, bool keyed);

/* Whether such a list says all that there is to say of the group, or of every group. */
bool rb_is_only_listed(const rb_group *group);
bool rb_has_only_lists(const rb_device_results *device);

/* The timed strategies, without yardsticks: those that win most often first, then by mean time. */
rb_strings rb_ranked_strategies(rb_inputs inputs);

/* Few enough of those for one panel: the user's own, the leaders and those always shown. */
rb_strings rb_featured_strategies(const rb_figures *figures, rb_inputs inputs);

/* Moves the user's own to the front, up to `most` of them, and otherwise keeps the order. */
rb_strings rb_plug_ins_first(const rb_figures *figures, rb_strings names, size_t most);

/* The first `most` names and then `more`, each once. */
rb_strings rb_first_names_and(rb_strings names, size_t most, const char *more);

static inline rb_strings rb_names_and(rb_strings names, const char *more) {
    return rb_first_names_and(names, names.count, more);
}

bool rb_is_doubted(const rb_group *group, const char *strategy);

/* A strategy's wins among some inputs where it had a rival. */
typedef struct rb_wins {
    const char *strategy;
    rb_reals leads; /* over the next strategy, one a win */
} rb_wins;

typedef struct rb_winners {
    rb_wins *items; /* most wins first */
    size_t count;
} rb_winners;

void rb_count_win(rb_winners *winners, const char *strategy, double lead);
