#include "report/page/report.h"
#include "cli/analysis/selection.h"
#include "cli/commands.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "Usage: reducebench report RESULTS.csv... -o FOLDER [OPTIONS]\n\n"
    "Writes FOLDER/index.html, which needs no other file, and each figure as SVG and PNG.\n"
    "The files may be different suites, cards or commits.";

rb_exit rb_report_command(int argc, char **argv) {
    rb_filter filter = {0};
    const char *folder = NULL, *format = NULL;
    const rb_option options[] = {
        {"output", "FOLDER", "where to write", .text = &folder, .letter = 'o'},
        {"format", "pdf", "write each figure as PDF too", .text = &format},
        RB_FILTER_OPTIONS(filter),
        {0},
    };
    const rb_strings paths = rb_parse_options(argc, argv, usage, options);
    if (format && strcmp(format, "pdf") != 0) {
        rb_fail(RB_EXIT_USAGE, "--format: '%s' is not pdf; SVG and PNG are always written", format);
    }
    if (paths.count > 0 && (!folder || !*folder)) {
        rb_fail(RB_EXIT_USAGE, "name a folder for the report with -o");
    }
    size_t *ends = rb_allocate(paths.count, sizeof *ends);
    rb_table table = rb_read_selection(paths, &filter, ends);
    const rb_report_input input = {table.items, table.count, paths, ends, folder, format != NULL};
    rb_error error;
    const bool drawn = rb_write_report(&input, &error);
    printf("%s/index.html\n", folder);
    if (!drawn) {
        rb_notice("%s", error.message);
    }
    rb_table_free(&table);
    free(ends);
    free(paths.items);
    return drawn ? RB_EXIT_OK : RB_EXIT_MACHINE;
}
