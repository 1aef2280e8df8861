/* Tells one version of a file or a command from another. Not proof against forgery. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Each mixes more into `hash`. */
void rb_hash_text(uint64_t *hash, const char *text);
bool rb_hash_file(uint64_t *hash, const char *path); /* false if it can't be read */

/* Mixes in the names and contents of all files under a folder, wherever that is. */
bool rb_hash_tree(uint64_t *hash, const char *folder);
