#include "support/error.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static void (*failure_handler)(rb_exit status, const char *message);

#define FORMAT_INTO(error, format)                                                                 \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        vsnprintf((error)->message, sizeof(error)->message, format, arguments);                    \
        va_end(arguments);                                                                         \
    } while (0)

bool rb_error_set(rb_error *error, const char *format, ...) {
    FORMAT_INTO(error, format);
    return false;
}

void rb_notice(const char *format, ...) {
    rb_error line;
    FORMAT_INTO(&line, format);
    for (char *c = line.message; *c; c++) {
        if (iscntrl((unsigned char)*c)) {
            *c = '?';
        }
    }
    fprintf(stderr, "reducebench: %s\n", line.message);
}

void rb_fail(rb_exit status, const char *format, ...) {
    rb_error line;
    FORMAT_INTO(&line, format);
    if (failure_handler) {
        failure_handler(status, line.message);
    }
    rb_notice("%s", line.message);
    exit((int)status);
}

void rb_on_failure(void (*handler)(rb_exit status, const char *message)) {
    failure_handler = handler;
}

rb_exit rb_exit_for_errno(int error_number) {
    switch (error_number) {
    case ENOSPC:
    case EDQUOT:
    case EFBIG:
    case EIO:
    case ENOMEM: return RB_EXIT_MACHINE;
    default: return RB_EXIT_USAGE;
    }
}
