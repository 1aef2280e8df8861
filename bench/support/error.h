/* Exit statuses, and the two ways to report a failure: hand it back, or end the program. */
#pragma once

#include <stdbool.h>

#define RB_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

typedef enum rb_exit {
    RB_EXIT_OK = 0,
    RB_EXIT_FINDING = 1, /* a wrong result, a crash, a regression */
    RB_EXIT_USAGE = 2,   /* bad usage or input */
    RB_EXIT_MACHINE = 3  /* this machine can't do what was asked */
} rb_exit;

typedef struct rb_error {
    char message[1024];
} rb_error;

/* Returns false, so that a parser can end with `return rb_error_set(...)`. */
bool rb_error_set(rb_error *error, const char *format, ...) RB_PRINTF(2);

/* One line on standard error, with control characters replaced. */
void rb_notice(const char *format, ...) RB_PRINTF(1);
_Noreturn void rb_fail(rb_exit status, const char *format, ...) RB_PRINTF(2);

/* A worker process hands its last words to its supervisor instead. The handler must not return. */
void rb_on_failure(void (*handler)(rb_exit status, const char *message));

/* A full disk or a lack of memory is the machine's fault; any other errno is the user's. */
rb_exit rb_exit_for_errno(int error_number);
