#include "analyze/export.h"

#include "analyze/case.h"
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
    char *result = NULL;
    size_t size = 0;
    FILE *stream = rb_open_in_memory(&result, &size);
    rb_write_json(stream, json_string(text));
    fclose(stream);
    return result;
}

/* An entry for each round, and one for their median. They are printed directly, because an object
 * for each would take most of the export's time. compare.py wants two clocks; we have the one. */
static void write_google_entries(FILE *stream, const rb_row *row) {
    char *key = rb_case_key(row), *caveats = with_caveats("", row);
    char *name = quoted(key), *label = *caveats ? quoted(caveats) : NULL;
    const size_t rounds = row->round_us.count;
    for (size_t round = 0; round <= rounds; round++) {
        const bool is_median = round == rounds;
        const double time = is_median ? row->time_us : row->round_us.items[round];
        char time_text[32];
        snprintf(time_text, sizeof time_text, "%.9g", time);
        fprintf(stream,
                "%s{\"name\": %.*s%s\", \"run_name\": %s, \"run_type\": \"%s\", \"repetitions\": "
                "%zu, \"threads\": 1, \"iterations\": 1, \"real_time\": %s, \"cpu_time\": %s, "
                "\"time_unit\": \"us\"",
                round ? ",\n" : "\n", (int)strlen(name) - 1, name, is_median ? "_median" : "", name,
                is_median ? "aggregate" : "iteration", rounds, time_text, time_text);
        if (row->bytes > 0) {
            fprintf(stream, ", \"bytes_per_second\": %.9g", (double)row->bytes / time * 1e6);
        }
        if (label) {
            fprintf(stream, ", \"label\": %s", label);
        }
        if (is_median) {
            fputs(", \"aggregate_name\": \"median\", \"aggregate_unit\": \"time\"}", stream);
        } else {
            fprintf(stream, ", \"repetition_index\": %zu}", round);
        }
    }
    free(key);
    free(caveats);
    free(name);
    free(label);
}

void rb_export_google(FILE *stream, rb_case_list cases) {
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

void rb_export_github(FILE *stream, rb_case_list cases) {
    fputc('[', stream);
    for (size_t i = 0; i < cases.count; i++) {
        const rb_row *row = cases.items[i];
        const rb_round_range rounds = rb_range_of_rounds(row);
        char *key = rb_case_key(row);
        char *spread = rb_format("± %.3g", (rounds.most - rounds.least) / 2);
        char *extra = with_caveats(row->device, row);
        rb_write_json_item(stream, i,
                           json_pack("{ss ss sf ss ss}", "name", key, "unit", "us", "value",
                                     row->time_us, "range", spread, "extra", extra));
        free(extra);
        free(spread);
        free(key);
    }
    fputs("\n]\n", stream);
}

void rb_export_bencher(FILE *stream, rb_case_list cases) {
    fputc('{', stream);
    for (size_t i = 0; i < cases.count; i++) {
        const rb_row *row = cases.items[i];
        const rb_round_range rounds = rb_range_of_rounds(row);
        char *key = rb_case_key(row);
        rb_write_json_item(stream, i, json_string(key));
        fputs(": ", stream);
        json_t *measures =
            json_pack("{s{sf sf sf}}", "latency", "value", 1e3 * row->time_us, "lower_value",
                      1e3 * rounds.least, "upper_value", 1e3 * rounds.most);
        /* The format has no place for text, so a caveat is a measure of its own. */
        if (rb_row_doubt(row)) {
            json_object_set_new(measures, "doubted", json_pack("{si}", "value", 1));
        }
        if (row->partial == RB_YES) {
            json_object_set_new(measures, "partial", json_pack("{si}", "value", 1));
        }
        rb_write_json(stream, measures);
        free(key);
    }
    fputs("\n}\n", stream);
}
