/* A user's own array, from a .npy or a .safetensors file. The contents say which it is. */
#pragma once

#include "model/problem.h"
#include "support/error.h"

typedef enum rb_array_use {
    RB_AS_DATA,    /* flattened in C order */
    RB_AS_OFFSETS, /* likewise, but of any integer type, and widened to RB_I64 */
    RB_AS_KEYS,    /* one list of any integer type */
    RB_AS_TENSOR   /* in the file's own order, which the array's `tensor` describes */
} rb_array_use;

typedef struct rb_array_request {
    rb_array_use use;
    const char *type, *tensor; /* as --types and --tensor give them, or NULL */
} rb_array_request;

/* The caller frees `data` and `name`. */
bool rb_parse_array(const unsigned char *bytes, size_t size, rb_array_request request,
                    rb_array *array, rb_error *error);
bool rb_load_array(const char *path, rb_array_request request, rb_array *array, rb_error *error);
