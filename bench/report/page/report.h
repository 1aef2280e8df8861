/* The HTML page and its figures. */
#pragma once

#include "support/memory.h"
#include "table/row.h"

typedef struct rb_report_input {
    const rb_row *rows; /* at least one */
    size_t count;
    rb_strings paths;
    const size_t *ends; /* the rows of file i end before ends[i] */
    const char *folder;
    bool pdf;
} rb_report_input;

/* Returns false if gnuplot is missing or fails: the page is then written without its figures. Ends
 * the program if a file can't be written. */
bool rb_write_report(const rb_report_input *input, rb_error *error);
