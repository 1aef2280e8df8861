/* A failure may depend on what the process did before, so the command that is printed for it is
 * tried first. */
#pragma once

#include "verify/failure.h"

/* Tries its cases in turn, each alone in a fresh worker. The first that fails there replaces its
 * account, with a likely cause. False if the user interrupted that. */
bool rb_confirm_failure(const rb_verification *verification, rb_failure *failure);
