/* How one strategy stands against its rivals. `run` and the analysis commands each work it out from
 * what they have, and say it in these words. */
#pragma once

#include "support/grid.h"

#include <stdbool.h>

/* Times this near, as a fraction, are a tie. */
#define RB_DEFAULT_TIE 0.01

static inline bool rb_within_threshold(double a_us, double b_us, double threshold) {
    return a_us <= b_us * (1 + threshold) && b_us <= a_us * (1 + threshold);
}

typedef enum rb_result {
    RB_WINS,
    RB_TIES,
    RB_LOSES,
    RB_FAILS,     /* was wrong, inaccurate or doubted */
    RB_UNOPPOSED, /* no rival has a usable time */
    RB_ABSTAINS,  /* was skipped, or has no row */
    RB_RESULT_COUNT
} rb_result;

/* Against the fastest rival on one input. What is not known is NaN or NULL. */
typedef struct rb_match {
    char *input, *settings; /* owned */
    rb_result result;
    const char *state; /* why it fails or abstains */
    const char *rival;
    double time_us, rival_us;
    double share; /* of the ceiling */
    double ulp_error, scratch_bytes, input_bytes;
} rb_match;

typedef struct rb_standing {
    const char *strategy;
    char *scope;      /* owned: what all the inputs share, such as "f32 sum, steady" */
    const char *mode; /* of the first input */
    rb_match *items;
    size_t count;
} rb_standing;

typedef struct rb_standings {
    rb_standing *items;
    size_t count;
} rb_standings;

/* Takes over `input`. */
rb_match rb_empty_match(char *input);
void rb_standing_free(rb_standing *standing);
void rb_standings_free(rb_standings standings);

/* Above 1 is faster than the rival. */
static inline double rb_match_speed(const rb_match *match) {
    return match->rival_us / match->time_us;
}

bool rb_met_rival_or_failed(const rb_standing *standing);

/* "1.35× the speed of RIVAL (geometric mean; median 1.03×)", as a few cases can carry a mean. To be
 * freed. */
char *rb_speeds_text(const double *speeds, size_t count, const char *rival);

/* What follows the strategy's name: "wins 3 and loses 7 of 10 cases, at 0.91× ...". To be freed. */
char *rb_tally_text(const rb_standing *standing);

/* That as a line, with the name and the scope. */
void rb_write_tally(FILE *stream, const rb_standing *standing);

/* A line a match. If there are more than `most`, the worst and the best few. */
rb_grid rb_match_grid(const rb_standing *standing, size_t most);

/* A screenful on those that met a rival or failed, each with a blank line after it. False if none
 * did. */
bool rb_write_standings(FILE *stream, rb_standings standings);
