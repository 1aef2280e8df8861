/* UTF-8 text, in memory and on its way out. */
#pragma once

#include "support/arena.h"

#include <stdio.h>

size_t rb_character_count(const char *text);

/* open_memstream, or the end of the program. */
FILE *rb_open_in_memory(char **text, size_t *size);

/* Text from a results file stays text in each format. */
typedef void rb_text_writer(FILE *stream, const char *text);

/* For a terminal or a log: control characters become spaces. */
rb_text_writer rb_write_plain;
/* As code, so that it can't mention a user or make a link; safe in a table's cell. */
rb_text_writer rb_write_markdown;
/* For an element or a quoted attribute. */
rb_text_writer rb_write_xml;

/* Writes `markup` with each {} replaced by the next text, through `write`. */
void rb_fill(FILE *stream, rb_text_writer *write, const char *markup, rb_strings texts);
#define RB_FILL(stream, write, markup, ...) rb_fill(stream, write, markup, RB_STRINGS(__VA_ARGS__))

/* As printf, through rb_write_plain, and then a line end. */
void rb_write_line(FILE *stream, const char *format, ...) RB_PRINTF(2);

/* After a space. The width is in characters, where printf's is in bytes. */
void rb_write_right_aligned(FILE *stream, const char *text, int width);

/* "a, b or c". Past `most`, the rest are counted. It is in the arena. */
const char *rb_list_text(rb_strings items, const char *before_last, size_t most);
