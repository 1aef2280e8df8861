/* Arguments that the analysis commands share. Each function ends the program on a mistake. */
#pragma once

#include "support/memory.h"
#include "table/read/reader.h"

#define RB_THRESHOLD_OPTION(variable)                                                              \
    {"threshold", "PERCENT", "the smallest change that matters (default 2)", .text = &(variable)}

#define RB_OUTPUT_OPTION(variable)                                                                 \
    {"output", "FILE", "write there, not to standard output", .text = &(variable), .letter = 'o'}

/* "2" or "2%" gives 0.02. */
double rb_threshold_option(const char *text);

/* The place of `text` among `names`; 0 when it is NULL. */
size_t rb_format_option(const char *text, const char *const *names, size_t count);

/* Appends a file's rows as they stand. */
void rb_read_rows(rb_table *table, const char *path);

/* The same for judging them: fills in their ceilings, and says if the file is partial. */
void rb_read_results(rb_table *table, const char *path);
