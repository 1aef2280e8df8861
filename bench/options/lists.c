#include "options/lists.h"

#include "model/names.h"
#include "model/shape_text.h"
#include "model/sizes.h"

#include <ctype.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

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
        const bool all = strcasecmp(words.items[i], "all") == 0;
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

/* The end of the number at `start`, if it is digits in groups of three that more likely make one
 * count than several: as 1,048,576 or 1,000 does by a leading zero, or 16,384 by being a power of
 * two. 64,128,256 is a list. */
static const char *end_of_grouped(const char *start, bool starts_item, int64_t most) {
    static const char digits[] = "0123456789";
    const char *end = start + strspn(start, digits);
    if (end - start > 3 || *start == '0') {
        return NULL;
    }
    int64_t value = strtoll(start, NULL, 10);
    const char *found = NULL;
    for (; *end == ',' && strspn(end + 1, digits) == 3 && value <= INT64_MAX / 1001; end += 4) {
        value = 1000 * value + strtoll(end + 1, NULL, 10);
        /* In 64x16,384x64 both sides are shapes as they stand. */
        const bool leaves_a_count = starts_item || !end[4] || end[4] == ',';
        if (found || end[1] == '0' ||
            (leaves_a_count && value <= most && (value & (value - 1)) == 0)) {
            found = end + 4;
        }
    }
    return found;
}

void rb_refuse_thousands(const char *option, const char *text, int64_t most) {
    for (const char *at = text; at && *at; at++) {
        const bool starts_item = at == text || at[-1] == ',' || at[-1] == ' ';
        const bool starts_count = starts_item || strchr("xX.:-+", at[-1]);
        const char *end = starts_count && isdigit((unsigned char)*at)
                              ? end_of_grouped(at, starts_item, most)
                              : NULL;
        if (end) {
            rb_fail(RB_EXIT_USAGE,
                    "--%s: '%.*s' is ambiguous, as commas separate a list's items; write one count "
                    "without them, or put a space after each comma of a list",
                    option, (int)(end - at), at);
        }
    }
}

static _Noreturn void refuse_count(const char *option, const char *word, const rb_error *error) {
    rb_tensor tensor;
    rb_error unused;
    if (strcmp(option, "sizes") == 0 && rb_parse_shape(word, &tensor, &unused) && *word != '0') {
        rb_fail(RB_EXIT_USAGE,
                "--sizes: '%s' is a shape; write --shapes %s, with --axes -1 for rows", word,
                rb_shape_text(&tensor).text);
    }
    rb_fail(RB_EXIT_USAGE, "--%s: %s", option, error->message);
}

rb_numbers rb_parse_counts(const char *option, const char *text, int64_t least, int64_t most) {
    rb_numbers counts = {0};
    rb_refuse_thousands(option, text, most);
    const rb_strings words = rb_split_list(option, text);
    for (size_t i = 0; i < words.count; i++) {
        rb_numbers parsed = {0};
        rb_error error;
        if (least == 1 && strcasecmp(words.items[i], "auto") == 0) {
            rb_append_unique(&counts, 0);
        } else if (!rb_parse_sizes(words.items[i], &parsed, &error)) {
            refuse_count(option, words.items[i], &error);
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

bool rb_pattern_chooses(const char *pattern, const char *name, bool only_when_named) {
    const bool hidden = only_when_named && strcspn(pattern, "*?[") < strcspn(name, "-");
    return !hidden && fnmatch(pattern, name, FNM_CASEFOLD) == 0;
}

bool rb_names_file(const char *word) {
    const char *extension = strrchr(word, '.');
    return extension && isalpha((unsigned char)extension[1]);
}
