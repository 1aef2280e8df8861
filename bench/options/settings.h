/* Names with lists of values, as --param and --define give them, and their combinations. */
#pragma once

#include "support/memory.h"

enum { RB_MOST_VARIANTS = 10000 };

typedef struct rb_setting {
    const char *name;
    rb_strings values;
} rb_setting;

/* Sorted by name. The caller frees `items`; the rest lasts as long as the process. */
typedef struct rb_settings {
    rb_setting *items;
    size_t count;
} rb_settings;

/* Each reads a word such as TILE=128,256, and exits naming `origin` on any mistake. A parameter's
 * values are counts. The others are any words, among which ranges are spelt out, and a macro
 * with none is 1. */
rb_setting rb_read_parameter(const char *word, const char *origin);
rb_setting rb_read_words(const char *word, const char *option);
rb_setting rb_read_macro(const char *word, const char *origin);

/* Exits if the name is there already. */
void rb_add_setting(rb_settings *settings, rb_setting setting, const char *origin);
rb_setting *rb_find_setting(const rb_settings *settings, const char *name);

/* Stops counting just past RB_MOST_VARIANTS. */
size_t rb_combination_count(const rb_settings *settings);

/* Such as "TILE=128 UNROLL=4". The last name changes fastest. */
const char *rb_combination(const rb_settings *settings, size_t number);
