#include "analyze/gate/formats.h"
#include "analyze/gate/pair.h"
#include "cli/analysis/arguments.h"
#include "table/read/shape_cells.h"

static const char usage[] =
    "Usage: reducebench compare [OPTIONS] BASE.csv NEW.csv\n"
    "       reducebench compare [OPTIONS] --pair A=B BASE.csv [NEW.csv]\n\n"
    "Gives each case a verdict. Exits with 1 if one got slower, broke, failed the battery, became\n"
    "inaccurate or non-repeatable, or is now missing or skipped; and if a run is partial, or too\n"
    "thin to decide.";

static rb_comparison_writer *const writers[] = {
    rb_write_comparison_text, rb_write_comparison_markdown, rb_write_comparison_json,
    rb_write_comparison_junit};

/* The rows of each pair's first or second strategy. */
static rb_rows side_of_pairs(const rb_file *file, rb_strings pairs, bool second) {
    const rb_groups groups = rb_group_rows(file->rows);
    rb_rows side = {0};
    for (size_t i = 0; i < pairs.count; i++) {
        const char *pair = pairs.items[i], *equals = strchr(pair, '=');
        if (!equals || equals == pair || !equals[1]) {
            rb_fail(RB_EXIT_USAGE, "--pair: '%s' is not two strategies, such as cub=onepass", pair);
        }
        const char *name = second ? equals + 1 : rb_text("%.*s", (int)(equals - pair), pair);
        if (!rb_take_side(groups, name, pair, &side)) {
            rb_fail(RB_EXIT_USAGE, "--pair: %s has no results of '%s'", file->path, name);
        }
    }
    return side;
}

rb_exit rb_compare_command(int argc, char **argv) {
    rb_compare_options settings = {0};
    const char *threshold = NULL;
    const char *format = NULL;
    const char *output = "-";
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
        {"all", NULL, "list every case, also those that are the same", .flag = &settings.lists_all},
        RB_OUTPUT_OPTION(output),
        {0}};
    const rb_strings files = rb_parse_arguments(argc, argv, usage, options, &filter);
    rb_keep((void *)pairs.items);
    if (files.count != 2 && !(files.count == 1 && pairs.count > 0)) {
        rb_fail(RB_EXIT_USAGE, "compare takes two files, BASE.csv and NEW.csv, or one with --pair");
    }
    settings.threshold = rb_threshold_option(threshold, RB_DEFAULT_THRESHOLD);
    settings.judges_chained = filter.names_modes;
    rb_comparison_writer *write =
        writers[rb_format_option(format, RB_STRINGS("text", "markdown", "json", "junit"))];

    const size_t last = files.count - 1;
    rb_files read[2];
    for (size_t i = 0; i <= last; i++) {
        read[i] = rb_read_results((rb_strings){&files.items[i], 1});
        rb_apply_filter(&filter, &read[i]);
    }
    rb_rows base = read[0].all, new = read[last].all;
    rb_infer_strides(base.items, base.count, new.items, new.count);
    rb_infer_strides(new.items, new.count, base.items, base.count);
    if (pairs.count > 0) {
        base = side_of_pairs(read[0].items, pairs, false);
        new = side_of_pairs(read[last].items, pairs, true);
    }
    rb_refuse_if_input(output);
    rb_comparison comparison;
    rb_error error;
    if (!rb_compare(base, new, settings, &comparison, &error)) {
        rb_fail(RB_EXIT_USAGE, "can't compare %s with %s: %s", files.items[0], files.items[last],
                error.message);
    }
    rb_output_file file = rb_output_open(output);
    write(file.stream, &comparison);
    rb_output_commit(&file);
    return comparison.failures || comparison.undecided_fails ? RB_EXIT_FINDING : RB_EXIT_OK;
}
