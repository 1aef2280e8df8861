/* Composes the maps x -> scale * x + shift, modulo 2^32. Order matters, so only strategies that
 * keep it will run this. A scan of it solves a linear recurrence. */
#include <reducebench/operator.h>

typedef struct affine {
    uint32_t scale, shift;
} affine;

RB_FUNCTION affine unchanged(void) {
    const affine map = {1, 0};
    return map;
}

/* Even scales would soon multiply to zero, and erase all that came before them. */
RB_FUNCTION affine made_invertible(affine map) {
    map.scale |= 1;
    return map;
}

RB_FUNCTION affine compose(affine first, affine then) {
    const affine map = {then.scale * first.scale, then.scale * first.shift + then.shift};
    return map;
}

RB_OPERATOR_WITH_TRANSFORM("affine", affine, "i32 i32", made_invertible, affine, "i32 i32",
                           unchanged, compose);
