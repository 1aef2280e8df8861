#include "options/settings.h"

#include "options/lists.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

static const char *read_name(const char *word, bool needs_values, const char *origin) {
    size_t length = 0;
    while (isalnum((unsigned char)word[length]) || word[length] == '_') {
        length++;
    }
    if (length == 0 || isdigit((unsigned char)*word) ||
        (word[length] != '=' && (word[length] || needs_values))) {
        rb_fail(RB_EXIT_USAGE, "%s: '%s' is not a name and its values, such as TILE=128,256",
                origin, word);
    }
    return rb_keep(rb_format("%.*s", (int)length, word));
}

static void add_counts(rb_strings *values, const char *option, const char *list) {
    const rb_numbers counts = rb_parse_counts(option, list, 0, INT64_MAX);
    for (size_t i = 0; i < counts.count; i++) {
        rb_list_once(values, rb_keep(rb_format("%" PRId64, counts.items[i])));
    }
}

rb_setting rb_read_parameter(const char *word, const char *origin) {
    rb_setting read = {read_name(word, true, origin)};
    add_counts(&read.values, rb_keep(rb_format("param %s", read.name)), strchr(word, '=') + 1);
    rb_keep((void *)read.values.items);
    return read;
}

/* Other numbers stay as they are written, since to C 1e6 and 010 are not 1000000 and 10. */
static bool is_range_or_power(const char *value) {
    return isdigit((unsigned char)*value) && (strstr(value, "..") || strchr(value, '^'));
}

static bool is_one_word(const char *value) {
    while (*value && !isspace((unsigned char)*value) && !iscntrl((unsigned char)*value)) {
        value++;
    }
    return !*value;
}

static rb_setting with_words(rb_setting read, const char *word, const char *option) {
    option = rb_keep(rb_format("%s %s", option, read.name));
    const char *equals = strchr(word, '=');
    const rb_strings values = rb_split_list(option, equals ? equals + 1 : "1");
    for (size_t i = 0; i < values.count; i++) {
        if (!is_one_word(values.items[i])) {
            rb_fail(RB_EXIT_USAGE, "--%s: '%s' is not one word; give it a name in the source",
                    option, values.items[i]);
        }
        if (is_range_or_power(values.items[i])) {
            add_counts(&read.values, option, values.items[i]);
        } else {
            rb_list_once(&read.values, values.items[i]);
        }
    }
    rb_keep((void *)read.values.items);
    return read;
}

rb_setting *rb_find_setting(const rb_settings *settings, const char *name) {
    for (size_t i = 0; i < settings->count; i++) {
        if (strcmp(settings->items[i].name, name) == 0) {
            return &settings->items[i];
        }
    }
    return NULL;
}

rb_setting rb_read_words(const char *word, const char *option) {
    return with_words((rb_setting){read_name(word, true, rb_keep(rb_format("--%s", option)))}, word,
                      option);
}

rb_setting rb_read_macro(const char *word, const char *origin) {
    return with_words((rb_setting){read_name(word, false, origin)}, word, "define");
}

void rb_add_setting(rb_settings *settings, rb_setting setting, const char *origin) {
    if (rb_find_setting(settings, setting.name)) {
        rb_fail(RB_EXIT_USAGE, "%s: %s comes twice; list its values together", origin,
                setting.name);
    }
    RB_APPEND(settings, setting);
    for (size_t i = settings->count - 1;
         i > 0 && strcmp(settings->items[i - 1].name, setting.name) > 0; i--) {
        settings->items[i] = settings->items[i - 1];
        settings->items[i - 1] = setting;
    }
}

size_t rb_combination_count(const rb_settings *settings) {
    size_t count = 1;
    for (size_t i = 0; i < settings->count && count <= RB_MOST_VARIANTS; i++) {
        count *= settings->items[i].values.count;
    }
    return count;
}

const char *rb_combination(const rb_settings *settings, size_t number) {
    const char *text = "";
    for (size_t i = settings->count; i-- > 0;) {
        const rb_setting *one = &settings->items[i];
        text =
            rb_keep(rb_format("%s=%s%s%s", one->name, one->values.items[number % one->values.count],
                              *text ? " " : "", text));
        number /= one->values.count;
    }
    return text;
}
