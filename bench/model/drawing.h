/* Generated elements, many at a time. Most of the time of `verify` on the host goes here. */
#pragma once

#include "model/recipe.h"

/* Sets bits[k] to rb_recipe_bits(recipe, at[k]). */
void rb_draw(const rb_recipe *recipe, const int64_t *at, int count, uint64_t *restrict bits);
