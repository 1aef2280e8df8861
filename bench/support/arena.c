#include "support/arena.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Each is an allocation of its own, so that a sanitizer still sees its ends. */
static struct {
    void **items;
    size_t count, room;
} blocks;

static void *keep_if_failing(void *block) {
    if (blocks.count == blocks.room) {
        blocks.items = rb_make_room(blocks.items, blocks.room++, sizeof *blocks.items);
    }
    return blocks.items[blocks.count++] = block;
}

void *rb_arena_allocate(size_t count, size_t size) {
    return keep_if_failing(rb_allocate(count, size));
}

size_t rb_arena_mark(void) {
    return blocks.count;
}

void rb_arena_release(size_t mark) {
    while (blocks.count > mark) {
        free(blocks.items[--blocks.count]);
    }
}

void *rb_arena_make_room(void *items, size_t count, size_t size) {
    if (count == 0) {
        return rb_arena_allocate(1, size);
    }
    const bool full = (count & (count - 1)) == 0;
    return full ? memcpy(rb_arena_allocate(2 * count, size), items, count * size) : items;
}

void rb_add_once(rb_strings *names, const char *name) {
    if (*name && !rb_is_listed(*names, name)) {
        RB_ADD(names, name);
    }
}

char *rb_text_from(const char *format, va_list arguments) {
    char *text = NULL;
    if (vasprintf(&text, format, arguments) < 0) {
        rb_fail(RB_EXIT_MACHINE, "out of host memory");
    }
    return keep_if_failing(text);
}

char *rb_text(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = rb_text_from(format, arguments);
    va_end(arguments);
    return text;
}

const char *rb_wrapped(const char *before, const char *text, const char *after) {
    return text && *text ? RB_JOIN("", before, text, after) : "";
}

const char *rb_join(const char *separator, rb_strings texts) {
    size_t size = 1;
    for (size_t i = 0; i < texts.count; i++) {
        size += texts.items[i] ? strlen(texts.items[i]) + strlen(separator) : 0;
    }
    char *joined = rb_arena_allocate(size, 1), *end = joined;
    for (size_t i = 0; i < texts.count; i++) {
        if (texts.items[i] && *texts.items[i]) {
            end = stpcpy(stpcpy(end, end > joined ? separator : ""), texts.items[i]);
        }
    }
    return joined;
}
