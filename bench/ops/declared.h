/* From a plug-in's declaration to an operation. */
#pragma once

#include "model/problem.h"

/* Adds it to the operations, unless the same is there. Exits with the cause if it is unfit. */
const rb_operation *rb_declare(const rb_declaration *declaration, const struct rb_library *library,
                               const char *origin);
