/* Memory that lives as long as a table, handed out from large blocks. */
#pragma once

#include "table/read/reader.h"

/* Aligned for a double. */
void *rb_table_allocate(rb_table *table, size_t size);
