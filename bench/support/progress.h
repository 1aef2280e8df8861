/* A bar with the time left on a terminal, and a plain line now and then in a log. */
#pragma once

#include <stdbool.h>

typedef struct rb_progress {
    bool on_terminal;
    double start, last_line;
} rb_progress;

rb_progress rb_progress_start(void);
void rb_progress_show(rb_progress *progress, double done, const char *activity);

/* Takes the bar off the screen, ahead of other output. */
void rb_progress_clear(const rb_progress *progress);
