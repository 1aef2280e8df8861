#pragma once

#include "registry/registry.h"

/* Checks a user's operator, its declaration and then its laws, and exits if either is at fault. */
void rb_register_operator(rb_registry *registry, const rb_operator *declared,
                          const rb_library *library, double timeout_s);

/* Whether a user's operator has this name. */
bool rb_has_operator(const rb_registry *registry, const char *name);
