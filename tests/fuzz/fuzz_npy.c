/* A .npy file is refused with a message, or claims no more elements than it has bytes. */
#include "check/npy.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    rb_array array = {0};
    rb_error error = {""};
    if (rb_npy_parse(bytes, size, size % 3 ? RB_AS_DATA : RB_AS_OFFSETS, &array, &error)) {
        require(array.count >= 0 && (size_t)array.count <= size);
        free(array.data);
    } else {
        require(*error.message);
    }
    return 0;
}
