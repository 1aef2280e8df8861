#include "support/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static void *or_fail(void *memory) {
    if (!memory) {
        rb_fail(RB_EXIT_MACHINE, "out of host memory");
    }
    return memory;
}

void *rb_allocate(size_t count, size_t size) {
    return or_fail(calloc(count ? count : 1, size));
}

void *rb_make_room(void *items, size_t count, size_t size) {
    /* The capacity is always the next power of two, so it needs no field of its own. */
    const bool full = (count & (count - 1)) == 0;
    return or_fail(full ? reallocarray(items, count ? 2 * count : 1, size) : items);
}

char *rb_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = NULL;
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return or_fail(length < 0 ? NULL : text);
}

void rb_add_strings(rb_strings *list, const char *const *strings) {
    for (; *strings; strings++) {
        RB_APPEND(list, *strings);
    }
}

void *rb_keep(void *memory) {
    static struct {
        void **items;
        size_t count;
    } kept;
    RB_APPEND(&kept, memory);
    return memory;
}
