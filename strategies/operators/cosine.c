/* The cosine of the angle between two vectors, and their dot product: two inputs, two outputs. */
#include <math.h>
#include <reducebench/operator.h>

typedef struct products {
    double xy, xx, yy;
} products;

typedef struct similarity {
    float cosine, dot;
} similarity;

RB_FUNCTION products nothing(void) {
    const products zeros = {0, 0, 0};
    return zeros;
}

RB_FUNCTION products multiply(float x, float y) {
    const products terms = {(double)x * y, (double)x * x, (double)y * y};
    return terms;
}

RB_FUNCTION products add(products a, products b) {
    const products sums = {a.xy + b.xy, a.xx + b.xx, a.yy + b.yy};
    return sums;
}

RB_FUNCTION similarity divide(products sums) {
    const double lengths = sqrt(sums.xx) * sqrt(sums.yy);
    const similarity result = {lengths == 0 ? 0 : (float)(sums.xy / lengths), (float)sums.xy};
    return result;
}

RB_OPERATOR_OF_PAIRS("cosine", float, "f32", multiply, products, "f64 f64 f64", nothing, add,
                     similarity, "f32 f32", divide);
