/* UTF-8 text in memory. */
#pragma once

#include <stdio.h>

size_t rb_character_count(const char *text);

/* open_memstream, or the end of the program. */
FILE *rb_open_in_memory(char **text, size_t *size);
