/* The folder of compiled code, which runs share. A file in it is never changed or replaced. */
#pragma once

/* Made if it is missing. */
const char *rb_cache_folder(void);

/* A path in it, without an extension, that no other call or process gets. */
const char *rb_private_cache_path(void);

/* Gives a finished private file its lasting path, unless another run was first. */
void rb_keep_in_cache(const char *private_path, const char *path);

/* Waits until no other run holds the lock, so that runs which start together compile only once.
 * Closing the result releases it. */
int rb_lock_cache(void);
