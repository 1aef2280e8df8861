/* Lists of counts: 1000, 1e6, 2^20, 2^20+1, 64Mi, 5k, and ranges. 2^10..2^28 doubles, 2^10..2^28:4
 * multiplies by 4, and 0..100:+10 adds 10. */
#pragma once

#include "model/shape.h"
#include "support/memory.h"

/* Appends the counts that the list doesn't have yet. The caller frees `items`, on failure too. */
bool rb_parse_sizes(const char *text, rb_numbers *sizes, rb_error *error);

/* Reads one count and moves past it. Negative if there is none, and above RB_LARGEST_SIZE if it is
 * too large. */
int64_t rb_read_count(const char **at);

void rb_append_unique(rb_numbers *numbers, int64_t number);
