/* A list of sizes is refused with a message, or every size is in range. */
#include "fuzz.h"
#include "sweep/sizes.h"

#include <string.h>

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
    free(sizes.items);
    free(text);
    return 0;
}
