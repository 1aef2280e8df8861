#include "table/read/shape_cells.h"

#include "model/shape_text.h"
#include "table/read/numbers.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char digits[] = "0123456789";

const char *rb_read_shape(const char *text, rb_plain_text plain) {
    rb_tensor tensor;
    rb_error error;
    if (!rb_parse_shape(text, &tensor, &error)) {
        return "is not a shape such as 256x64x56x56, of up to 8 axes and 2^56 elements";
    }
    snprintf(plain, sizeof(rb_plain_text), "%s", rb_shape_text(&tensor).text);
    return NULL;
}

/* The shape is another cell, so these are taken as axes of the highest rank, and none may count
 * from the last. */
const char *rb_read_axes(const char *text, rb_plain_text plain) {
    rb_real only;
    /* pandas turns 1 into 1.0 in a column with empty cells. */
    const bool is_lone = !rb_read_real(text, &only) && only.value == trunc(only.value);
    snprintf(plain, sizeof(rb_plain_text), "%g", only.value);
    rb_tensor tensor = {.rank = RB_MAX_RANK};
    rb_axis_numbers numbers;
    rb_error error;
    if (strchr(text, '-') || !rb_parse_axes(is_lone ? plain : text, &numbers, &error) ||
        numbers.count == 0 || !rb_choose_axes(&tensor, &numbers, &error)) {
        return "is not a list of axes such as 0 2 3";
    }
    snprintf(plain, sizeof(rb_plain_text), "%s", rb_axes_text(&tensor, " ").text);
    return NULL;
}

bool rb_tensor_of_row(const rb_row *row, rb_tensor *tensor, rb_error *error) {
    rb_axis_numbers numbers;
    return rb_parse_shape(row->shape, tensor, error) && rb_parse_axes(row->axes, &numbers, error) &&
           rb_choose_axes(tensor, &numbers, error);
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
    rb_tensor tensor;
    return rb_tensor_of_row(row, &tensor, error) &&
           (rb_tensor_elements(&tensor) == row->n ||
            rb_error_set(error, "the shape %s has %" PRId64 " elements, but n is %" PRId64,
                         row->shape, rb_tensor_elements(&tensor), row->n));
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
