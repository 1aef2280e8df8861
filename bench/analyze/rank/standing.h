/* One strategy against the fastest of its rivals, input by input. */
#pragma once

#include "analyze/rank/contenders.h"
#include "support/grid.h"
#include "support/median.h"

typedef enum rb_result {
    RB_WINS,
    RB_TIES,
    RB_LOSES,
    RB_FAILS,     /* was wrong, inaccurate or doubted */
    RB_UNOPPOSED, /* no rival has a usable time */
    RB_ABSTAINS,  /* was skipped, or has no row */
    RB_RESULT_COUNT
} rb_result;

typedef struct rb_match {
    const rb_input_rows *input;
    const rb_row *own, *rival; /* the fastest that qualify, or NULL */
    rb_result result;
    const char *state; /* why it fails or abstains, or NULL */
} rb_match;

/* The strategy itself must be accurate, whatever is allowed to its rivals. */
rb_match rb_match_on(const rb_input_rows *input, const char *strategy, rb_best_options options);

/* The same for whichever strategy is the fastest; `own` is NULL if none qualifies. */
rb_match rb_winning_match(const rb_input_rows *input, rb_best_options options);

/* Above 1 is faster than the rival. NaN without both times. */
static inline double rb_match_speed(const rb_match *match) {
    return match->own && match->rival ? match->rival->time_us / match->own->time_us : NAN;
}

typedef struct rb_standing {
    const char *strategy;
    unsigned columns; /* those that tell its inputs apart */
    rb_match *items;
    size_t count;
} rb_standing;

typedef struct rb_standings {
    rb_standing *items;
    size_t count;
} rb_standings;

rb_standing rb_standing_of(rb_inputs inputs, const char *strategy, rb_best_options options);

/* By name. */
rb_strings rb_plug_in_names(rb_inputs inputs);

/* For each plug-in, device and mode: against all others, on the inputs that it has rows for. One
 * that never met a rival nor failed is left out. */
rb_standings rb_plug_in_standings(rb_inputs inputs, rb_best_options options);

/* What all its inputs share, such as "f32 sum, steady". */
const char *rb_scope_text(const rb_standing *standing);

/* "1.35× the speed of RIVAL (geometric mean; median 1.03×)", as a few cases can carry a mean; ""
 * if there are none. */
const char *rb_speeds_text(rb_reals speeds, const char *rival);

/* What follows the strategy's name: "wins 3 and loses 7 of 10 cases, at 0.91× ...". */
const char *rb_tally_text(const rb_standing *standing);

/* That as a line, with the name and the scope. */
void rb_write_tally(FILE *stream, const rb_standing *standing);

/* A line a match. If there are more than `most`, the worst and the best few. */
rb_grid rb_match_grid(const rb_standing *standing, size_t most);

/* A screenful, with a blank line after each. */
void rb_write_standings(FILE *stream, rb_standings standings);

/* For a name such as "mean-speed" or "losses"; NULL for any other. It has its unit, and if it
 * leaves out cases that have no value, how many it takes in. */
const char *rb_statistic_text(const rb_standing *standing, const char *name);
