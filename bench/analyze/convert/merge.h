/* Checks that files are the shards of one sweep, each exactly once. */
#pragma once

#include "analyze/cases/row_list.h"

typedef struct rb_merge_options {
    bool allow_missing, allow_other_device;
} rb_merge_options;

/* Names every missing, duplicate or mismatched part on standard error. False if any of those is
 * not allowed. `is_whole` says whether every shard is there and finished. */
bool rb_check_parts(rb_files parts, rb_merge_options options, bool *is_whole);
