/* Without some of the axis columns, rows of different cases look like repeats of one. */
#pragma once

#include "table/read/header.h"
#include "table/read/table.h"

typedef struct rb_lost_axes {
    char names[96];           /* of the columns that the header lacks; empty if it has all */
    bool lacks_old;           /* one of them is in every version's files */
    struct rb_seen_row *seen; /* a hash table of the rows under this header */
    size_t count, capacity;
} rb_lost_axes;

/* `lost` starts zeroed and can be used again. */
void rb_find_lost_axes(rb_lost_axes *lost, const rb_header *header);

/* Refuses the table's last row if nothing tells it from an earlier one, and it is no copy. */
bool rb_check_last_row(rb_lost_axes *lost, const rb_table *table, size_t line, rb_error *error);

void rb_lost_axes_free(rb_lost_axes *lost);
