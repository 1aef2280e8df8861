#include "analyze/export.h"

#include "analyze/case.h"
#include "analyze/output.h"
#include "support/memory.h"
#include "table/read/rounds.h"

#include <stdlib.h>

/* What a reader of the time must know, after `start`. The caller frees it. */
static char *with_caveats(const char *start, const rb_row *row) {
    const char *doubt = rb_row_doubt(row);
    const bool partial = row->partial == RB_YES;
    return rb_format("%s%s%s%s%s", start, *start && doubt ? "; " : "", doubt ? doubt : "",
                     partial && (*start || doubt) ? "; " : "", partial ? "partial run" : "");
}

/* compare.py wants both clocks; a reduction has only the one. */
static json_t *google_entry(const rb_row *row, const char *key, const char *suffix, double time) {
    json_t *entry = json_pack("{ss+ ss ss sI si si sf sf ss}", "name", key, suffix, "run_name", key,
                              "run_type", *suffix ? "aggregate" : "iteration", "repetitions",
                              (json_int_t)row->round_us.count, "threads", 1, "iterations", 1,
                              "real_time", time, "cpu_time", time, "time_unit", "us");
    if (row->bytes > 0) {
        json_object_set_new(entry, "bytes_per_second", json_real((double)row->bytes / time * 1e6));
    }
    char *caveats = with_caveats("", row);
    if (*caveats) {
        json_object_set_new(entry, "label", json_string(caveats));
    }
    free(caveats);
    return entry;
}

void rb_export_google(FILE *stream, rb_case_list cases) {
    const rb_row *first = cases.items[0];
    fputs("{\"context\": ", stream);
    rb_write_json(stream, json_pack("{ss ss ss ss ss ss ss}", "date", first->timestamp,
                                    "executable", "reducebench", "device", first->device, "commit",
                                    first->commit, "label", first->label, "driver", first->driver,
                                    "toolkit", first->toolkit));
    fputs(",\n\"benchmarks\": [", stream);
    size_t written = 0;
    for (size_t i = 0; i < cases.count; i++) {
        const rb_row *row = cases.items[i];
        char *key = rb_case_key(row);
        for (size_t round = 0; round < row->round_us.count; round++) {
            json_t *entry = google_entry(row, key, "", row->round_us.items[round]);
            json_object_set_new(entry, "repetition_index", json_integer((json_int_t)round));
            rb_write_json_item(stream, written++, entry);
        }
        json_t *median = google_entry(row, key, "_median", row->time_us);
        json_object_set_new(median, "aggregate_name", json_string("median"));
        json_object_set_new(median, "aggregate_unit", json_string("time"));
        rb_write_json_item(stream, written++, median);
        free(key);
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
