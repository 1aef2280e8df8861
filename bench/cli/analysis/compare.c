#include "analyze/gate/formats.h"
#include "analyze/gate/pair.h"
#include "cli/analysis/arguments.h"
#include "cli/analysis/selection.h"
#include "cli/commands.h"
#include "cli/options.h"
#include "support/output_file.h"
#include "table/read/shape_cells.h"

#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "Usage: reducebench compare [OPTIONS] BASE.csv NEW.csv\n"
    "       reducebench compare [OPTIONS] --pair A=B BASE.csv [NEW.csv]\n\n"
    "Gives each case a verdict. Exits with 1 if one got slower, broke, failed the battery, became\n"
    "inaccurate or non-repeatable, or is now missing or skipped; and if a run is partial, or too\n"
    "thin to decide.";

static const char *const format_names[] = {"text", "markdown", "json", "junit"};
static rb_comparison_writer *const writers[] = {
    rb_write_comparison_text, rb_write_comparison_markdown, rb_write_comparison_json,
    rb_write_comparison_junit};

/* The rows of each pair's first or second strategy. */
static rb_table side_of_pairs(const rb_table *table, const char *path, rb_strings pairs,
                              bool second) {
    rb_table side = {0};
    for (size_t i = 0; i < pairs.count; i++) {
        const char *pair = pairs.items[i], *equals = strchr(pair, '=');
        if (!equals || equals == pair || !equals[1]) {
            rb_fail(RB_EXIT_USAGE, "--pair: '%s' is not two strategies, such as cub=onepass", pair);
        }
        const char *name =
            second ? equals + 1 : rb_keep(rb_format("%.*s", (int)(equals - pair), pair));
        if (!rb_take_side(table, name, pair, &side)) {
            rb_fail(RB_EXIT_USAGE, "--pair: %s has no results of '%s'", path, name);
        }
    }
    return side;
}

rb_exit rb_compare_command(int argc, char **argv) {
    rb_compare_options settings = {0};
    const char *threshold = NULL;
    const char *format = NULL;
    const char *output = "-";
    bool all = false;
    rb_filter filter = {0};
    rb_strings pairs = {0};
    const rb_option options[] = {
        {"pair", "A=B", "judge strategy B with A as its baseline; may be repeated", .many = &pairs},
        RB_THRESHOLD_OPTION(threshold),
        {"strict", NULL, "fail on inconclusive cases too", .flag = &settings.strict},
        {"allow-missing", NULL, "pass baseline cases that are now missing or skipped",
         .flag = &settings.allow_missing},
        {"allow-undecided", NULL, "exit with 0 if a run is too thin to decide, and no case fails",
         .flag = &settings.allow_undecided},
        {"allow-other-device", NULL, "compare runs from different models of device",
         .flag = &settings.allow_other_device},
        {"normalize", NULL, "take each time relative to its own run's yardstick",
         .flag = &settings.normalize},
        {"format", "NAME", "text (default), markdown, json or junit", .text = &format},
        {"all", NULL, "list every case, also those that are the same", .flag = &all},
        RB_FILTER_OPTIONS(filter),
        RB_OUTPUT_OPTION(output),
        {0}};
    const rb_strings files = rb_parse_options(argc, argv, usage, options);
    rb_keep((void *)pairs.items);
    if (files.count != 2 && !(files.count == 1 && pairs.count > 0)) {
        rb_fail(RB_EXIT_USAGE, "compare takes two files, BASE.csv and NEW.csv, or one with --pair");
    }
    settings.threshold = rb_threshold_option(threshold);
    settings.judges_chained = filter.modes != NULL;
    rb_comparison_writer *write =
        writers[rb_format_option(format, format_names, RB_COUNT(format_names))];

    const rb_conditions conditions = rb_parse_filter(&filter);
    rb_table tables[2] = {0}, paired[2] = {0};
    for (size_t i = 0; i < files.count; i++) {
        rb_read_results(&tables[i], files.items[i]);
        rb_select_rows(&tables[i], conditions, files.items[i]);
    }
    const size_t last = files.count - 1;
    for (size_t i = 0; i < files.count; i++) {
        rb_infer_strides(tables[i].items, tables[i].count, tables[last - i].items,
                         tables[last - i].count);
    }
    if (pairs.count > 0) {
        paired[0] = side_of_pairs(&tables[0], files.items[0], pairs, false);
        paired[1] = side_of_pairs(&tables[last], files.items[last], pairs, true);
    }
    const rb_table *sides = pairs.count > 0 ? paired : tables;
    rb_refuse_if_input(output);
    rb_comparison comparison;
    rb_error error;
    if (!rb_compare(sides[0].items, sides[0].count, sides[1].items, sides[1].count, settings,
                    &comparison, &error)) {
        rb_fail(RB_EXIT_USAGE, "can't compare %s with %s: %s", files.items[0], files.items[last],
                error.message);
    }
    rb_output_file file = rb_output_open(output);
    write(file.stream, &comparison, all);
    rb_output_commit(&file);

    const bool fails = comparison.failures || comparison.undecided_fails;
    rb_comparison_free(&comparison);
    for (size_t i = 0; i < RB_COUNT(tables); i++) {
        rb_table_free(&paired[i]);
        rb_table_free(&tables[i]);
    }
    free(files.items);
    return fails ? RB_EXIT_FINDING : RB_EXIT_OK;
}
