#pragma once

/* A path such as "share/reducebench/gnuplot" or "include", under the build folder or the
 * installation prefix, wherever that has been moved. The caller frees it. */
char *rb_resource_path(const char *relative);

/* Makes a folder and its parents, or ends the program. */
void rb_make_folder(const char *path);

/* What follows the last slash. */
const char *rb_file_name(const char *path);
