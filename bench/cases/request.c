#include "cases/request.h"

#include "model/shape_text.h"

static bool is_same_tensor(const rb_tensor *a, const rb_tensor *b) {
    return memcmp(a, b, offsetof(rb_tensor, strides)) == 0 &&
           strcmp(rb_usual_strides_text(a).text, rb_usual_strides_text(b).text) == 0;
}

void rb_list_shape(rb_listed_shapes *shapes, rb_listed_shape shape) {
    for (size_t i = 0; i < shapes->count; i++) {
        const rb_listed_shape *known = &shapes->items[i];
        if (known->operation_name == shape.operation_name && known->type == shape.type &&
            is_same_tensor(&known->tensor, &shape.tensor) &&
            rb_is_same_key_source(known->keys, shape.keys) &&
            strcmp(known->attributes ? known->attributes : "",
                   shape.attributes ? shape.attributes : "") == 0) {
            return;
        }
    }
    RB_APPEND(shapes, shape);
}
