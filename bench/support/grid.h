/* A table of text for people, with aligned columns or in Markdown. It lives in the arena. */
#pragma once

#include "support/arena.h"

#include <stdio.h>

/* The cells run line by line, from the heading's. */
typedef struct rb_grid {
    const char *kinds; /* a letter a column: t for a user's text, w for our words, n for numbers */
    const char **items;
    size_t count;
} rb_grid;

/* Appends copies. NULL stands for a column that this grid does not have. */
void rb_grid_add(rb_grid *grid, rb_strings cells);
#define RB_GRID_ADD(grid, ...) rb_grid_add(grid, RB_STRINGS(__VA_ARGS__))

void rb_write_grid_text(FILE *stream, const rb_grid *grid);
void rb_write_grid_markdown(FILE *stream, const rb_grid *grid);
