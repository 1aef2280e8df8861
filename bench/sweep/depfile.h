/* The state of everything that a compiler read, from the Makefile rule that its -M wrote. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Hashes the listed files' contents, and protects them as inputs. False if the depfile or any of
 * them can't be read. */
bool rb_hash_dependencies(const char *depfile, uint64_t *hash);
