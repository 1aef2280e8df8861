#include "compile/messages.h"

#include "support/memory.h"

#include <string.h>

/* As gcc, clang, nvcc, ptxas and the linker word them. */
static const char *const error_marks[] = {"error:",  "error #",     "error  ",
                                          "fatal  ", "cannot find", "undefined reference"};

static const char *const machine_marks[] = {"No space left on device",
                                            "Disk quota exceeded",
                                            "File too large",
                                            "File size limit exceeded",
                                            "Read-only file system",
                                            "Input/output error",
                                            "Stale file handle",
                                            "Too many open files",
                                            "Resource temporarily unavailable",
                                            "Cannot allocate memory",
                                            "out of memory",
                                            "memory exhausted",
                                            "Memory allocation failure",
                                            "Killed",
                                            "signal terminated program",
                                            "terminated with signal",
                                            "died due to signal",
                                            "Cannot create temporary file",
                                            "unable to make temporary file",
                                            "Could not open output file",
                                            "could not be opened",
                                            "error while writing"};

/* An error's quoted source, which may say anything, is indented. */
static const char *find_first(const char *messages, const char *const *marks, size_t count) {
    for (const char *line = messages; *line;) {
        const size_t length = strcspn(line, "\n");
        for (size_t i = 0; *line != ' ' && i < count; i++) {
            if (memmem(line, length, marks[i], strlen(marks[i]))) {
                return rb_keep(rb_format("%.*s", (int)length, line));
            }
        }
        line += length + (line[length] != '\0');
    }
    return NULL;
}

const char *rb_machine_error(const char *messages) {
    return find_first(messages, machine_marks, RB_COUNT(machine_marks));
}

const char *rb_first_error(const char *messages) {
    const char *first = NULL;
    for (size_t i = 0; i < RB_COUNT(error_marks); i++) {
        const char *mark = strstr(messages, error_marks[i]);
        first = mark && (!first || mark < first) ? mark : first;
    }
    const char *start = first ? first : messages;
    while (start > messages && start[-1] != '\n' && start[-1] != '/') {
        start--;
    }
    return *start ? rb_keep(rb_format("%.*s", (int)strcspn(start, "\n"), start))
                  : "the compiler gave no message";
}

bool rb_says_redefined(const char *messages, const char *macro) {
    /* Older gcc, newer gcc in two locales, and clang. */
    static const char *const forms[][2] = {{"\"", "\" redefined"},
                                           {"'", "' redefined"},
                                           {"‘", "’ redefined"},
                                           {"'", "' macro redefined"}};
    bool found = false;
    for (size_t i = 0; i < RB_COUNT(forms); i++) {
        found |=
            strstr(messages, rb_keep(rb_format("%s%s%s", forms[i][0], macro, forms[i][1]))) != NULL;
    }
    return found;
}
