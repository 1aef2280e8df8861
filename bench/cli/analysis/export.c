#include "analyze/convert/export.h"
#include "analyze/cases/doubt.h"
#include "analyze/cases/pool.h"
#include "cli/analysis/arguments.h"

static const char usage[] = "Usage: reducebench export [OPTIONS] RUN.csv...\n\n"
                            "Converts the timed cases of a run to JSON for another tool.";

static rb_exporter *const exporters[] = {rb_export_google, rb_export_github, rb_export_bencher};

static void keep_timed(rb_row_list *cases) {
    size_t timed = 0;
    size_t findings = 0;
    size_t doubted = 0;
    RB_EACH(row, *cases) {
        findings += rb_status_is_finding(row->status);
        if (rb_status_is_timed(row->status)) {
            doubted += rb_row_doubt(row) != NULL;
            cases->items[timed++] = row;
        }
    }
    cases->count = timed;
    if (timed == 0) {
        rb_fail(RB_EXIT_USAGE, "there is no timed case to export");
    }
    if (findings) {
        rb_notice("cases left out as wrong, crashed or timed out: %zu", findings);
    }
    if (doubted) {
        rb_notice("cases marked for a failed battery or a time far beyond the ceiling: %zu",
                  doubted);
    }
}

rb_exit rb_export_command(int argc, char **argv) {
    const char *format = NULL;
    const char *output = "-";
    const rb_option options[] = {{"format", "NAME",
                                  "google-benchmark (default), github-action-benchmark or bencher",
                                  .text = &format},
                                 RB_OUTPUT_OPTION(output),
                                 {0}};
    const rb_strings files = rb_parse_arguments(argc, argv, usage, options, NULL);
    rb_exporter *write = exporters[rb_format_option(
        format, RB_STRINGS("google-benchmark", "github-action-benchmark", "bencher"))];

    const rb_rows rows = rb_read_results(files).all;
    rb_share_doubts(rows);
    rb_row_list cases;
    rb_error error;
    if (!rb_pool_cases(rows, "the input", &cases, &error)) {
        rb_fail(RB_EXIT_USAGE, "%s", error.message);
    }
    keep_timed(&cases);
    rb_output_file file = rb_output_open(output);
    write(file.stream, cases);
    rb_output_commit(&file);
    return RB_EXIT_OK;
}
