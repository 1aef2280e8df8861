/* --plugin: a strategy or an operator, as a shared library or as source; and the baselines. */
#pragma once

#include "process/target.h"
#include "registry/registry.h"

/* Exits with the cause if a file can't be used, if an operator breaks a law, or if no file has a
 * use for the build options. */
void rb_load_plugins(rb_registry *registry, const rb_strings *paths,
                     const rb_build_options *options, const rb_target *target, double timeout_s);

/* Those that a --strategies list asks for, unless a plug-in has taken the name. */
void rb_load_baselines(rb_registry *registry, const char *strategies, double timeout_s);
