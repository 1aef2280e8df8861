/* What is read out of a compiler's messages. */
#pragma once

#include <stdbool.h>

/* The first error, without its file's folder. It lasts as long as the process. */
const char *rb_first_error(const char *messages);

/* The line that blames the machine and not the source, such as for a full disk; or NULL. */
const char *rb_machine_error(const char *messages);

/* Whether a file has replaced the value that the command line gave the macro. */
bool rb_says_redefined(const char *messages, const char *macro);
