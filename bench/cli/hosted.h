#pragma once

#include "registry/python.h"

/* The driver's `main`. argv[0] is the program's path. `load` is NULL outside Python. */
typedef int rb_hosted_entry(int argc, char **argv, rb_python_loader *load);
RB_EXPORT rb_hosted_entry rb_hosted_main;
