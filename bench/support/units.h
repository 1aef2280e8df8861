/* Quantities as people read them. Results are values: printf("%s", rb_count_text(n).text). */
#pragma once

#include <stdint.h>

typedef struct rb_short_text {
    char text[48];
} rb_short_text;

/* "64 Mi" for whole multiples of a power of 1024, and plain digits otherwise. */
rb_short_text rb_count_text(int64_t count);

/* Three significant digits, in µs, ms or s. */
rb_short_text rb_time_text(double microseconds);
