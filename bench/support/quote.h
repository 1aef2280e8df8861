#pragma once

#include <stdio.h>

/* Writes a space and then the word, in quotes if a POSIX shell would need them. */
void rb_write_shell_word(FILE *stream, const char *word);
