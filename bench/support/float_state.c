#include "support/float_state.h"

#include <fenv.h>

/* One is enough, as a worker runs one plug-in at most. */
static fenv_t kept;
static const fenv_t *of_strategy = FE_DFL_ENV;

void rb_use_strategy_floats(void) {
    fesetenv(of_strategy);
}

void rb_use_driver_floats(void) {
    fegetenv(&kept);
    of_strategy = &kept;
    fesetenv(FE_DFL_ENV);
}

void rb_reset_thread_floats(void) {
    fesetenv(FE_DFL_ENV);
}
