#include "analyze/output.h"

#include <math.h>

json_t *rb_json_number(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

static int put(const char *bytes, size_t size, void *stream) {
    return fwrite_unlocked(bytes, 1, size, stream) == size ? 0 : -1;
}

void rb_write_json(FILE *stream, json_t *value) {
    if (!value) {
        rb_fail(RB_EXIT_MACHINE, "out of host memory");
    }
    json_dump_callback(value, put, stream, JSON_ENCODE_ANY | JSON_REAL_PRECISION(9));
    json_decref(value);
}

/* A < could end a page's script. */
static bool needs_escape(char c) {
    return (unsigned char)c < ' ' || c == '"' || c == '\\' || c == '<';
}

void rb_write_json_characters(FILE *stream, const char *text) {
    for (const char *end = text;; text = ++end) {
        while (!needs_escape(*end)) {
            end++;
        }
        fwrite_unlocked(text, 1, (size_t)(end - text), stream);
        if (!*end) {
            return;
        }
        fprintf(stream, "\\u%04x", (unsigned)*end);
    }
}
