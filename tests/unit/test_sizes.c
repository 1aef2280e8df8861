#include "model/sizes.h"
#include "support/unit.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The sizes, each followed by a space, or else the error. */
static rb_error parsed(const char *text) {
    rb_numbers sizes = {0};
    rb_error result = {""};
    const bool understood = rb_parse_sizes(text, &sizes, &result);
    for (size_t i = 0; understood && i < sizes.count; i++) {
        const size_t used = strlen(result.message);
        snprintf(result.message + used, sizeof result.message - used, "%" PRId64 " ",
                 sizes.items[i]);
    }
    free(sizes.items);
    return result;
}

TEST(every_spelling_gives_its_counts) {
    static const char *const cases[][2] = {{"0", "0 "},
                                           {"1000", "1000 "},
                                           {"1e6,1E+3,2.5e3", "1000000 1000 2500 "},
                                           {"2^20,10^3,7^0", "1048576 1000 1 "},
                                           {"64Mi,64M,1k", "67108864 64000000 1000 "},
                                           {"1.5Ki, 4 Gi", "1536 4294967296 "},
                                           {"2^32+1,2^31-1", "4294967297 2147483647 "},
                                           {"2^56", "72057594037927936 "},
                                           {"3..24", "3 6 12 24 "},
                                           {"2^10..2^15:4", "1024 4096 16384 "},
                                           {"1..100:x10", "1 10 100 "},
                                           {"0..25:+10", "0 10 20 "},
                                           {"5..5", "5 "},
                                           {"1.024k,1.000e3,2.0", "1024 1000 2 "},
                                           {"2^55..2^56:2^50", "36028797018963968 "},
                                           {"8,4,2^3", "8 4 "}};
    for (size_t i = 0; i < RB_COUNT(cases); i++) {
        const rb_error result = parsed(cases[i][0]);
        assert_string_equal(result.message, cases[i][1]);
    }
}

TEST(every_mistake_is_named) {
    static const char *const cases[][2] = {{"", "not a count"},
                                           {"1,", "not a count"},
                                           {"1,x,3", "'x' is not a count"},
                                           {"-4", "not a count"},
                                           {"2-3", "not a count"},
                                           {"2^", "not a count"},
                                           {"1e-3", "not a count"},
                                           {"1.5", "not a count"},
                                           {"64.000", "not a count"},
                                           {"0x10", "not a count"},
                                           {"64MiB", "not a count"},
                                           {"1 2", "not a count"},
                                           {"1..", "not a count"},
                                           {"2^56+1", "too large"},
                                           {"2^64", "too large"},
                                           {"2^64-1", "too large"},
                                           {"18446744073709551617", "too large"},
                                           {"1e99999999999999999999", "too large"},
                                           {"99999999Ti", "too large"},
                                           {"1..2^99", "too large"},
                                           {"8..4", "ends before"},
                                           {"0..8", "never advances"},
                                           {"1..8:1", "never advances"},
                                           {"1..8:+0", "never advances"},
                                           {"1..1e9:+1", "more than 4096"}};
    for (size_t i = 0; i < RB_COUNT(cases); i++) {
        const rb_error result = parsed(cases[i][0]);
        if (!strstr(result.message, cases[i][1])) {
            fail_msg("'%s' gave: %s", cases[i][0], result.message);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_spelling_gives_its_counts),
                                       cmocka_unit_test(every_mistake_is_named)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
