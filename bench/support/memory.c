#include "support/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

static void *or_fail(void *memory) {
    if (!memory) {
        rb_fail(RB_EXIT_MACHINE, "out of host memory");
    }
    return memory;
}

/* As NumPy does from the same size. Where the system refuses, small pages only cost more faults. */
void rb_ask_for_huge_pages(void *memory, size_t bytes) {
    const size_t to_page = -(uintptr_t)memory % 4096;
    if (bytes >= (size_t)4 << 20) {
        (void)madvise((char *)memory + to_page, bytes - to_page, MADV_HUGEPAGE);
    }
}

void *rb_allocate(size_t count, size_t size) {
    void *memory = or_fail(calloc(count ? count : 1, size));
    rb_ask_for_huge_pages(memory, count * size);
    return memory;
}

void *rb_make_room(void *items, size_t count, size_t size) {
    /* The capacity is always the next power of two, so it needs no field of its own. */
    const bool full = (count & (count - 1)) == 0;
    return or_fail(full ? reallocarray(items, count ? 2 * count : 1, size) : items);
}

void rb_repeat(void *items, size_t count, size_t size) {
    for (size_t done = 1; done < count; done *= 2) {
        const size_t more = done < count - done ? done : count - done;
        memcpy((char *)items + done * size, items, more * size);
    }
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

void rb_add_list(rb_strings *list, rb_strings more) {
    for (size_t i = 0; i < more.count; i++) {
        RB_APPEND(list, more.items[i]);
    }
}

bool rb_is_listed(rb_strings names, const char *name) {
    for (size_t i = 0; i < names.count; i++) {
        if (strcmp(names.items[i], name) == 0) {
            return true;
        }
    }
    return false;
}

void rb_list_once(rb_strings *names, const char *name) {
    if (*name && !rb_is_listed(*names, name)) {
        RB_APPEND(names, name);
    }
}

static int by_name(const void *first, const void *second) {
    return strcmp(*(const char *const *)first, *(const char *const *)second);
}

void rb_sort_names(rb_strings *names) {
    if (names->count > 1) {
        qsort((void *)names->items, names->count, sizeof *names->items, by_name);
    }
    size_t kept = 0;
    for (size_t i = 0; i < names->count; i++) {
        if (kept == 0 || strcmp(names->items[kept - 1], names->items[i]) != 0) {
            names->items[kept++] = names->items[i];
        }
    }
    names->count = kept;
}

size_t rb_place_among_sorted(rb_strings names, const char *name) {
    const char **found = names.count ? bsearch((const void *)&name, (const void *)names.items,
                                               names.count, sizeof name, by_name)
                                     : NULL;
    return found ? (size_t)(found - names.items) : names.count;
}
