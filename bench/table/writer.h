/* RFC 4180 output. The caller checks the stream for errors. */
#pragma once

#include "table/columns.h"

#include <stdio.h>

void rb_write_header(FILE *stream);
void rb_write_row(FILE *stream, const rb_row *row);

/* For tables other than results. */
void rb_write_text_cell(FILE *stream, const char *text);
void rb_write_real_cell(FILE *stream, double value);

/* As R, pandas or a spreadsheet writes an empty cell. */
bool rb_text_means_empty(const char *text);

/* Text that would be taken for a formula or an empty cell is written after an apostrophe, as is
 * text that starts with one. Readers drop an apostrophe that stands before such text. */
bool rb_text_needs_apostrophe(const char *text);
