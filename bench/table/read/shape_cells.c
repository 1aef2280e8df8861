#include "table/read/shape_cells.h"

#include "table/read/numbers.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char digits[] = "0123456789";

const char *rb_read_shape(const char *text, rb_plain_text plain) {
    const size_t length = strlen(text);
    for (const char *at = text; length < sizeof(rb_plain_text); at++) {
        const size_t width = strspn(at, digits);
        if (width == 0 || (width > 1 && *at == '0')) {
            break;
        }
        at += width;
        if (!*at) {
            for (size_t i = 0; i <= length; i++) {
                plain[i] = (char)tolower((unsigned char)text[i]);
            }
            return NULL;
        }
        if (*at != 'x' && *at != 'X') {
            break;
        }
    }
    return "is not a shape such as 256x64x56x56";
}

const char *rb_read_axes(const char *text, rb_plain_text plain) {
    static const char *const fault = "is not a list of axes such as 0 2 3";
    bool listed[10] = {false};
    rb_real only;
    /* pandas turns 1 into 1.0 in a column with empty cells. */
    if (!rb_read_real(text, &only) && only.value >= 0 && only.value <= 9 &&
        only.value == (int)only.value) {
        listed[(int)only.value] = true;
    } else {
        for (const char *at = text; *at; at += 1 + strspn(at + 1, " +")) {
            if (strspn(at, digits) != 1 || listed[*at - '0']) {
                return fault;
            }
            listed[*at - '0'] = true;
        }
    }
    char *end = plain;
    for (int axis = 0; axis <= 9; axis++) {
        if (listed[axis]) {
            *end++ = digits[axis];
            *end++ = ' ';
        }
    }
    end[end > plain ? -1 : 0] = '\0';
    return NULL;
}

const char *rb_read_strides(const char *text, rb_plain_text plain) {
    enum { MOST_DIGITS = 17 };
    const char *at = text + (*text == '\'');
    int64_t only = 0;
    if (!strchr(at, ' ') && !rb_read_integer(at, &only)) {
        snprintf(plain, sizeof(rb_plain_text), "%" PRId64, only);
        return NULL;
    }
    for (size_t used = 0; used + MOST_DIGITS + 3 < sizeof(rb_plain_text); at += strspn(at, " ")) {
        const size_t width = strspn(at + (*at == '-'), digits);
        if (width == 0 || width > MOST_DIGITS) {
            break;
        }
        char *end = NULL;
        used += (size_t)sprintf(plain + used, "%s%lld", used ? " " : "", strtoll(at, &end, 10));
        if (!*end) {
            return NULL;
        }
        at = *end == ' ' ? end : "";
    }
    return "is not a list of strides such as 802816 1 14336 256";
}

static size_t count_of(char mark, const char *text) {
    size_t count = 0;
    for (; *text; text++) {
        count += *text == mark;
    }
    return count;
}

bool rb_check_shape(const rb_row *row, rb_error *error) {
    if (!*row->shape != !*row->axes) {
        return rb_error_set(error, "only one of shape and axes is given");
    }
    if (*row->strides &&
        (!*row->shape || count_of(' ', row->strides) != count_of('x', row->shape))) {
        return rb_error_set(error, "the strides %s are not one for each axis of the shape '%s'",
                            row->strides, row->shape);
    }
    if (!*row->shape) {
        return true;
    }
    int rank = 0;
    uint64_t elements = 1;
    bool overflows = false;
    for (const char *at = row->shape; *at; rank++) {
        char *end = NULL;
        const uint64_t extent = strtoull(at, &end, 10);
        overflows = __builtin_mul_overflow(elements, extent, &elements) || (overflows && extent);
        at = end + (*end == 'x');
    }
    if (overflows) {
        return rb_error_set(error, "the shape %s is too large", row->shape);
    }
    if (elements != (uint64_t)row->n) {
        return rb_error_set(error, "the shape %s has %" PRIu64 " elements, but n is %" PRId64,
                            row->shape, elements, row->n);
    }
    const int last_axis = row->axes[strlen(row->axes) - 1] - '0';
    return last_axis < rank ||
           rb_error_set(error, "the shape %s has no axis %d", row->shape, last_axis);
}

static bool is_same_input(const rb_row *a, const rb_row *b) {
    return strcmp(a->data, b->data) == 0 && strcmp(a->shape, b->shape) == 0;
}

void rb_infer_strides(rb_row *rows, size_t count, const rb_row *newer, size_t newer_count) {
    const rb_row *last = NULL;
    for (rb_row *row = rows; row < rows + count; row++) {
        /* No kind of generated data has a dot in its name. */
        if (!row->lacks_strides || !strchr(row->data, '.') || !rb_row_is_tensor(row)) {
            continue;
        }
        const rb_row *source = last && is_same_input(last, row) ? last : NULL;
        for (size_t i = 0; i < newer_count && !source; i++) {
            source = !newer[i].lacks_strides && is_same_input(&newer[i], row) ? &newer[i] : NULL;
        }
        row->strides = source ? source->strides : "";
        last = row;
    }
}
