#include "model/shape_text.h"

#include "model/sizes.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Word processors and spreadsheets turn an x into a multiplication sign. */
static bool skip_times(const char **at) {
    static const char sign[] = "\u00d7";
    const size_t length = strncmp(*at, sign, strlen(sign)) == 0 ? strlen(sign) : 0;
    const char *before = *at;
    *at += length + (**at == 'x' || **at == 'X');
    return *at != before;
}

bool rb_parse_shape(const char *text, rb_tensor *tensor, rb_error *error) {
    int64_t extents[RB_MAX_RANK + 1];
    int rank = 0;
    const char *at = text;
    bool is_count = true;
    do {
        extents[rank] = rb_read_count(&at);
        is_count &= extents[rank++] >= 0;
    } while (rank <= RB_MAX_RANK && skip_times(&at));
    if (!is_count || (*at && rank <= RB_MAX_RANK)) {
        return rb_error_set(error, "'%.80s' is not a shape; write 8192x8192 or 2^24x3", text);
    }
    rb_error fault;
    if (!rb_check_extents(rank, extents, &fault)) {
        return rb_error_set(error, "'%.80s' %.200s", text, fault.message);
    }
    *tensor = rb_dense_tensor(rank, extents, false);
    return true;
}

bool rb_parse_axes(const char *text, rb_axis_numbers *numbers, rb_error *error) {
    *numbers = (rb_axis_numbers){0};
    if (strcasecmp(text, "all") == 0) {
        return true;
    }
    for (const char *at = text; numbers->count < RB_MAX_RANK && isdigit((uint8_t)at[*at == '-']);) {
        char *end = NULL;
        numbers->items[numbers->count++] = strtol(at, &end, 10);
        if (!*end) {
            return true;
        }
        at = end + strspn(end, " ");
        at += *at == '+' || *at == ',';
        at += strspn(at, " ");
        if (at == end) {
            break;
        }
    }
    return rb_error_set(error, "'%.80s' is not a set of up to %d axes; write 0, -1, 0+2+3 or all",
                        text, RB_MAX_RANK);
}

bool rb_choose_axes(rb_tensor *tensor, const rb_axis_numbers *numbers, rb_error *error) {
    uint32_t axes = 0;
    for (int i = 0; i < numbers->count; i++) {
        const long number = numbers->items[i];
        if (number < -tensor->rank || number >= tensor->rank) {
            return rb_error_set(error, "the shape %s has no axis %ld", rb_shape_text(tensor).text,
                                number);
        }
        const long axis = number < 0 ? number + tensor->rank : number;
        if (axes & RB_BIT(axis)) {
            return rb_error_set(error, "axis %ld of the shape %s is named twice", axis,
                                rb_shape_text(tensor).text);
        }
        axes |= RB_BIT(axis);
    }
    tensor->axes = numbers->count ? axes : RB_BIT(tensor->rank) - 1;
    return true;
}

static void append(rb_short_text *list, const char *separator, int64_t number) {
    const size_t used = strlen(list->text);
    snprintf(list->text + used, sizeof list->text - used, "%s%" PRId64, used ? separator : "",
             number);
}

rb_short_text rb_shape_text(const rb_tensor *tensor) {
    rb_short_text list = {""};
    for (int axis = 0; axis < tensor->rank; axis++) {
        append(&list, "x", tensor->extents[axis]);
    }
    return list;
}

rb_short_text rb_axes_text(const rb_tensor *tensor, const char *separator) {
    rb_short_text list = {""};
    for (int axis = 0; axis < tensor->rank; axis++) {
        if (tensor->axes & RB_BIT(axis)) {
            append(&list, separator, axis);
        }
    }
    return list;
}
