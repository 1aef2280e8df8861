/* --keys and --attr, and the columns of --cases that say the same. */
#pragma once

#include "cases/request.h"

/* A word such as zipf-4096, or a file of keys, which is loaded once. */
bool rb_parse_keys(const char *word, rb_key_source *source, rb_error *error);

/* Checks words such as "key=int64 bins=2^10" against the operation, and gives our spelling of them,
 * sorted by name. */
bool rb_parse_attributes(const char *words, const rb_operation *operation, bool is_keyed,
                         const char **checked, rb_error *error);

/* Whether the keys suit the tensor. */
bool rb_check_keyed_tensor(const rb_tensor *tensor, const rb_key_source *keys, rb_error *error);

/* The rest exit with the cause on any mistake. Once the operations are known, this crosses the
 * shapes with --keys and --attr, and keeps the operations that can take them. */
void rb_cross_with_operands(rb_request *request);
