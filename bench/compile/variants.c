#include "compile/variants.h"

#include "compile/depfile.h"
#include "support/paths.h"

#include <stdlib.h>

static bool mentions(const char *source, const rb_build_options *options, const rb_target *target,
                     const char *macro, rb_strings *files) {
    if (rb_file_mentions(source, macro)) {
        return true;
    }
    if (!files->count) {
        *files = rb_files_of(&(rb_compilation){.source = source,
                                               .options = options,
                                               .macros = rb_combination(&options->macros, 0),
                                               .may_fail = true},
                             target);
    }
    bool found = files->count == 0; /* they can't be listed, so any might */
    for (size_t i = 0; i < files->count && !found; i++) {
        found = rb_file_mentions(files->items[i], macro);
    }
    return found;
}

static rb_settings macros_for(const char *source, const rb_build_options *options,
                              const rb_target *target, rb_strings *swept) {
    rb_settings macros = {0};
    rb_strings files = {0};
    for (size_t i = 0; i < options->macros.count; i++) {
        const rb_setting *macro = &options->macros.items[i];
        if (macro->values.count == 1 || mentions(source, options, target, macro->name, &files)) {
            RB_APPEND(&macros, *macro);
            rb_list_once(swept, macro->values.count > 1 ? macro->name : "");
        }
    }
    rb_keep(macros.items);
    return macros;
}

static void report_failures(rb_compilations variants) {
    const rb_library *first = NULL;
    size_t failures = 0;
    for (size_t i = 0; i < variants.count; i++) {
        const rb_library *library = variants.items[i].library;
        first = library->failure && !failures++ ? library : first;
    }
    if (first) {
        rb_notice("skipping %zu of the %zu variants of %s, such as %s, which %s", failures,
                  variants.count, rb_file_name(first->origin), first->macros, first->failure);
    }
}

rb_compilations rb_compile_variants(const char *source, const rb_build_options *options,
                                    const rb_target *target, rb_strings *swept) {
    const rb_settings macros = macros_for(source, options, target, swept);
    const size_t count = rb_combination_count(&macros);
    if (count > RB_MOST_VARIANTS) {
        rb_fail(RB_EXIT_USAGE, "%s has more than %d variants; narrow them with --define", source,
                RB_MOST_VARIANTS);
    }
    const rb_compilations variants = {rb_keep(rb_allocate(count, sizeof *variants.items)), count};
    for (size_t i = 0; i < count; i++) {
        variants.items[i] = (rb_compilation){.source = source,
                                             .options = options,
                                             .macros = rb_combination(&macros, i),
                                             .may_fail = count > 1};
    }
    rb_compile(variants.items, count, target);
    report_failures(variants);
    return variants;
}
