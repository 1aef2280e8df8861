/* Counts even numbers. Each element becomes 0 or 1 first, so that what is left is plain addition.
 */
#include <reducebench/operator.h>

RB_FUNCTION int64_t none(void) {
    return 0;
}

RB_FUNCTION int64_t is_even(int64_t x) {
    return 1 - (x & 1);
}

RB_FUNCTION int64_t add(int64_t a, int64_t b) {
    return (int64_t)((uint64_t)a + (uint64_t)b);
}

RB_OPERATOR_WITH_TRANSFORM("count-even", int64_t, "i64", is_even, int64_t, "i64", none, add);
