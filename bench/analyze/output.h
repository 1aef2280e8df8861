/* What the commands' output formats share. Text from a results file stays text in each. */
#pragma once

#include "support/text.h"
#include "support/units.h"

#include <jansson.h>
#include <stdio.h>

typedef void rb_text_writer(FILE *stream, const char *text);

/* For a terminal or a log: control characters become spaces. */
rb_text_writer rb_write_plain;
/* As code, so that it can't mention a user or make a link; safe in a table's cell. */
rb_text_writer rb_write_markdown;
/* For an element or a quoted attribute. */
rb_text_writer rb_write_xml;

/* "+3.1%" for 1.031. */
rb_short_text rb_change_text(double ratio);

/* null where the value is not finite. */
json_t *rb_json_number(double value);

/* Writes the value on one line and releases it. Long lists go out an item at a time. */
void rb_write_json(FILE *stream, json_t *value);

/* Precedes the value with a line end, and with a comma unless it is the first. */
void rb_write_json_item(FILE *stream, size_t index, json_t *value);
