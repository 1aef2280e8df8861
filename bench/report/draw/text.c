#include "report/draw/text.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static bool continues_character(char byte) {
    return ((unsigned char)byte & 0xc0) == 0x80;
}

rb_phrase rb_phrase_of(const char *format, ...) {
    rb_phrase phrase;
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(phrase.text, sizeof phrase.text, format, arguments);
    va_end(arguments);
    if (length >= (int)sizeof phrase.text) {
        size_t end = sizeof phrase.text - sizeof "…";
        while (end > 0 && continues_character(phrase.text[end])) {
            end--;
        }
        memcpy(phrase.text + end, "…", sizeof "…");
    }
    return phrase;
}

rb_phrase rb_shortened(const char *text, size_t characters) {
    if (rb_character_count(text) <= characters) {
        return rb_phrase_of("%s", text);
    }
    int end = 0;
    for (size_t kept = 1; kept < characters; kept += !continues_character(text[end])) {
        end++;
    }
    return rb_phrase_of("%.*s…", end, text);
}

static rb_short_text with_unit(double number, int decimals, const char *unit) {
    rb_short_text result = {"–"};
    if (isfinite(number)) {
        const bool extreme = number != 0 && (fabs(number) >= 1e7 || fabs(number) < 1e-4);
        snprintf(result.text, sizeof result.text, extreme ? "%.*e%s" : "%.*f%s",
                 extreme ? 1 : decimals, number, unit);
    }
    return result;
}

static int decimals_for(double number) {
    int decimals = 0;
    for (double size = fabs(number); size > 0 && size < 99.95 && decimals < 6; decimals++) {
        size *= 10;
    }
    return decimals;
}

rb_short_text rb_unit_text(double number, const char *unit) {
    return with_unit(number, decimals_for(number), unit);
}

rb_short_text rb_ulp_text(double error) {
    return with_unit(error, error != floor(error), " ULP");
}

rb_short_text rb_percent_text(double share) {
    return with_unit(100 * share, 1, "%");
}

rb_short_text rb_ratio_text(double ratio) {
    return with_unit(ratio, decimals_for(ratio) - (ratio < 0.9995), "×");
}

rb_short_text rb_plural_text(size_t count, const char *noun) {
    rb_short_text result;
    snprintf(result.text, sizeof result.text, "%zu %s%s", count, noun, count == 1 ? "" : "s");
    return result;
}
