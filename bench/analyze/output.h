/* What the commands' output formats share. */
#pragma once

#include "support/text.h"
#include "support/units.h"

#include <jansson.h>
#include <stdio.h>

/* null where the value is not finite. */
json_t *rb_json_number(double value);

/* Writes the value on one line and releases it. */
void rb_write_json(FILE *stream, json_t *value);

/* What comes before an item of a list: a line end, and a comma unless it is the first. */
static inline const char *rb_json_separator(size_t index) {
    return index ? ",\n" : "\n";
}

/* For lists with an entry for each row, where an object for each would double the time. The markup
 * has the quotes around a string. */
rb_text_writer rb_write_json_characters;
#define RB_JSON(stream, ...) RB_FILL(stream, rb_write_json_characters, __VA_ARGS__)
