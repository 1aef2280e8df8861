/* One strategy's settings on one input, and which of them a search goes on with. */
#pragma once

#include "run/sweep.h"

/* For each mode. More than one, so that fresh rounds can overturn a lucky leader. */
enum { RB_FINALISTS = 3 };

typedef struct rb_contender {
    rb_sweep_case *one;
    bool may_win; /* it is accurate and beyond doubt, and its variant has no finding anywhere */
} rb_contender;

typedef struct rb_contest {
    const rb_numbers *modes;
    const rb_sweep_input *input;
    rb_contender *items;
    size_t count;
} rb_contest;

/* Each leaves a contender in the search while any one mode has reason to. */
void rb_drop_clear_losers(const rb_contest *contest);
void rb_drop_all_but_leaders(const rb_contest *contest);

/* Whether the search has more left than a final takes. */
bool rb_is_undecided(const rb_contest *contest);

/* After a final: recalls those whose times from the search would beat the finalists' fresh ones,
 * so that the winner's time is never one that the search chose. Returns how many. */
size_t rb_recall_challengers(const rb_contest *contest);

/* Its times so far go as soon as there are new ones. */
void rb_send_to_final(rb_sweep_case *one);
