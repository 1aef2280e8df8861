#include "run/titles.h"

#include "cases/problems.h"
#include "model/names.h"
#include "model/shape_text.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

char *rb_input_title(const rb_sweep_input *input) {
    char offset[48] = "";
    if (input->problem.offset) {
        snprintf(offset, sizeof offset, ", offset %" PRId64, input->problem.offset);
    }
    rb_name_text room;
    const char *keys = rb_key_source_text(&input->keys, &room);
    const rb_attributes attributes = rb_unusual_attributes(&input->problem, &input->keys);
    char rest[512];
    snprintf(rest, sizeof rest, "%s%.200s%s%s%s", *keys ? ", keys " : "", keys,
             *attributes.text ? ", " : "", attributes.text, offset);
    const rb_tensor *tensor = &input->problem.shape.given;
    const char *type = rb_type_names[input->problem.recipe.type];
    const rb_strides_text order = rb_order_text(tensor);
    if (tensor->rank > 1 || *order.text) {
        const char *name = rb_order_of(tensor) == RB_F_ORDER ? "Fortran order" : order.text;
        const char *before = rb_order_of(tensor) == RB_C_ORDER ? ", strides " : ", ";
        return rb_format("%s %s of %s %s, axes %s%s%s%s", type, input->operation->name,
                         rb_shape_text(tensor).text, input->data, rb_axes_text(tensor, "+").text,
                         *name ? before : "", name, rest);
    }
    return rb_format("%s %s of %s %s%s%s%s", type, input->operation->name,
                     rb_count_text(rb_tensor_elements(tensor)).text, input->data,
                     input->segment ? ", rows " : "", input->segment ? input->segment->name : "",
                     rest);
}

char *rb_launch_title(const rb_strategy *strategy, rb_launch launch) {
    static const char *const names[] = {"block", "grid", "items"};
    const int32_t values[] = {launch.block, launch.grid, launch.items};
    char shape[80] = "";
    for (size_t i = 0; i < RB_COUNT(values); i++) {
        if (values[i]) {
            const size_t used = strlen(shape);
            snprintf(shape + used, sizeof shape - used, ", %s %d", names[i], values[i]);
        }
    }
    return rb_format("%s%s%s%s", strategy->name, *strategy->parameters ? " " : "",
                     strategy->parameters, shape);
}

char *rb_range_title(const char *launch_title, const char *input_title) {
    return rb_format("%s: %s", launch_title, input_title);
}
