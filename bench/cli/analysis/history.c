#include "analyze/history/history.h"
#include "analyze/gate/compare.h"
#include "cli/analysis/arguments.h"
#include "table/read/shape_cells.h"

static const char usage[] =
    "Usage: reducebench history [OPTIONS] RUN.csv...\n\n"
    "Finds the commits at which each case's time changed, and slow drift over many runs.\n"
    "Cases that broke, became yardsticks or vanished come first, as findings.";

static rb_history_writer *const writers[] = {rb_write_history_text, rb_write_history_json};

static bool has_repeated_case(const rb_history *history) {
    RB_EACH_AT(series, *history) {
        if (series->count > 1) {
            return true;
        }
    }
    RB_EACH_AT(finding, history->findings) {
        if (finding->after || finding->until) {
            return true;
        }
    }
    return false;
}

rb_exit rb_history_command(int argc, char **argv) {
    rb_history_options settings = {0};
    const char *threshold = NULL;
    const char *format = NULL;
    const char *output = "-";
    bool strict = false;
    const rb_option options[] = {
        RB_THRESHOLD_OPTION(threshold),
        {"keep-order", NULL, "take the runs in the order given, not by timestamp",
         .flag = &settings.keep_order},
        {"strict", NULL, "exit with 1 if a finding still stands", .flag = &strict},
        {"format", "NAME", "text (default) or json", .text = &format},
        RB_OUTPUT_OPTION(output),
        {0}};
    const rb_strings files = rb_parse_arguments(argc, argv, usage, options, NULL);
    settings.threshold = rb_threshold_option(threshold, RB_DEFAULT_THRESHOLD);
    rb_history_writer *write = writers[rb_format_option(format, RB_STRINGS("text", "json"))];

    const rb_rows rows = rb_read_results(files).all;
    rb_infer_strides(rows.items, rows.count, rows.items, rows.count);
    rb_history history;
    rb_error error;
    if (!rb_find_history(rows, settings, &history, &error)) {
        rb_fail(RB_EXIT_USAGE, "%s", error.message);
    }
    if (!has_repeated_case(&history)) {
        rb_fail(RB_EXIT_USAGE, "no case is timed in two runs on one model of device");
    }
    rb_output_file file = rb_output_open(output);
    write(file.stream, &history);
    rb_output_commit(&file);
    return strict && rb_open_findings(history.findings) > 0 ? RB_EXIT_FINDING : RB_EXIT_OK;
}
