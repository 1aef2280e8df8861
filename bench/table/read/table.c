#include "table/read/table.h"

#include "support/arena.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_WORDS = 8192 };

void *rb_table_allocate(rb_table *table, size_t size) {
    const size_t words = (size + sizeof(double) - 1) / sizeof(double);
    if (!table->block || table->free_words < words) {
        table->free_words = words > BLOCK_WORDS ? words : BLOCK_WORDS;
        table->block = rb_arena_allocate(table->free_words, sizeof(double));
    }
    table->free_words -= words;
    return &table->block[table->free_words];
}

static int by_text(const void *a, const void *b) {
    return strcmp(a, b);
}

const char *rb_table_text(rb_table *table, const char *text) {
    const char **place = tsearch(text, &table->texts, by_text);
    if (!place) {
        rb_fail(RB_EXIT_MACHINE, "out of host memory");
    }
    if (*place == text) { /* just added */
        const size_t size = strlen(text) + 1;
        *place = memcpy(rb_table_allocate(table, size), text, size);
    }
    return *place;
}

static void leave_text(__attribute__((unused)) void *text) {}

void rb_table_free(rb_table *table) {
    tdestroy(table->texts, leave_text);
    free(table->items);
    *table = (rb_table){0};
}
