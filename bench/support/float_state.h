/* A plug-in may change the rounding mode or flush subnormals, as one built with -ffast-math does
 * when it is loaded. Its own code keeps that state, as it would in a user's program, and the
 * driver's never sees it. */
#pragma once

/* Round any of a strategy's code, loading included. Too slow to go inside a timed stretch. */
void rb_use_strategy_floats(void);
void rb_use_driver_floats(void);

/* First in each OpenMP region of the driver, since strategies use the same threads. */
void rb_reset_thread_floats(void);
