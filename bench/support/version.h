/* Facts about this build. cmake/WriteVersion.cmake generates the definitions. */
#pragma once

extern const char rb_version[];
extern const char rb_commit[];
/* The compilers and libraries, a line each. */
extern const char rb_built_with[];
