#include "analyze/stats/student.h"

#include <math.h>

/* P(T > t), where t = sqrt(freedom) tan(angle). For whole degrees of freedom it is a finite sum. */
static double upper_tail(double angle, int freedom) {
    const int odd = freedom % 2;
    const double cosine = cos(angle);
    double term = odd ? cosine : 1;
    double sum = 0;
    for (int power = odd; power <= freedom - 2; power += 2) {
        sum += term;
        term *= cosine * cosine * (power + 1) / (power + 2);
    }
    const double within = odd ? (angle + sin(angle) * sum) / M_PI_2 : sin(angle) * sum;
    return (1 - within) / 2;
}

double rb_student_critical(rb_student *student, int freedom) {
    freedom = freedom < RB_MAX_FREEDOM ? freedom : RB_MAX_FREEDOM;
    if (student->known[freedom] == 0) {
        double low = 0;
        double high = M_PI_2;
        for (int step = 0; step < 50; step++) {
            const double middle = (low + high) / 2;
            *(upper_tail(middle, freedom) > student->tail ? &low : &high) = middle;
        }
        student->known[freedom] = sqrt(freedom) * tan(low);
    }
    return student->known[freedom];
}
