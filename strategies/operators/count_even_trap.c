/* Deliberately wrong: the body of a counting loop, taken for an operator. It is refused for both
 * its identity and its associativity. count_even.c is the right form. */
#include <reducebench/operator.h>

RB_FUNCTION int64_t start(void) {
    return 1;
}

RB_FUNCTION int64_t count_if_even(int64_t acc, int64_t x) {
    return (int64_t)((uint64_t)acc + (uint64_t)(1 - (x & 1)));
}

RB_OPERATOR("count-even-trap", int64_t, "i64", start, count_if_even);
