/* Memory that is never freed piece by piece: it lasts until the process ends, or until a release.
 * An analysis command runs once, so its results can share text and lists with no owner. */
#pragma once

#include "support/memory.h"

#include <stdarg.h>

/* Zeroed. */
void *rb_arena_allocate(size_t count, size_t size) RB_NEVER_NULL;

/* A release frees all that was allocated since its mark, the growth of older lists included. */
size_t rb_arena_mark(void);
void rb_arena_release(size_t mark);

/* As RB_APPEND and rb_list_once, for lists in the arena. One list must not see both kinds. */
#define RB_ADD(list, ...) RB_APPEND_WITH(rb_arena_make_room, list, __VA_ARGS__)
void *rb_arena_make_room(void *items, size_t count, size_t size) RB_NEVER_NULL;
void rb_add_once(rb_strings *names, const char *name);

/* As printf. */
char *rb_text(const char *format, ...) RB_PRINTF(1) RB_NEVER_NULL;
char *rb_text_from(const char *format, va_list arguments) RB_NEVER_NULL;

/* The text between the other two; "" if it is empty or NULL. */
const char *rb_wrapped(const char *before, const char *text, const char *after) RB_NEVER_NULL;

/* The texts that are neither empty nor NULL, with the separator between them. */
const char *rb_join(const char *separator, rb_strings texts) RB_NEVER_NULL;
#define RB_JOIN(separator, ...) rb_join(separator, RB_STRINGS(__VA_ARGS__))
