/* The HTML page and its figures. */
#pragma once

#include "analyze/cases/row_list.h"

/* The files have at least one row. Returns false if gnuplot is missing or fails: the page is then
 * written without its figures. Ends the program if a file can't be written. */
bool rb_write_report(rb_files files, const char *folder, bool pdf, rb_error *error);
