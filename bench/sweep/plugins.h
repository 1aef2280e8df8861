/* --plugin: a strategy or an operator, as a shared library or as source. */
#pragma once

#include "sweep/registry.h"
#include "sweep/target.h"

/* Exits with the cause if the file can't be used, or if an operator breaks a law. */
void rb_load_plugin(rb_registry *registry, const char *path, const rb_target *target,
                    double timeout_s);
