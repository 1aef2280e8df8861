#include "support/units.h"

#include "support/memory.h"

#include <inttypes.h>
#include <stdio.h>

rb_short_text rb_count_text(int64_t count) {
    static const char *const suffixes[] = {"", " Ki", " Mi", " Gi", " Ti"};
    size_t scale = 0;
    while (count != 0 && count % 1024 == 0 && scale + 1 < RB_COUNT(suffixes)) {
        count /= 1024;
        scale++;
    }
    rb_short_text result;
    snprintf(result.text, sizeof result.text, "%" PRId64 "%s", count, suffixes[scale]);
    return result;
}

rb_short_text rb_time_text(double microseconds) {
    static const char *const units[] = {"µs", "ms", "s"};
    double time = microseconds;
    size_t scale = 0;
    while (time >= 999.5 && scale + 1 < RB_COUNT(units)) {
        time /= 1000;
        scale++;
    }
    const int decimals = (time < 0.9995) + (time < 9.995) + (time < 99.95);
    rb_short_text result;
    snprintf(result.text, sizeof result.text, "%.*f %s", decimals, time, units[scale]);
    return result;
}
