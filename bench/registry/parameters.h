/* A strategy's named parameters. Each combination of their values is a variant: a copy of the
 * strategy whose `parameters` give one value each, sorted by name. The macros that it was compiled
 * with are among them. */
#pragma once

#include "registry/registry.h"

/* Replaces each chosen entry that has parameters with its variants. `given` holds each --param,
 * whose values replace the declared ones. Exits with the cause on any mistake. */
void rb_make_variants(rb_registry *registry, const rb_strings *given);
