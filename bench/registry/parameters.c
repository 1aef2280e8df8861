#include "registry/parameters.h"

#include "options/settings.h"
#include "support/quote.h"

#include <stdlib.h>

/* Its parameters, with the values that were asked for in place of its own. Notes those in `used`.
 */
static rb_settings parameters_of(const rb_strategy *strategy, const rb_settings *asked,
                                 rb_strings *used) {
    rb_settings settings = {0};
    const char *origin = rb_keep(rb_format("the parameters of '%s'", strategy->name));
    const rb_strings words = rb_split_at_spaces(strategy->parameters);
    for (size_t i = 0; i < words.count; i++) {
        const rb_setting own = rb_read_parameter(words.items[i], origin);
        const rb_setting *instead = rb_find_setting(asked, own.name);
        rb_add_setting(&settings, instead ? *instead : own, origin);
        rb_list_once(used, own.name);
    }
    return settings;
}

static void add_macros(rb_settings *settings, const rb_entry *entry) {
    const rb_strings words = rb_split_at_spaces(entry->library ? entry->library->macros : "");
    for (size_t i = 0; i < words.count; i++) {
        const rb_setting macro = rb_read_macro(words.items[i], "--define");
        if (rb_find_setting(settings, macro.name)) {
            rb_fail(RB_EXIT_USAGE, "--define: %s is a parameter of '%s', so --param sets it",
                    macro.name, entry->strategy.name);
        }
        rb_add_setting(settings, macro, "--define");
    }
}

static void add_variants(rb_registry *registry, rb_entry entry, const rb_settings *asked,
                         rb_strings *used) {
    rb_settings settings = {0};
    if (entry.chosen) {
        settings = parameters_of(&entry.strategy, asked, used);
        add_macros(&settings, &entry);
    }
    const size_t variants = rb_combination_count(&settings);
    if (variants > RB_MOST_VARIANTS) {
        rb_fail(RB_EXIT_USAGE, "'%s' has more than %d variants; narrow them with --param",
                entry.strategy.name, RB_MOST_VARIANTS);
    }
    entry.has_siblings |= variants > 1;
    for (size_t variant = 0; variant < variants; variant++) {
        entry.strategy.parameters = rb_combination(&settings, variant);
        RB_APPEND(registry, entry);
    }
    free(settings.items);
}

void rb_make_variants(rb_registry *registry, const rb_strings *given) {
    rb_settings asked = {0};
    for (size_t i = 0; i < given->count; i++) {
        rb_add_setting(&asked, rb_read_parameter(given->items[i], "--param"), "--param");
    }
    rb_strings used = {0};
    rb_entry *entries = registry->items;
    const size_t count = registry->count;
    registry->items = NULL;
    registry->count = 0;
    for (size_t i = 0; i < count; i++) {
        add_variants(registry, entries[i], &asked, &used);
    }
    free(entries);
    for (size_t i = 0; i < asked.count; i++) {
        if (!rb_is_listed(used, asked.items[i].name)) {
            rb_fail(RB_EXIT_USAGE,
                    "--param: no chosen strategy declares %s (see reducebench list); a macro takes "
                    "--define",
                    asked.items[i].name);
        }
    }
    free((void *)used.items);
    free(asked.items);
}
