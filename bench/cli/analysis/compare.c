#include "analyze/compare_formats.h"
#include "cli/analysis/arguments.h"
#include "cli/commands.h"
#include "cli/options.h"
#include "support/output_file.h"

#include <stdlib.h>

static const char usage[] =
    "Usage: reducebench compare [OPTIONS] BASE.csv NEW.csv\n\n"
    "Gives each case a verdict. Exits with 1 if one got slower, broke, failed the battery, became\n"
    "inaccurate or non-repeatable, or is now missing or skipped; and if a run is partial, or too\n"
    "thin to decide.";

static const char *const format_names[] = {"text", "markdown", "json", "junit"};
static rb_comparison_writer *const writers[] = {
    rb_write_comparison_text, rb_write_comparison_markdown, rb_write_comparison_json,
    rb_write_comparison_junit};

rb_exit rb_compare_command(int argc, char **argv) {
    rb_compare_options settings = {0};
    const char *threshold = NULL;
    const char *format = NULL;
    const char *output = "-";
    bool all = false;
    const rb_option options[] = {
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
        RB_OUTPUT_OPTION(output),
        {0}};
    const rb_strings files = rb_parse_options(argc, argv, usage, options);
    if (files.count != 2) {
        rb_fail(RB_EXIT_USAGE, "compare takes two files, BASE.csv and NEW.csv");
    }
    settings.threshold = rb_threshold_option(threshold);
    rb_comparison_writer *write =
        writers[rb_format_option(format, format_names, RB_COUNT(format_names))];

    rb_table base = {0};
    rb_table new = {0};
    rb_read_results(&base, files.items[0]);
    rb_read_results(&new, files.items[1]);
    rb_refuse_if_input(output);
    rb_comparison comparison;
    rb_error error;
    if (!rb_compare(base.items, base.count, new.items, new.count, settings, &comparison, &error)) {
        rb_fail(RB_EXIT_USAGE, "can't compare %s with %s: %s", files.items[0], files.items[1],
                error.message);
    }
    rb_output_file file = rb_output_open(output);
    write(file.stream, &comparison, all);
    rb_output_commit(&file);

    const bool fails = comparison.failures || comparison.undecided_fails;
    rb_comparison_free(&comparison);
    rb_table_free(&base);
    rb_table_free(&new);
    free(files.items);
    return fails ? RB_EXIT_FINDING : RB_EXIT_OK;
}
