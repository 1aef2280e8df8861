/* Checks that files are the shards of one sweep, each exactly once. */
#pragma once

#include "table/row.h"

typedef struct rb_part {
    const char *name;
    const rb_row *rows;
    size_t count; /* 0 for a shard that had no cases */
} rb_part;

typedef struct rb_merge_options {
    bool allow_missing, allow_other_device;
} rb_merge_options;

/* Names every missing, duplicate or mismatched part on standard error. False if any of those is
 * not allowed. `is_whole` says whether every shard is there and finished. */
bool rb_check_parts(const rb_part *parts, size_t count, rb_merge_options options, bool *is_whole);
