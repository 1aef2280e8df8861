#include "model/sizes.h"

#include <ctype.h>
#include <string.h>

enum { MOST_SIZES = 4096 };

/* Arithmetic sticks here once it has overflowed. */
static const int64_t too_large = RB_LARGEST_SIZE + 1;

static int64_t product(int64_t a, int64_t b) {
    int64_t result = 0;
    return __builtin_mul_overflow(a, b, &result) || result > too_large ? too_large : result;
}

static int64_t power(int64_t base, int64_t exponent) {
    int64_t result = 1;
    for (int64_t i = 0; i < exponent && i < 64; i++) {
        result = product(result, base);
    }
    return result;
}

static bool skip(const char **at, const char *token) {
    const bool found = strncmp(*at, token, strlen(token)) == 0;
    *at += found ? strlen(token) : 0;
    return found;
}

/* Appends digits to `value`, and returns how many there were. */
static int64_t read_digits(const char **at, int64_t *value) {
    const char *start = *at;
    for (; isdigit((unsigned char)**at); ++*at) {
        *value = product(product(*value, 10) + (**at - '0'), 1);
    }
    return *at - start;
}

static int64_t read_suffix(const char **at) {
    static const char letters[] = "KMGT";
    *at += strspn(*at, " ");
    const char *letter = **at ? strchr(letters, toupper((unsigned char)**at)) : NULL;
    if (!letter) {
        return 1;
    }
    ++*at;
    return power(skip(at, "i") ? 1024 : 1000, letter - letters + 1);
}

/* Returns -1 where there is no whole number. */
static int64_t read_term(const char **at) {
    int64_t value = 0;
    int64_t decimals = 0;
    int64_t exponent = 0;
    if (!read_digits(at, &value)) {
        return -1;
    }
    if (skip(at, "^")) {
        return read_digits(at, &exponent) ? power(value, exponent) : -1;
    }
    if (**at == '.' && isdigit((unsigned char)(*at)[1])) {
        ++*at;
        decimals = read_digits(at, &value);
    }
    /* 1.000 is a thousand in many countries. */
    const char next = (*at)[strspn(*at, " ")];
    if (decimals == 3 && !(next && strchr("EKMGT", toupper((unsigned char)next)))) {
        return -1;
    }
    if (skip(at, "e") || skip(at, "E")) {
        skip(at, "+");
        if (!read_digits(at, &exponent)) {
            return -1;
        }
    }
    const int64_t divisor = power(10, decimals > exponent ? decimals - exponent : 0);
    value = product(product(value, power(10, exponent - decimals)), read_suffix(at));
    if (value == too_large) {
        return value;
    }
    return value % divisor ? -1 : value / divisor;
}

int64_t rb_read_count(const char **at) {
    *at += strspn(*at, " ");
    int64_t value = read_term(at);
    if (value >= 0 && (**at == '+' || **at == '-')) {
        const bool adds = *(*at)++ == '+';
        const int64_t change = read_term(at);
        value = change < 0 ? -1 : value + (adds || value == too_large ? change : -change);
    }
    *at += strspn(*at, " ");
    return value;
}

void rb_append_unique(rb_numbers *numbers, int64_t number) {
    for (size_t i = 0; i < numbers->count; i++) {
        if (numbers->items[i] == number) {
            return;
        }
    }
    RB_APPEND(numbers, number);
}

/* Returns NULL, or what is wrong with the item. */
static const char *read_item(const char **at, rb_numbers *sizes) {
    const int64_t first = rb_read_count(at);
    const bool is_range = skip(at, "..");
    const int64_t last = is_range ? rb_read_count(at) : first;
    int64_t step = 2;
    bool adds = false;
    if (is_range && skip(at, ":")) {
        adds = skip(at, "+");
        *at += !adds && (**at == 'x' || **at == '*');
        step = rb_read_count(at);
    }
    if (first < 0 || last < 0 || step < 0 || (**at && **at != ',')) {
        return "is not a count; write 1000, 1e6, 2^20, 64Mi or 2^10..2^28:4";
    }
    if (first >= too_large || last >= too_large) {
        return "is too large; the limit is 2^56";
    }
    if (last < first) {
        return "ends before it starts";
    }
    if (is_range && (adds ? step == 0 : step < 2 || first == 0)) {
        return "never advances; a step multiplies (:4) or adds (:+100)";
    }
    int64_t size = first;
    do {
        if (sizes->count >= MOST_SIZES) {
            return "makes more than 4096 counts";
        }
        rb_append_unique(sizes, size);
        size = adds ? size + step : product(size, step);
    } while (is_range && size <= last);
    return NULL;
}

bool rb_parse_sizes(const char *text, rb_numbers *sizes, rb_error *error) {
    do {
        const char *item = text;
        const char *fault = read_item(&text, sizes);
        if (fault) {
            const size_t length = strcspn(item, ",");
            return rb_error_set(error, "'%.*s' %s", length < 80 ? (int)length : 80, item, fault);
        }
    } while (skip(&text, ","));
    return true;
}
