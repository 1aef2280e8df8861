#include "cli/analysis/spelling.h"

#include "model/attributes.h"
#include "model/shape_text.h"
#include "model/sizes.h"
#include "ops/table.h"
#include "options/lists.h"
#include "support/paths.h"

#include <inttypes.h>
#include <stdlib.h>

const char *rb_plain_value(const char *text) {
    const char *end = text;
    const int64_t count = rb_read_count(&end);
    if (count >= 0 && !*end) {
        return rb_text("%" PRId64, count);
    }
    char *rest = NULL;
    const double real = strtod(text, &rest);
    return rb_text("%s", (*text && !*rest ? rb_attribute_text(real) : rb_plain_name(text)).text);
}

const char *rb_plain_keys(const char *text) {
    const size_t length = strcspn(text, "-");
    return rb_names_file(text) ? rb_file_name(text)
                               : RB_JOIN("-", rb_plain_value(rb_text("%.*s", (int)length, text)),
                                         text[length] ? rb_plain_value(text + length + 1) : "");
}

const char *rb_attribute_of_row(const rb_row *row, const char *name) {
    const char *given = rb_setting_value(row->attrs, name);
    const rb_operation *operation = rb_find_operation(row->op);
    const rb_attribute *known = operation ? rb_find_attribute(operation, name) : NULL;
    if (given || !known || (known->is_of_keys && !rb_row_is_keyed(row))) {
        return given ? rb_plain_value(given) : NULL;
    }
    return known->usual ? known->usual : rb_text("%" PRId64, rb_bins(row));
}

const char *rb_shape_of_row(const rb_row *row) {
    return rb_row_is_tensor(row) ? row->shape : *row->segment ? "" : rb_text("%" PRId64, row->n);
}

const char *rb_axes_of_row(const rb_row *row) {
    return rb_row_is_tensor(row) ? row->axes : *row->segment ? "" : "0";
}

/* In order, and without those at their defaults. */
static const char *unusual_attributes(const rb_row *row) {
    const rb_operation *operation = rb_find_operation(row->op);
    rb_row bare = *row;
    bare.attrs = "";
    rb_strings words = {0};
    for (const rb_attribute *one = operation ? operation->attributes : NULL; one && one->name;
         one++) {
        const char *value = rb_attribute_of_row(row, one->name);
        const char *usual = rb_attribute_of_row(&bare, one->name);
        if (value && !(usual && strcmp(value, usual) == 0)) {
            RB_ADD(&words, RB_JOIN("=", one->name, value));
        }
    }
    return rb_join(" ", words);
}

const char *rb_case_line_of_row(const rb_row *row) {
    return RB_JOIN(" ", row->op, row->type, rb_shape_of_row(row), rb_axes_of_row(row),
                   rb_wrapped("strides ", row->strides, ""), row->keys, unusual_attributes(row));
}

void rb_add_case_line(rb_strings *words, const rb_case_line *line) {
    const rb_tensor *tensor = &line->tensor;
    rb_row row = {.op = line->op,
                  .type = line->type,
                  .n = rb_tensor_elements(tensor),
                  .shape = rb_text("%s", rb_shape_text(tensor).text),
                  .axes = rb_text("%s", rb_axes_text(tensor, " ").text),
                  .strides = rb_text("%s", rb_usual_strides_text(tensor).text),
                  .segment = "",
                  .keys = rb_plain_keys(line->keys),
                  .attrs = line->attributes};
    RB_ADD(words, rb_case_line_of_row(&row));
    /* A file of keys may bring the wider type with it. */
    if (rb_names_file(line->keys)) {
        row.attrs = RB_JOIN(" ", row.attrs, "key=i64");
        RB_ADD(words, rb_case_line_of_row(&row));
    }
}
