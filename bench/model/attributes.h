/* An operation's attributes, as words that are sorted by name: "bins=10 key=i64". */
#pragma once

#include "model/names.h"
#include "model/operation.h"

typedef struct rb_attributes {
    char text[128];
} rb_attributes;

/* Its value among the words, or "". They may be NULL. */
rb_name_text rb_attribute_value(const char *words, const char *name);

/* Of a real number; 0 if there is none. */
double rb_attribute_number(const char *words, const char *name);

/* The fewest digits that read back as the number: "1e-05". */
rb_name_text rb_attribute_text(double number);

/* NULL if the operation has none of that name. */
const rb_attribute *rb_find_attribute(const rb_operation *operation, const char *name);

/* Those of the operation. Each has the value that is `given`, or else that `implied` by the
 * operands, or else its default. One that has none of these is left out. */
rb_attributes rb_attributes_of(const rb_operation *operation, bool is_keyed, const char *given,
                               const char *implied);

/* Those of the words that are not among `usual`. */
rb_attributes rb_attributes_other_than(const char *words, const char *usual);
