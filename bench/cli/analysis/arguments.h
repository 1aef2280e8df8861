/* Arguments that the analysis commands share. Each function ends the program on a mistake. */
#pragma once

#include "analyze/cases/row_list.h"
#include "cli/analysis/filter.h"
#include "cli/commands.h"
#include "support/output_file.h"
#include "table/read/reader.h"

#define RB_THRESHOLD_OPTION(variable)                                                              \
    {"threshold", "PERCENT", "the smallest change that matters (default 2)", .text = &(variable)}

#define RB_OUTPUT_OPTION(variable)                                                                 \
    {"output", "FILE", "write there, not to standard output", .text = &(variable), .letter = 'o'}

/* Returns the paths, of which there is at least one. With a `filter`, takes its options too. */
rb_strings rb_parse_arguments(int argc, char **argv, const char *usage, const rb_option *options,
                              rb_filter *filter);

/* "2" or "2%" gives 0.02, and NULL the fallback. */
double rb_threshold_option(const char *text, double fallback);

/* The place of `text` among `names`; 0 when it is NULL. */
size_t rb_format_option(const char *text, rb_strings names);

/* The rows as they stand. They last as long as the process. */
rb_files rb_read_files(rb_strings paths);

/* The same for judging them: fills in their ceilings, and says if a file is partial. */
rb_files rb_read_results(rb_strings paths);

/* The same for ranking them: shares their doubts, and leaves those that the filter keeps. */
rb_files rb_read_selection(rb_strings paths, const rb_filter *filter);
