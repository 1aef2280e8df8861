/* A .npy or .safetensors file is refused with a message, or claims no more elements than it has
 * bytes. */
#include "cases/array_file.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static const rb_array_request requests[] = {
        {RB_AS_DATA, "bf16"}, {RB_AS_OFFSETS}, {RB_AS_TENSOR, "f8e4m3"}, {RB_AS_TENSOR, NULL, "x"}};
    for (size_t i = 0; i < sizeof requests / sizeof *requests; i++) {
        rb_array array = {0};
        rb_error error = {""};
        if (rb_parse_array(bytes, size, requests[i], &array, &error)) {
            require(array.count >= 0 && (size_t)array.count <= size);
            free(array.data);
            free(array.name);
        } else {
            require(*error.message);
        }
    }
    return 0;
}
