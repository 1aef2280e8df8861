/* A strategy's descriptor, as the rest of the driver takes it. */
#pragma once

#include <reducebench/strategy.h>

/* A copy with its defaults filled in. Exits with the cause, naming `origin`, if it is unfit. */
rb_strategy rb_checked_strategy(const rb_strategy *strategy, const char *origin);

/* Exits unless the name is fit for a command line, a file name and a CSV cell. */
void rb_check_name(const char *name, const char *origin);

/* Once all plug-ins are loaded, as any may declare one. */
void rb_require_known_operations(const rb_strategy *strategy, const char *origin);
