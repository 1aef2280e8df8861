/* The header of NumPy's .npy files, in format versions 1 to 3. */
#pragma once

#include "cases/stored_array.h"

/* True also for a file that ends inside the magic string. */
bool rb_is_npy(const unsigned char *bytes, size_t size);

/* `type` is what --types names, or NULL. It is needed where the file says only `V2` or `V1`. */
bool rb_describe_npy(const unsigned char *bytes, size_t size, const char *type,
                     rb_stored_array *stored, rb_error *error);
