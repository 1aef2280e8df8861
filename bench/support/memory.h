/* Host allocation that ends the program when memory runs out. Release everything with free(). */
#pragma once

#include "support/error.h"

#include <stddef.h>
#include <stdint.h>

#define RB_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define RB_NEVER_NULL __attribute__((returns_nonnull))

/* Zeroed. */
void *rb_allocate(size_t count, size_t size) RB_NEVER_NULL;
/* For memory from elsewhere, ahead of its first use. */
void rb_ask_for_huge_pages(void *memory, size_t bytes);

/* Makes room for element number `count` of an array that only this function has sized. */
void *rb_make_room(void *items, size_t count, size_t size) RB_NEVER_NULL;

/* For any struct with `items` and `count` that starts zeroed. */
#define RB_APPEND(list, ...) RB_APPEND_WITH(rb_make_room, list, __VA_ARGS__)
#define RB_APPEND_WITH(make_room, list, ...)                                                       \
    do {                                                                                           \
        (list)->items =                                                                            \
            make_room((void *)(list)->items, (list)->count, sizeof(__typeof__(*(list)->items)));   \
        (list)->items[(list)->count] = __VA_ARGS__;                                                \
        (list)->count++;                                                                           \
    } while (0)

/* Copies the first item over the others. */
void rb_repeat(void *items, size_t count, size_t size);

char *rb_format(const char *format, ...) RB_PRINTF(1) RB_NEVER_NULL;

/* Takes over memory that is to last as long as the process, and returns it. */
void *rb_keep(void *memory);

typedef struct rb_numbers {
    int64_t *items;
    size_t count;
} rb_numbers;

/* Borrows its strings. */
typedef struct rb_strings {
    const char **items;
    size_t count;
} rb_strings;

/* A list of its arguments, which lasts to the end of the block. */
#define RB_STRINGS(...)                                                                            \
    ((rb_strings){(const char *[]){__VA_ARGS__}, RB_COUNT(((const char *[]){__VA_ARGS__}))})

/* Appends up to the first NULL. */
void rb_add_strings(rb_strings *list, const char *const *strings);
#define RB_ADD_STRINGS(list, ...) rb_add_strings(list, (const char *const[]){__VA_ARGS__, NULL})

void rb_add_list(rb_strings *list, rb_strings more);

bool rb_is_listed(rb_strings names, const char *name);

/* Adds a name that is neither empty nor listed. */
void rb_list_once(rb_strings *names, const char *name);

/* For lists too long for that: sorts the names and drops repeats; and looks one up in the result,
 * giving `count` if it is not there. */
void rb_sort_names(rb_strings *names);
size_t rb_place_among_sorted(rb_strings names, const char *name);
