/* A list of sizes is refused with a message, or every size is in range. Likewise a shape, with
 * its axes after a slash and its order after another. */
#include "fuzz.h"
#include "model/shape_text.h"
#include "model/sizes.h"

#include <string.h>

static void try_as_shape(char *text) {
    const char *extents = strsep(&text, "/");
    const char *reduced = strsep(&text, "/");
    rb_tensor tensor;
    rb_axis_numbers axes;
    rb_error error = {""};
    if (rb_parse_shape(extents, &tensor, &error) &&
        rb_parse_axes(reduced ? reduced : "all", &axes, &error) &&
        rb_parse_order(text ? text : "C", &tensor, &error) &&
        rb_choose_axes(&tensor, &axes, &error)) {
        const rb_geometry shape = rb_tensor_geometry(&tensor, false);
        require(shape.n <= RB_LARGEST_SIZE && shape.rows * shape.length == shape.n &&
                rb_tensor_elements(&shape.tensor) == shape.n);
        require(rb_without_broadcast(&shape).n <= shape.span);
    } else {
        require(*error.message);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    char *text = strndup((const char *)bytes, size);
    rb_numbers sizes = {0};
    rb_error error = {""};
    if (rb_parse_sizes(text, &sizes, &error)) {
        for (size_t i = 0; i < sizes.count; i++) {
            require(sizes.items[i] >= 0 && sizes.items[i] <= RB_LARGEST_SIZE);
        }
    } else {
        require(*error.message);
    }
    try_as_shape(text);
    free(sizes.items);
    free(text);
    return 0;
}
