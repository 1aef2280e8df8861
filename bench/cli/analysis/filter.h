/* Options that keep only some rows. They are written as for `run`. */
#pragma once

#include "analyze/cases/row_list.h"
#include "cli/options.h"

/* Starts zeroed. */
typedef struct rb_filter {
    rb_strings *typed; /* for each option */
    bool names_modes;
    struct rb_condition *items;
    size_t count;
} rb_filter;

/* A command's own options, and then the filter's. */
const rb_option *rb_with_filter(const rb_option *options, rb_filter *filter);

/* Once those have been read. Exits on a mistake. */
void rb_parse_filter(rb_filter *filter);

/* Drops the other rows. If an option leaves none, exits with what the files have instead. */
void rb_apply_filter(const rb_filter *filter, rb_files *files);
