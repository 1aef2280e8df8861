/* The header of a .safetensors file: its length in 8 bytes, then a JSON object with each tensor's
 * dtype, shape and data_offsets. It has a parser of its own, since measuring builds without
 * jansson. */
#pragma once

#include "cases/stored_array.h"

bool rb_is_safetensors(const unsigned char *bytes, size_t size);

/* `name` may be NULL if the file has one tensor. */
bool rb_describe_safetensors(const unsigned char *bytes, size_t size, const char *name,
                             rb_stored_array *stored, rb_error *error);
