/* Runs other programs, never through a shell. They end with this process, however it ends, and so
 * do the programs that they start. */
#pragma once

#include <sys/types.h>

/* Starts argv[0], found on PATH, in `folder` (NULL for the current one). Its output goes to our
 * standard error. Returns -1, with errno set, when it can't be started. */
pid_t rb_program_start(const char *const *argv, const char *folder);

/* The same, with its standard output and error going to these files. */
pid_t rb_program_start_into(const char *const *argv, const char *folder, int output, int errors);

/* A file in memory, so that a full disk loses nothing of what a program prints. Reading closes it,
 * and gives text that the caller frees. */
int rb_capture_open(void);
char *rb_capture_read(int capture);

/* Runs it to its end, and returns all that it printed, which the caller frees. NULL, with errno
 * set, when it can't be started. */
char *rb_program_output(const char *const *argv, const char *folder);

/* The exit status, or 128 plus the signal that ended it. */
int rb_program_wait(pid_t program);

/* The same for whichever child ends next, which it returns; -1 if there is none. */
pid_t rb_program_wait_any(int *status);

/* The process group that those programs are in. */
pid_t rb_program_group(void);
