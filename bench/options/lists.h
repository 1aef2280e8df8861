/* The comma lists of options. A mistake ends the program, naming the option. NULL is an empty list,
 * and every list lasts as long as the process. */
#pragma once

#include "support/memory.h"

rb_strings rb_split_list(const char *option, const char *text);

/* Whether the word has an extension, as 1.5e6 and 2^10..2^20 have not. */
bool rb_names_file(const char *word);

/* Gives their places in `names`. */
rb_numbers rb_parse_names(const char *option, const char *text, const char *const *names,
                          size_t count);

/* Refuses 1,000,000, which as a list is 1 and 0. `most` is the largest count that makes sense. */
void rb_refuse_thousands(const char *option, const char *text, int64_t most);

/* Where the least is 1, `auto` is allowed too, and gives 0. */
rb_numbers rb_parse_counts(const char *option, const char *text, int64_t least, int64_t most);

/* "pitfall-*" asks for the pitfalls, which are `only_when_named`, and "*" or "p*" does not. */
bool rb_pattern_chooses(const char *pattern, const char *name, bool only_when_named);
