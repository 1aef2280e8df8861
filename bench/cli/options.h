/* A command's options as one table, which also gives its --help. */
#pragma once

#include "support/memory.h"

#include <stdint.h>

/* Exactly one of `text`, `many` and `flag` is set. A table ends with {0}. */
typedef struct rb_option {
    const char *name;
    const char *value; /* the value's name in the help; NULL for a flag */
    const char *help;
    const char **text;
    rb_strings *many; /* for an option that may be repeated */
    bool *flag;
    char letter;
} rb_option;

/* argv[0] is the command's name. Returns the operands; the caller frees `items`. Exits on --help,
 * which prints `usage` and then the options, and on a mistake. */
rb_strings rb_parse_options(int argc, char **argv, const char *usage, const rb_option *options);

/* An option's value, or `fallback` when `text` is NULL. Exits when it is no number in the range. */
int64_t rb_integer_option(const char *name, const char *text, int64_t fallback, int64_t least,
                          int64_t most);
double rb_real_option(const char *name, const char *text, double fallback, double least,
                      double most);
