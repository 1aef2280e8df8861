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

static bool parse_order_name(const char *text, rb_tensor *tensor, rb_error *error) {
    char name[24];
    snprintf(name, sizeof name, "%s", text);
    for (char *at = name; (at = strchr(at, '_'));) { /* as PyTorch spells channels_last */
        *at = '-';
    }
    char names[RB_ORDER_COUNT * sizeof name] = "";
    for (rb_order order = 0; order < RB_ORDER_COUNT; order++) {
        if (strcasecmp(name, rb_order_names[order]) == 0) {
            *tensor = rb_laid_out(*tensor, order);
            return true;
        }
        const size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s, ", rb_order_names[order]);
    }
    return rb_error_set(error, "'%.80s' is not one of %sor strides such as 20x4", text, names);
}

bool rb_parse_order(const char *text, rb_tensor *tensor, rb_error *error) {
    static const char marks[] = " ,xX()[]";
    int count = 0;
    for (const char *at = text + strspn(text, marks); *at; at += strspn(at, marks), count++) {
        char *end = NULL;
        const int64_t stride = strtoll(at, &end, 10);
        const char *next = end;
        if (end == at || (*end && !strchr(marks, *end) && !skip_times(&next))) {
            return parse_order_name(text, tensor, error);
        }
        if (count < tensor->rank) {
            tensor->strides[count] = stride;
        }
        at = next;
    }
    if (count != tensor->rank) {
        return rb_error_set(error, "'%.80s' is not one stride for each axis of the shape %s", text,
                            rb_shape_text(tensor).text);
    }
    *tensor = rb_with_usual_strides(*tensor);
    rb_error fault;
    return rb_tensor_elements(tensor) == 0 || rb_check_strides(tensor, &fault) ||
           rb_error_set(error, "the strides '%.80s' of the shape %s %.200s", text,
                        rb_shape_text(tensor).text, fault.message);
}

static rb_strides_text strides_text(const rb_tensor *tensor, const char *separator) {
    rb_strides_text list = {""};
    for (int axis = 0; axis < tensor->rank && !rb_has_order(tensor, RB_C_ORDER); axis++) {
        const size_t used = strlen(list.text);
        snprintf(list.text + used, sizeof list.text - used, "%s%" PRId64, used ? separator : "",
                 tensor->strides[axis]);
    }
    return list;
}

rb_strides_text rb_usual_strides_text(const rb_tensor *tensor) {
    const rb_tensor usual = rb_with_usual_strides(*tensor);
    return strides_text(&usual, " ");
}

rb_strides_text rb_order_text(const rb_tensor *tensor) {
    rb_strides_text order = strides_text(tensor, "x");
    if (rb_order_of(tensor) != RB_C_ORDER) {
        snprintf(order.text, sizeof order.text, "%s", rb_order_names[rb_order_of(tensor)]);
    }
    return order;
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
