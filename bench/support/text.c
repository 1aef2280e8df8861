#include "support/text.h"

#include "support/error.h"

size_t rb_character_count(const char *text) {
    size_t count = 0;
    for (; *text; text++) {
        count += ((unsigned char)*text & 0xc0) != 0x80;
    }
    return count;
}

FILE *rb_open_in_memory(char **text, size_t *size) {
    FILE *stream = open_memstream(text, size);
    if (!stream) {
        rb_fail(RB_EXIT_MACHINE, "out of host memory");
    }
    return stream;
}
