/* An operator as written for ABI 1. Frozen, like the headers beside it. */
#include <reducebench/operator.h>

RB_FUNCTION int32_t no_bits(void) {
    return 0;
}

RB_FUNCTION int32_t either(int32_t a, int32_t b) {
    return a ^ b;
}

RB_OPERATOR("parity", int32_t, "i32", no_bits, either);
