/* Mean and variance in one pass, by Chan's formula. The variance is squares / count. */
#include <reducebench/operator.h>

typedef struct moments {
    double count, mean, squares; /* of the deviations from the mean */
} moments;

RB_FUNCTION moments of_none(void) {
    const moments none = {0, 0, 0};
    return none;
}

RB_FUNCTION moments of_one(float x) {
    const moments one = {1, x, 0};
    return one;
}

RB_FUNCTION moments pool(moments a, moments b) {
    const double gap = b.mean - a.mean;
    const double share = b.count > 0 ? b.count / (a.count + b.count) : 0;
    const moments both = {a.count + b.count, a.mean + gap * share,
                          a.squares + b.squares + gap * gap * a.count * share};
    return both;
}

RB_OPERATOR_WITH_TRANSFORM("mean-variance", float, "f32", of_one, moments, "f64 f64 f64", of_none,
                           pool);
