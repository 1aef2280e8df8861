#include "table/read/table.h"

#include "support/memory.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_WORDS = 8192 };

struct rb_table_storage {
    struct rb_table_storage *older;
    size_t free_words;
    double words[];
};

void *rb_table_allocate(rb_table *table, size_t size) {
    const size_t words = (size + sizeof(double) - 1) / sizeof(double);
    struct rb_table_storage *block = table->storage;
    if (!block || block->free_words < words) {
        const size_t capacity = words > BLOCK_WORDS ? words : BLOCK_WORDS;
        block = rb_allocate(1, sizeof *block + capacity * sizeof(double));
        block->older = table->storage;
        block->free_words = capacity;
        table->storage = block;
    }
    block->free_words -= words;
    return &block->words[block->free_words];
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
    while (table->storage) {
        struct rb_table_storage *older = table->storage->older;
        free(table->storage);
        table->storage = older;
    }
    free(table->items);
    *table = (rb_table){0};
}
