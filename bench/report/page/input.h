/* What a report is made from, and where it goes. */
#pragma once

#include "support/memory.h"
#include "table/row.h"

typedef struct rb_report_input {
    const rb_row *rows; /* at least one */
    size_t count;
    rb_strings paths;
    const size_t *ends; /* the rows of file i end before ends[i] */
    const char *folder;
    bool pdf;
} rb_report_input;
