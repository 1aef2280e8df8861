/* Writes a file so that its old contents stay until the new ones are whole. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

typedef struct rb_output_file {
    FILE *stream;
    const char *path;
    char *target;    /* `path` with its links followed */
    char *temporary; /* NULL for "-", a pipe or a device, which are written in place */
} rb_output_file;

/* Notes a file that this command reads. Opening it for output, by any name or link, then ends the
 * program. The program's own file needs no note. */
void rb_protect_input(const char *path);

/* The same refusal, ahead of time or for a file that another program will write. */
void rb_refuse_if_input(const char *path);

/* A path of "-" is standard output. On any failure these end the program, naming the cause. */
rb_output_file rb_output_open(const char *path);
void rb_output_commit(rb_output_file *file);
void rb_output_abandon(rb_output_file *file);

/* Commits, but first moves any file that is there to the first free name of TARGET.kept-1,
 * TARGET.kept-2 and so on. Returns that name, which the caller frees, or NULL. */
char *rb_output_commit_keeping_old(rb_output_file *file);

/* Commits, and once that is on the disk removes what was kept, by this process or an earlier one.
 */
void rb_output_commit_dropping_kept(rb_output_file *file);

/* Fails now if a commit would, on a full disk too, but leaves the path as it was. Until this
 * process ends, the same call in any other fails, as one would replace the other's work. */
void rb_output_try(const char *path);
/* Removes the lock that this took. An exit does so too. */
void rb_output_unlock(void);

/* False for "-", a pipe or a device, which can be written only once. */
bool rb_output_is_replaceable(const char *path);
