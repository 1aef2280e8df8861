#include "table/read/shape_cells.h"

#include "table/read/numbers.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char digits[] = "0123456789";

const char *rb_read_shape(const char *text, rb_plain_text plain) {
    /* To a spreadsheet, a shape of one axis is a number. */
    rb_real real;
    if (!rb_read_real(text, &real)) {
        int64_t extent = 0;
        const char *fault = rb_read_integer(text, &extent);
        snprintf(plain, sizeof(rb_plain_text), "%" PRId64, extent);
        return fault ? fault : extent < 0 ? "is negative" : NULL;
    }
    const size_t length = strlen(text);
    for (const char *at = text; length < sizeof(rb_plain_text); at++) {
        const size_t width = strspn(at, digits);
        if (width == 0 || (width > 1 && *at == '0')) {
            break;
        }
        at += width;
        if (!*at) {
            memcpy(plain, text, length + 1);
            return NULL;
        }
        if (*at != 'x') {
            break;
        }
    }
    return "is not a shape such as 256x64x56x56";
}

const char *rb_read_axes(const char *text, rb_plain_text plain) {
    static const char *const fault = "is not a list of axes such as 0 2 3";
    bool listed[10] = {false};
    int64_t only = 0;
    /* pandas turns 1 into 1.0 in a column with empty cells. */
    if (!rb_read_integer(text, &only) && only >= 0 && only <= 9) {
        listed[only] = true;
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

bool rb_check_shape(const rb_row *row, rb_error *error) {
    if (!*row->shape != !*row->axes) {
        return rb_error_set(error, "only one of shape and axes is given");
    }
    if (!*row->shape) {
        return true;
    }
    int rank = 0;
    double elements = 1;
    for (const char *at = row->shape; *at; rank++) {
        char *end = NULL;
        elements *= (double)strtoll(at, &end, 10);
        at = end + (*end == 'x');
    }
    if (elements != (double)row->n) {
        return rb_error_set(error, "the shape %s has %.0f elements, but n is %" PRId64, row->shape,
                            elements, row->n);
    }
    const int last_axis = row->axes[strlen(row->axes) - 1] - '0';
    return last_axis < rank ||
           rb_error_set(error, "the shape %s has no axis %d", row->shape, last_axis);
}
