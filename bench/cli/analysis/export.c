#include "analyze/convert/export.h"
#include "analyze/cases/doubt.h"
#include "analyze/cases/pool.h"
#include "cli/analysis/arguments.h"
#include "cli/commands.h"
#include "cli/options.h"
#include "support/output_file.h"

#include <stdlib.h>

static const char usage[] = "Usage: reducebench export [OPTIONS] RUN.csv...\n\n"
                            "Converts the timed cases of a run to JSON for another tool.";

static const char *const format_names[] = {"google-benchmark", "github-action-benchmark",
                                           "bencher"};
static rb_exporter *const exporters[] = {rb_export_google, rb_export_github, rb_export_bencher};

static void keep_timed(rb_row_list *cases) {
    size_t timed = 0;
    size_t findings = 0;
    size_t doubted = 0;
    for (size_t i = 0; i < cases->count; i++) {
        findings += rb_status_is_finding(cases->items[i]->status);
        if (rb_status_is_timed(cases->items[i]->status)) {
            doubted += rb_row_doubt(cases->items[i]) != NULL;
            cases->items[timed++] = cases->items[i];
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
    const rb_strings files = rb_parse_options(argc, argv, usage, options);
    if (files.count == 0) {
        rb_fail(RB_EXIT_USAGE, "export needs a results file");
    }
    rb_exporter *write = exporters[rb_format_option(format, format_names, RB_COUNT(format_names))];

    rb_table table = {0};
    for (size_t i = 0; i < files.count; i++) {
        rb_read_results(&table, files.items[i]);
    }
    rb_share_doubts(table.items, table.count);
    rb_table pooled = {0};
    rb_row_list cases;
    rb_error error;
    if (!rb_pool_cases(table.items, table.count, "the input", &pooled, &cases, &error)) {
        rb_fail(RB_EXIT_USAGE, "%s", error.message);
    }
    keep_timed(&cases);
    rb_output_file file = rb_output_open(output);
    write(file.stream, cases);
    rb_output_commit(&file);

    free(cases.items);
    rb_table_free(&pooled);
    rb_table_free(&table);
    free(files.items);
    return RB_EXIT_OK;
}
