#include "cli/analysis/selection.h"

#include "analyze/doubt.h"
#include "cli/analysis/arguments.h"
#include "sweep/shapes.h"

#include <stdlib.h>
#include <string.h>

static bool allows(const char *wanted, const char *value) {
    return !wanted || strcmp(wanted, value) == 0;
}

/* The options --shape and --axes, parsed. */
typedef struct tensor_filter {
    rb_short_text shape;
    rb_axis_numbers axes;
} tensor_filter;

static tensor_filter parse_tensor_filter(const rb_filter *filter) {
    tensor_filter parsed = {0};
    rb_error error;
    if (filter->shape && *filter->shape) {
        rb_tensor tensor;
        if (!rb_parse_shape(filter->shape, &tensor, &error)) {
            rb_fail(RB_EXIT_USAGE, "--shape: %s", error.message);
        }
        parsed.shape = rb_shape_text(&tensor);
    }
    if (filter->axes && !rb_parse_axes(filter->axes, &parsed.axes, &error)) {
        rb_fail(RB_EXIT_USAGE, "--axes: %s", error.message);
    }
    return parsed;
}

/* A whole array has the shape n and the axis 0. Rows from --segments have neither. */
static bool keeps_tensor(const rb_filter *filter, const tensor_filter *parsed, const rb_row *row) {
    const bool is_tensor = rb_row_is_tensor(row), wants_shape = *parsed->shape.text;
    if (filter->shape && !wants_shape && is_tensor) {
        return false;
    }
    if (!wants_shape && !filter->axes) {
        return true;
    }
    rb_error error;
    rb_tensor tensor = rb_flat_tensor(row->n);
    if (*row->segment || (is_tensor && !rb_parse_shape(row->shape, &tensor, &error)) ||
        (wants_shape && strcmp(parsed->shape.text, rb_shape_text(&tensor).text) != 0)) {
        return false;
    }
    return !filter->axes ||
           (rb_choose_axes(&tensor, &parsed->axes, &error) &&
            strcmp(rb_axes_text(&tensor, " ").text, is_tensor ? row->axes : "0") == 0);
}

static bool keeps(const rb_filter *filter, const tensor_filter *parsed, const rb_row *row) {
    return keeps_tensor(filter, parsed, row) &&
           (!filter->device || strcasestr(row->device, filter->device)) &&
           allows(filter->type, row->type) && allows(filter->op, row->op) &&
           allows(filter->data, row->data) && allows(filter->segment, row->segment) &&
           allows(filter->mode, row->mode) &&
           (!filter->offset || strtoll(filter->offset, NULL, 10) == row->offset);
}

rb_table rb_read_selection(rb_strings paths, const rb_filter *filter, size_t *ends) {
    if (paths.count == 0) {
        rb_fail(RB_EXIT_USAGE, "name a results file, as `reducebench run` writes them");
    }
    (void)rb_integer_option("offset", filter->offset, 0, 0, INT64_MAX);
    const tensor_filter parsed = parse_tensor_filter(filter);
    rb_table table = {0};
    size_t *read_ends = rb_allocate(paths.count, sizeof *read_ends);
    for (size_t i = 0; i < paths.count; i++) {
        rb_read_results(&table, paths.items[i]);
        read_ends[i] = table.count;
    }
    /* Before the filter, which may drop the row that shows a failure. */
    rb_share_doubts(table.items, table.count);
    size_t kept = 0, read = 0;
    for (size_t i = 0; i < paths.count; i++) {
        for (; read < read_ends[i]; read++) {
            if (keeps(filter, &parsed, &table.items[read])) {
                table.items[kept++] = table.items[read];
            }
        }
        if (ends) {
            ends[i] = kept;
        }
    }
    free(read_ends);
    if (read == 0) {
        rb_fail(RB_EXIT_USAGE, "%s has a header but no rows", paths.items[0]);
    }
    if (kept == 0) {
        rb_fail(RB_EXIT_USAGE, "none of the %zu rows matches the options given", read);
    }
    table.count = kept;
    return table;
}
