#pragma once

#include "support/error.h"
#include "table/read/table.h"

/* Checks that a row's cells make sense together, and gives a lone time its one round. */
bool rb_finish_row(rb_table *table, rb_row *row, rb_error *error);
