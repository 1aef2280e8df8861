#include "analyze/convert/export.h"

#include "analyze/cases/case.h"
#include "analyze/output.h"
#include "support/memory.h"
#include "table/read/rounds.h"

#include <stdlib.h>
#include <string.h>

/* What a reader of the time must know, after `start`. The caller frees it. */
static char *with_caveats(const char *start, const rb_row *row) {
    const char *doubt = rb_row_doubt(row);
    const bool partial = row->partial == RB_YES;
    return rb_format("%s%s%s%s%s", start, *start && doubt ? "; " : "", doubt ? doubt : "",
                     partial && (*start || doubt) ? "; " : "", partial ? "partial run" : "");
}

/* As a JSON string. The caller frees it. */
static char *quoted(const char *text) {
    json_t *string = json_string_nocheck(text);
    char *result = json_dumps(string, JSON_ENCODE_ANY);
    json_decref(string);
    if (!result) {
        rb_fail(RB_EXIT_MACHINE, "out of host memory");
    }
    return result;
}

/* An entry for each round, and one for their median. compare.py wants two clocks; we have one. */
static void write_google_entries(FILE *stream, const rb_row *row) {
    char *key = rb_case_key(row), *caveats = with_caveats("", row);
    char *name = quoted(key), *label = *caveats ? quoted(caveats) : NULL;
    name[strlen(name) - 1] = '\0'; /* left open for a suffix */
    const size_t rounds = row->round_us.count;
    const rb_short_text repetitions = rb_digits_text((double)rounds, 1);
    for (size_t round = 0; round <= rounds; round++) {
        const bool is_median = round == rounds;
        const double time_ns = 1e3 * (is_median ? row->time_us : row->round_us.items[round]);
        const rb_short_text time = rb_digits_text(time_ns, 9);
        RB_WRITE(stream, round ? ",\n" : "\n", "{\"name\": ", name, is_median ? "_median" : "",
                 "\", \"run_name\": ", name, "\", \"run_type\": \"",
                 is_median ? "aggregate" : "iteration", "\", \"repetitions\": ", repetitions.text,
                 ", \"threads\": 1, \"iterations\": 1, \"real_time\": ", time.text,
                 ", \"cpu_time\": ", time.text, ", \"time_unit\": \"ns\"");
        if (row->bytes > 0) {
            RB_WRITE(stream, ", \"bytes_per_second\": ",
                     rb_digits_text((double)row->bytes / time_ns * 1e9, 9).text);
        }
        if (label) {
            RB_WRITE(stream, ", \"label\": ", label);
        }
        if (is_median) {
            RB_WRITE(stream, ", \"aggregate_name\": \"median\", \"aggregate_unit\": \"time\"}");
        } else {
            RB_WRITE(stream, ", \"repetition_index\": ", rb_digits_text((double)round, 1).text,
                     "}");
        }
    }
    free(key);
    free(caveats);
    free(name);
    free(label);
}

void rb_export_google(FILE *stream, rb_row_list cases) {
    const rb_row *first = cases.items[0];
    fputs("{\"context\": ", stream);
    rb_write_json(stream, json_pack("{ss ss ss ss ss ss ss}", "date", first->timestamp,
                                    "executable", "reducebench", "device", first->device, "commit",
                                    first->commit, "label", first->label, "driver", first->driver,
                                    "toolkit", first->toolkit));
    fputs(",\n\"benchmarks\": [", stream);
    for (size_t i = 0; i < cases.count; i++) {
        fputs(i ? "," : "", stream);
        write_google_entries(stream, cases.items[i]);
    }
    fputs("\n]}\n", stream);
}

void rb_export_github(FILE *stream, rb_row_list cases) {
    fputc('[', stream);
    for (size_t i = 0; i < cases.count; i++) {
        const rb_row *row = cases.items[i];
        const rb_round_range rounds = rb_range_of_rounds(row);
        char *key = rb_case_key(row);
        char *extra = with_caveats(row->device, row);
        fputs(i ? ",\n{\"name\": " : "\n{\"name\": ", stream);
        rb_write_json_text(stream, key);
        fprintf(stream, ", \"unit\": \"us\", \"value\": %s, \"range\": \"± %.3g\", \"extra\": ",
                rb_digits_text(row->time_us, 9).text, (rounds.most - rounds.least) / 2);
        rb_write_json_text(stream, extra);
        fputc('}', stream);
        free(extra);
        free(key);
    }
    fputs("\n]\n", stream);
}

void rb_export_bencher(FILE *stream, rb_row_list cases) {
    fputc('{', stream);
    for (size_t i = 0; i < cases.count; i++) {
        const rb_row *row = cases.items[i];
        const rb_round_range rounds = rb_range_of_rounds(row);
        char *key = rb_case_key(row);
        fputs(i ? ",\n" : "\n", stream);
        rb_write_json_text(stream, key);
        RB_WRITE(stream, ": {\"latency\": {\"value\": ", rb_digits_text(1e3 * row->time_us, 9).text,
                 ", \"lower_value\": ", rb_digits_text(1e3 * rounds.least, 9).text,
                 ", \"upper_value\": ", rb_digits_text(1e3 * rounds.most, 9).text, "}");
        /* The format has no place for text, so a caveat is a measure of its own. */
        RB_WRITE(stream, rb_row_doubt(row) ? ", \"doubted\": {\"value\": 1}" : "",
                 row->partial == RB_YES ? ", \"partial\": {\"value\": 1}" : "", "}");
        free(key);
    }
    fputs("\n}\n", stream);
}
