#include "analyze/timestamp.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

double rb_timestamp_seconds(const char *text) {
    struct tm parts = {0};
    const char *rest = strptime(text, "%Y-%m-%d", &parts);
    /* pandas puts a space in place of the T. */
    rest = rest && (*rest == 'T' || *rest == ' ') ? strptime(rest + 1, "%T", &parts) : NULL;
    if (!rest) {
        return NAN;
    }
    const double fraction = *rest == '.' ? strtod(rest, NULL) : 0;
    rest += strspn(rest, ".0123456789");
    rest = *rest ? strptime(rest, "%z", &parts) : rest;
    const long zone = parts.tm_gmtoff;
    return rest && !*rest ? (double)(timegm(&parts) - zone) + fraction : NAN;
}

int rb_timestamp_order(const char *a, const char *b) {
    if (strcmp(a, b) == 0) {
        return 0;
    }
    const double first = fmax(rb_timestamp_seconds(a), -INFINITY);
    const double second = fmax(rb_timestamp_seconds(b), -INFINITY);
    return (first > second) - (first < second);
}
