/* What the cells `keys` and `attrs` say of a reduction by key. */
#pragma once

#include "analyze/cases/group.h"

/* "zipf" for "zipf-4096", or the name of a file of keys. */
const char *rb_kind_of_keys(const rb_row *row);

/* 0 without keys, and for a file of keys without the attribute `bins`. */
int64_t rb_bins(const rb_row *row);

/* The manual's order, from uniform keys on, and then files by name. */
int rb_key_kind_order(const char *a, const char *b);
