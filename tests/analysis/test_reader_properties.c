/* Seeded properties of the results reader. */
#include "support/arena.h"
#include "support/csv.h"
#include "support/memory.h"
#include "support/random.h"
#include "support/unit.h"
#include "table/read/numbers.h"
#include "table/read/reader.h"
#include "table/writer.h"

#include <stdlib.h>
#include <string.h>

enum { ROWS = 4 };

static char *written(const rb_row *rows, size_t count) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    rb_write_header(stream);
    for (size_t i = 0; i < count; i++) {
        rb_write_row(stream, &rows[i]);
    }
    fclose(stream);
    return text;
}

static char *awkward_text(uint64_t *random) {
    static const char *const pieces[] = {"=", "'", "\"", ",", ";", "\t", "\n", "\r\n",
                                         "-", "@", "µ",  "a", "1", "|",  "x y"};
    const char *three[3];
    for (int i = 0; i < 3; i++) {
        three[i] = pieces[rb_random_next(random) % RB_COUNT(pieces)];
    }
    return rb_format("%s%s%s", three[0], three[1], three[2]);
}

static char *random_file(uint64_t *random, char *labels[ROWS]) {
    rb_row rows[ROWS];
    double rounds[ROWS];
    for (int i = 0; i < ROWS; i++) {
        rows[i] = rb_empty_row();
        rows[i].schema = RB_SCHEMA;
        rows[i].strategy = rows[i].type = rows[i].op = rows[i].mode = "x";
        rows[i].label = rows[i].data = labels[i] = awkward_text(random);
        rows[i].n = (int64_t)(rb_random_next(random) >> (1 + 15 * i));
        rows[i].offset = i;
        rows[i].value = "-1.17549435e-38";
        rows[i].time_us = rounds[i] = (double)(1 + rb_random_next(random) % 99999999) / 1000;
        rows[i].round_us = (rb_times){&rounds[i], 1};
    }
    return written(rows, ROWS);
}

TEST(what_is_written_reads_back) {
    uint64_t random = 1;
    for (int trial = 0; trial < 300; trial++) {
        char *labels[ROWS];
        char *file = random_file(&random, labels);
        rb_table table = {0};
        rb_error error;
        assert_true(rb_table_parse(&table, "f", file, strlen(file), &error));
        char *again = written(table.items, table.count);
        assert_string_equal(again, file);
        for (int i = 0; i < ROWS; i++) {
            assert_string_equal(table.items[i].label, labels[i]);
            free(labels[i]);
        }
        rb_table_free(&table);
        rb_arena_release(0);
        free(again);
        free(file);
    }
}

TEST(a_cut_anywhere_is_refused_or_leaves_whole_rows) {
    uint64_t random = 2;
    char *labels[ROWS];
    char *file = random_file(&random, labels);
    size_t refused = 0;
    for (size_t size = 1; size < strlen(file); size++) {
        rb_table table = {0};
        rb_error error;
        if (rb_table_parse(&table, "f", file, size, &error)) {
            char *again = written(table.items, table.count);
            assert_memory_equal(again, file, strlen(again));
            assert_true(strlen(again) >= size);
            free(again);
        } else {
            assert_memory_equal(error.message, "f:", 2);
            refused++;
        }
        rb_table_free(&table);
        rb_arena_release(0);
    }
    assert_true(refused > strlen(file) / 2);
    for (int i = 0; i < ROWS; i++) {
        free(labels[i]);
    }
    free(file);
}

TEST(any_bytes_are_written_as_utf8) {
    static const char *const notes[][2] = {{"caf\xe9", "caf\\xE9"},
                                           {"\xc2\xb5s, cut \xe6\xb8", "\xc2\xb5s, cut \\xE6\\xB8"},
                                           {"\xf0\x9f\x98\x80", "\xf0\x9f\x98\x80"},
                                           {"\xed\xa0\x80", "\\xED\\xA0\\x80"},
                                           {"\xc0\xaf", "\\xC0\\xAF"},
                                           {"\xf4\x90\x80\x80", "\\xF4\\x90\\x80\\x80"}};
    for (size_t i = 0; i < RB_COUNT(notes); i++) {
        rb_row row = rb_empty_row();
        row.strategy = row.type = row.op = row.mode = "x";
        row.n = 1;
        row.status = RB_SKIPPED;
        row.note = notes[i][0];
        char *file = written(&row, 1);
        rb_table table = {0};
        rb_error error;
        assert_true(rb_table_parse(&table, "f", file, strlen(file), &error));
        assert_string_equal(table.items[0].note, notes[i][1]);
        rb_table_free(&table);
        rb_arena_release(0);
        free(file);
    }
}

static void assert_split(const char *text, const char *cells, size_t lines, bool is_sound) {
    rb_record record = {0};
    assert_int_equal(!rb_record_split(&record, text, text + strlen(text), ','), is_sound);
    char joined[32] = "";
    for (size_t i = 0; i < record.used; i++) {
        joined[i] = (char)(record.text[i] ? record.text[i] : '|');
    }
    assert_string_equal(joined, cells);
    assert_int_equal(record.lines, lines);
    rb_record_free(&record);
}

TEST(a_record_splits_as_rfc_4180_says_less_outer_blanks) {
    assert_split("a,,b c,\r\nd", "a||b c||", 1, true);
    assert_split(" a\t, \" b,\" ,\"\"\"\"", "a| b,|\"|", 1, true);
    assert_split("\"a\r\nb\rc\n\",d\ne", "a\r\nb\rc\n|d|", 4, true);
    assert_split(" \t\na", "", 1, true);
    assert_split("a\"b,c", "a\"b|c|", 1, false);
    assert_split("\"a\" b,c", "a b|c|", 1, false);
    assert_split("a,\"b", "a||", 1, false);
}

TEST(whole_numbers_are_exact_or_refused) {
    static const char *const exact[] = {"1048576",   "1048576.0", "1048576,00",   "1,048,576",
                                        "1.048.576", "1 048 576", "1.048576E+06", "1,048,576.00"};
    static const char *const refused[] = {"1.07E+09", "1,07E+09", "1E+12",
                                          "1.000",    "1,000",    "1.5",
                                          "0x10",     "1,04,8",   "9223372036854775808"};
    int64_t value = 0;
    for (size_t i = 0; i < RB_COUNT(exact); i++) {
        assert_null(rb_read_integer(exact[i], &value));
        assert_int_equal(value, 1048576);
    }
    assert_null(rb_read_integer("1e+06", &value));
    assert_int_equal(value, 1000000);
    for (size_t i = 0; i < RB_COUNT(refused); i++) {
        assert_non_null(rb_read_integer(refused[i], &value));
    }
}

TEST(decimals_read_to_the_same_bits_as_strtod) {
    uint64_t seed = 1;
    for (int i = 0; i < 100000; i++) {
        char text[32];
        const double number = (double)(rb_random_next(&seed) >> (i % 61)) / 1e9;
        snprintf(text, sizeof text, "%.*f", i % 13, number);
        rb_real real;
        assert_null(rb_read_real(text, &real));
        assert_true(real.value == strtod(text, NULL));
        assert_string_equal(real.plain, text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_written_reads_back),
        cmocka_unit_test(a_cut_anywhere_is_refused_or_leaves_whole_rows),
        cmocka_unit_test(any_bytes_are_written_as_utf8),
        cmocka_unit_test(a_record_splits_as_rfc_4180_says_less_outer_blanks),
        cmocka_unit_test(whole_numbers_are_exact_or_refused),
        cmocka_unit_test(decimals_read_to_the_same_bits_as_strtod),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
