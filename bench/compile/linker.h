/* Which files a link reads: libraries, objects and scripts, however they are found. */
#pragma once

#include "compile/build_options.h"
#include "compile/toolchain.h"
#include "support/memory.h"

/* Asks the linker, with an empty source in the plug-in's place, once for each toolchain and
 * options. `folder` is where the compiler runs. None if the link stops short. */
rb_strings rb_linker_inputs(const rb_toolchain *toolchain, bool is_cuda,
                            const rb_build_options *options, const rb_build_arguments *added,
                            const char *folder);
