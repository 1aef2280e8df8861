/* RFC 4180 output. The caller checks the stream for errors. */
#pragma once

#include "table/row.h"

#include <stdio.h>

void rb_write_header(FILE *stream);
void rb_write_row(FILE *stream, const rb_row *row);

/* Text that a spreadsheet would take for a formula is written after an apostrophe, as is text
 * that starts with one. Readers drop an apostrophe that stands before such text. */
bool rb_text_needs_apostrophe(const char *text);
