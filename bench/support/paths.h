#pragma once

#include <stdbool.h>

/* The program's file. Inside Python that is not the process's own, so it has to be set. */
const char *rb_program_path(void);
void rb_set_program_path(const char *path);

/* A path such as "share/reducebench/gnuplot" or "include", under the build folder or the
 * installation prefix, wherever that has been moved. The caller frees it. */
char *rb_resource_path(const char *relative);

/* The library with the measuring half and every built-in strategy. */
const char *rb_driver_path(void);

/* Makes a folder and its parents, or ends the program. */
void rb_make_folder(const char *path);

/* A regular one, or a link to one. */
bool rb_is_file(const char *path);

/* What follows the last slash. */
const char *rb_file_name(const char *path);

/* Up to any zero byte; empty if the file can't be read. The caller frees it. */
char *rb_read_text(const char *path);
