/* What libFuzzer calls. scripts/fuzz builds and runs each fuzz_NAME.c, starting from seeds/NAME. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static inline void require(int condition) {
    if (!condition) {
        abort();
    }
}
