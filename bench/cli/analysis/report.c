#include "report/page/report.h"
#include "cli/analysis/arguments.h"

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
        {0},
    };
    const rb_strings paths = rb_parse_arguments(argc, argv, usage, options, &filter);
    if (format && strcmp(format, "pdf") != 0) {
        rb_fail(RB_EXIT_USAGE, "--format: '%s' is not pdf; SVG and PNG are always written", format);
    }
    if (!folder || !*folder) {
        rb_fail(RB_EXIT_USAGE, "name a folder for the report with -o");
    }
    rb_error error;
    const bool drawn =
        rb_write_report(rb_read_selection(paths, &filter), folder, format != NULL, &error);
    printf("%s/index.html\n", folder);
    if (!drawn) {
        rb_notice("%s", error.message);
    }
    return drawn ? RB_EXIT_OK : RB_EXIT_MACHINE;
}
