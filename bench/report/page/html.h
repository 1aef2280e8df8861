/* Putting text and files into the page. */
#pragma once

#include "support/memory.h"

#include <stdio.h>

/* Writes `markup` with each {} replaced by the next argument, escaped. */
#define RB_HTML(stream, markup, ...)                                                               \
    rb_write_html(stream, markup, (const char *[]){__VA_ARGS__, NULL})
void rb_write_html(FILE *stream, const char *markup, const char *const *texts);

/* "a, b or c", with each name in `markup`. Past RB_MOST_NAMED, the rest are counted. */
enum { RB_MOST_NAMED = 4 };
void rb_write_names(FILE *body, rb_strings names, const char *markup, const char *before_last);

/* Copies a file into a stream, through `put` if that is not NULL, or ends the program. */
void rb_copy_file(const char *path, FILE *stream, void (*put)(int byte, FILE *stream));
