/* The options that give shapes: --sizes, --shapes, --order, --axes, --segments, --input and
 * --cases. Each function exits with the cause on any mistake. */
#pragma once

#include "cases/request.h"

/* Fills in the shapes, the segments and the file, and the file's type. `sizes` is the default. */
void rb_list_shapes(rb_request *request, const char *sizes);

/* Once the operations are known. Lists the lines of --cases, and keeps only their operations and
 * types. */
void rb_list_cases(rb_request *request);

/* Says which shapes an operation can't have, and exits if that leaves no case. */
void rb_note_misfits(const rb_request *request);
