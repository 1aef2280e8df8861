/* The folder of compiled code and other entries, which runs share. An entry is never changed. */
#pragma once

#include <stdbool.h>

/* Made if it is missing. */
const char *rb_cache_folder(void);

/* Keeps a path in it from being removed while this process or its workers last. */
void rb_cache_hold(const char *path);

/* Whether the entry is there and whole. It is then held, and counts as just used. A damaged one is
 * removed. */
bool rb_cache_has(const char *path);

/* Makes an entry of the text, and its folder. */
void rb_cache_put(const char *path, const char *text);

/* A held path, with this suffix, that no other call or process gets. */
const char *rb_private_cache_path(const char *suffix);

/* Makes an entry of a finished private file, and its folder, unless another run was first. */
void rb_keep_in_cache(const char *private_path, const char *path);

/* Removes what killed runs left, and then the files that were used longest ago until the rest are
 * within the limit. */
void rb_shrink_cache(void);

/* Waits until no other run holds the lock, so that runs which start together compile only once.
 * Closing the result releases it. */
int rb_lock_cache(void);
