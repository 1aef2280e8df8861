#include "model/attributes.h"

#include <stdio.h>
#include <stdlib.h>

static const char *next_word(const char *at) {
    at += strcspn(at, " ");
    return at + (*at == ' ');
}

rb_name_text rb_attribute_value(const char *words, const char *name) {
    rb_name_text value = {""};
    const size_t length = strlen(name);
    for (const char *at = words; at && *at; at = next_word(at)) {
        if (strncmp(at, name, length) == 0 && at[length] == '=') {
            snprintf(value.text, sizeof value.text, "%.*s", (int)strcspn(at + length + 1, " "),
                     at + length + 1);
        }
    }
    return value;
}

double rb_attribute_number(const char *words, const char *name) {
    return strtod(rb_attribute_value(words, name).text, NULL);
}

rb_name_text rb_attribute_text(double number) {
    rb_name_text shortest;
    for (int digits = 6; digits <= 17; digits++) { /* with fewer, 100 would have an exponent */
        snprintf(shortest.text, sizeof shortest.text, "%.*g", digits, number);
        if (strtod(shortest.text, NULL) == number) {
            break;
        }
    }
    return shortest;
}

const rb_attribute *rb_find_attribute(const rb_operation *operation, const char *name) {
    for (const rb_attribute *one = operation->attributes; one && one->name; one++) {
        if (strcmp(one->name, name) == 0) {
            return one;
        }
    }
    return NULL;
}

static void append(rb_attributes *list, const char *name, const char *value) {
    const size_t used = strlen(list->text);
    snprintf(list->text + used, sizeof list->text - used, "%s%s%s%s", used ? " " : "", name,
             *value ? "=" : "", value);
}

rb_attributes rb_attributes_of(const rb_operation *operation, bool is_keyed, const char *given,
                               const char *implied) {
    rb_attributes all = {""};
    for (const rb_attribute *one = operation->attributes; one && one->name; one++) {
        rb_name_text found = rb_attribute_value(given, one->name);
        found = *found.text ? found : rb_attribute_value(implied, one->name);
        const char *value = *found.text ? found.text : one->usual;
        if (value && (is_keyed || !one->is_of_keys)) {
            append(&all, one->name, value);
        }
    }
    return all;
}

rb_attributes rb_attributes_other_than(const char *words, const char *usual) {
    rb_attributes others = {""};
    for (const char *at = words; *at; at = next_word(at)) {
        rb_name_text word;
        snprintf(word.text, sizeof word.text, "%.*s", (int)strcspn(at, " "), at);
        if (!rb_lists_word(usual, word.text)) {
            append(&others, word.text, "");
        }
    }
    return others;
}
