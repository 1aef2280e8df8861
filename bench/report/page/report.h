/* The HTML page and its figures. */
#pragma once

#include "report/page/input.h"

/* Returns false if gnuplot is missing or fails: the page is then written without its figures. Ends
 * the program if a file can't be written. */
bool rb_write_report(const rb_report_input *input, rb_error *error);
