/* The columns that say what a case was run with, and so may explain a change of time. */
#pragma once

#include "table/row.h"

enum { RB_SETUP_COUNT = 7 };

typedef struct rb_setup_fact {
    const char *column, *value;
} rb_setup_fact;

rb_setup_fact rb_setup_of(const rb_row *row, size_t index);

/* Equal, or but for how a spreadsheet writes a number. */
bool rb_same_setting(const char *before, const char *after);
