#include "sweep/parameters.h"

#include "sweep/lists.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

enum { MOST_VARIANTS = 10000 };

typedef struct parameter {
    const char *name;
    rb_numbers values;
    bool is_declared;
} parameter;

typedef struct parameters {
    parameter *items;
    size_t count;
} parameters;

static parameter *find(const parameters *list, const char *name) {
    for (size_t i = 0; i < list->count; i++) {
        if (strcmp(list->items[i].name, name) == 0) {
            return &list->items[i];
        }
    }
    return NULL;
}

static void add_parameter(parameters *list, const char *word, const char *origin) {
    size_t length = 0;
    while (isalnum((unsigned char)word[length]) || word[length] == '_') {
        length++;
    }
    if (length == 0 || isdigit((unsigned char)*word) || word[length] != '=') {
        rb_fail(RB_EXIT_USAGE, "%s: '%s' is not a name and its values, such as TILE=128,256",
                origin, word);
    }
    const char *name = rb_keep(rb_format("%.*s", (int)length, word));
    if (find(list, name)) {
        rb_fail(RB_EXIT_USAGE, "%s: %s comes twice; list its values together", origin, name);
    }
    const char *option = rb_keep(rb_format("param %s", name));
    RB_APPEND(list, (parameter){name, rb_parse_counts(option, word + length + 1, 0, INT64_MAX)});
}

static int by_name(const void *left, const void *right) {
    return strcmp(((const parameter *)left)->name, ((const parameter *)right)->name);
}

static parameters declared_by(const rb_strategy *strategy) {
    parameters list = {0};
    const char *origin = rb_keep(rb_format("the parameters of '%s'", strategy->name));
    char *rest = NULL;
    for (char *word = strtok_r(rb_keep(rb_format("%s", strategy->parameters)), " ", &rest); word;
         word = strtok_r(NULL, " ", &rest)) {
        add_parameter(&list, word, origin);
    }
    if (list.count) {
        qsort(list.items, list.count, sizeof *list.items, by_name);
    }
    return list;
}

/* The last parameter changes fastest. */
static const char *variant_text(const parameters *list, size_t variant) {
    const char *text = "";
    for (size_t i = list->count; i-- > 0;) {
        const parameter *one = &list->items[i];
        text = rb_keep(rb_format("%s=%" PRId64 "%s%s", one->name,
                                 one->values.items[variant % one->values.count], *text ? " " : "",
                                 text));
        variant /= one->values.count;
    }
    return text;
}

static void add_variants(rb_registry *registry, rb_entry entry, const parameters *asked) {
    const parameters list = entry.chosen ? declared_by(&entry.strategy) : (parameters){0};
    size_t variants = 1;
    for (size_t i = 0; i < list.count; i++) {
        parameter *instead = find(asked, list.items[i].name);
        if (instead) {
            instead->is_declared = true;
            list.items[i].values = instead->values;
        }
        variants *= list.items[i].values.count;
        if (variants > MOST_VARIANTS) {
            rb_fail(RB_EXIT_USAGE, "'%s' has more than %d variants; narrow them with --param",
                    entry.strategy.name, MOST_VARIANTS);
        }
    }
    for (size_t variant = 0; variant < variants; variant++) {
        entry.strategy.parameters = variant_text(&list, variant);
        RB_APPEND(registry, entry);
    }
    free(list.items);
}

void rb_make_variants(rb_registry *registry, const rb_strings *given) {
    parameters asked = {0};
    for (size_t i = 0; i < given->count; i++) {
        add_parameter(&asked, given->items[i], "--param");
    }
    rb_entry *entries = registry->items;
    const size_t count = registry->count;
    registry->items = NULL;
    registry->count = 0;
    for (size_t i = 0; i < count; i++) {
        add_variants(registry, entries[i], &asked);
    }
    free(entries);
    for (size_t i = 0; i < asked.count; i++) {
        if (!asked.items[i].is_declared) {
            rb_fail(RB_EXIT_USAGE, "--param: no chosen strategy declares %s (see reducebench list)",
                    asked.items[i].name);
        }
    }
    free(asked.items);
}
