/* The inputs of a formula that no recipe can give: targets, and what a forward pass saved. The
 * parameters are here too, so that they stay as they are when the elements get other data. */
#pragma once

#include "model/operands.h"

/* It starts zeroed, and is kept from one problem to the next, which often needs the same. */
typedef struct rb_made_inputs {
    void *data[RB_MOST_INPUTS];
    rb_problem saved_from; /* the forward pass */
} rb_made_inputs;

/* Points the problem at them. False if the host has no room for the formula's reference. */
bool rb_make_inputs(rb_made_inputs *made, rb_problem *problem);

void rb_free_made_inputs(rb_made_inputs *made);
