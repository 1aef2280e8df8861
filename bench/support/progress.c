#include "support/progress.h"

#include "support/clock.h"

#include <stdio.h>
#include <unistd.h>

enum { BAR_WIDTH = 24, SECONDS_BETWEEN_LINES = 5 };

rb_progress rb_progress_start(void) {
    const double now = rb_seconds();
    return (rb_progress){.on_terminal = isatty(STDERR_FILENO), .start = now, .last_line = now};
}

void rb_progress_show(rb_progress *progress, double done, const char *activity) {
    const double now = rb_seconds();
    char left[48] = "";
    if (done > 0.03) {
        const int seconds = (int)((now - progress->start) * (1 - done) / done) + 1;
        snprintf(left, sizeof left, ", about %d:%02d left", seconds / 60, seconds % 60);
    }
    if (progress->on_terminal) {
        fputs("\r[", stderr);
        for (int cell = 0; cell < BAR_WIDTH; cell++) {
            fputc(cell + 1 <= done * BAR_WIDTH ? '#' : '.', stderr);
        }
        fprintf(stderr, "] %3.0f%% %s%s\033[K", 100 * done, activity, left);
    } else if (now - progress->last_line >= SECONDS_BETWEEN_LINES) {
        progress->last_line = now;
        fprintf(stderr, "%3.0f%% %s%s\n", 100 * done, activity, left);
    }
}

void rb_progress_clear(const rb_progress *progress) {
    if (progress->on_terminal) {
        fputs("\r\033[K", stderr);
    }
}
