/* One strategy against the fastest of its rivals, input by input. */
#pragma once

#include "analyze/rank/contenders.h"
#include "support/memory.h"

/* The rows of one size of one group. */
typedef struct rb_input {
    const rb_group *group;
    rb_row_list rows;
    const rb_row *first; /* has the shape and the axes, if any row does */
} rb_input;

typedef struct rb_inputs {
    rb_input *items; /* by rb_input_order */
    size_t count;
} rb_inputs;

/* The caller frees `items`. */
rb_inputs rb_list_inputs(const rb_group *groups, size_t count);

/* The columns that tell the inputs apart. A type is always named with its operator. */
unsigned rb_columns_to_name(rb_inputs inputs);

typedef struct rb_rivals {
    rb_strings patterns; /* names or globs; none stands for all */
    rb_best_options options;
} rb_rivals;

/* The fastest row that qualifies, of the rivals of `strategy`; or NULL. */
const rb_row *rb_fastest_rival(const rb_input *input, const char *strategy, rb_rivals rivals);

/* The strategy itself must be accurate, whatever is allowed to its rivals. */
rb_standing rb_standing_of(rb_inputs inputs, const char *strategy, rb_rivals rivals);

/* By name. The caller frees `items`. */
rb_strings rb_plug_in_names(const rb_group *groups, size_t count);

/* For each plug-in, device and mode: against all others, on the inputs that it has rows for. */
rb_standings rb_plug_in_standings(const rb_group *groups, size_t count, rb_best_options options);
