/* A source file, compiled once for each combination of --define's values. */
#pragma once

#include "compile/compiler.h"

/* A macro with several values is swept only in a file that mentions it, itself or in a header; the
 * names of those go into `swept`. At least one library is built, or the program exits. The list
 * lasts as long as the process. */
rb_compilations rb_compile_variants(const char *source, const rb_build_options *options,
                                    const rb_target *target, rb_strings *swept);
