#include "sweep/lists.h"

#include "check/names.h"
#include "sweep/sizes.h"

#include <inttypes.h>
#include <stdlib.h>

rb_strings rb_split_list(const char *option, const char *text) {
    rb_strings words = {0};
    char *rest = text ? rb_keep(rb_format("%s", text)) : NULL;
    while (rest) {
        char *word = strsep(&rest, ",");
        word += strspn(word, " ");
        for (size_t length = strlen(word); length && word[length - 1] == ' ';) {
            word[--length] = '\0';
        }
        if (!*word) {
            rb_fail(RB_EXIT_USAGE, "--%s: '%s' has an empty item", option, text);
        }
        RB_APPEND(&words, word);
    }
    rb_keep((void *)words.items);
    return words;
}

rb_numbers rb_parse_names(const char *option, const char *text, const char *const *names,
                          size_t count) {
    rb_numbers places = {0};
    const rb_strings words = rb_split_list(option, text);
    for (size_t i = 0; i < words.count; i++) {
        const int place = rb_find_name(names, count, words.items[i]);
        const bool all = strcmp(words.items[i], "all") == 0;
        const char *choices = "all";
        for (size_t name = 0; name < count && place < 0; name++) {
            choices = rb_keep(rb_format("%s, %s", choices, names[name]));
            rb_append_unique(&places, (int64_t)name);
        }
        if (place >= 0) {
            rb_append_unique(&places, place);
        } else if (!all) {
            rb_fail(RB_EXIT_USAGE, "--%s: '%s' is not one of %s", option, words.items[i], choices);
        }
    }
    rb_keep(places.items);
    return places;
}

rb_numbers rb_parse_counts(const char *option, const char *text, int64_t least, int64_t most) {
    rb_numbers counts = {0};
    const rb_strings words = rb_split_list(option, text);
    for (size_t i = 0; i < words.count; i++) {
        rb_numbers parsed = {0};
        rb_error error;
        if (least == 1 && strcmp(words.items[i], "auto") == 0) {
            rb_append_unique(&counts, 0);
        } else if (!rb_parse_sizes(words.items[i], &parsed, &error)) {
            rb_fail(RB_EXIT_USAGE, "--%s: %s", option, error.message);
        }
        for (size_t k = 0; k < parsed.count; k++) {
            if (parsed.items[k] < least || parsed.items[k] > most) {
                rb_fail(RB_EXIT_USAGE, "--%s: %" PRId64 " is not from %" PRId64 " to %" PRId64,
                        option, parsed.items[k], least, most);
            }
            rb_append_unique(&counts, parsed.items[k]);
        }
        free(parsed.items);
    }
    rb_keep(counts.items);
    return counts;
}
