#include "analyze/convert/export.h"

#include "analyze/cases/case.h"
#include "analyze/output.h"
#include "table/read/rounds.h"

/* What a reader of the time must know, after `start`. */
static const char *with_caveats(const char *start, const rb_row *row) {
    return RB_JOIN("; ", start, rb_row_doubt(row), row->partial == RB_YES ? "partial run" : "");
}

/* An entry for each round, and one for their median. compare.py wants two clocks; we have one. */
static void write_google_entries(FILE *stream, const rb_row *row) {
    const char *key = rb_case_key(row), *caveats = with_caveats("", row);
    const size_t rounds = row->round_us.count;
    for (size_t round = 0; round <= rounds; round++) {
        const bool is_median = round == rounds;
        const double time_ns = 1e3 * (is_median ? row->time_us : row->round_us.items[round]);
        const rb_short_text time = rb_digits_text(time_ns, 9);
        fputs(round ? ",\n" : "", stream);
        RB_JSON(stream,
                "{\"name\": \"{}{}\", \"run_name\": \"{}\", \"run_type\": \"{}\", "
                "\"repetitions\": {}, \"threads\": 1, \"iterations\": 1, \"real_time\": {}, "
                "\"cpu_time\": {}, \"time_unit\": \"ns\"",
                key, is_median ? "_median" : "", key, is_median ? "aggregate" : "iteration",
                rb_digits_text((double)rounds, 1).text, time.text, time.text);
        if (row->bytes > 0) {
            RB_JSON(stream, ", \"bytes_per_second\": {}",
                    rb_digits_text((double)row->bytes / time_ns * 1e9, 9).text);
        }
        RB_JSON(stream, *caveats ? ", \"label\": \"{}\"" : "", caveats);
        RB_JSON(stream,
                is_median ? ", \"aggregate_name\": \"median\", \"aggregate_unit\": \"time\"}"
                          : ", \"repetition_index\": {}}",
                rb_digits_text((double)round, 1).text);
    }
}

static void write_github_entry(FILE *stream, const rb_row *row) {
    const rb_round_range rounds = rb_range_of_rounds(row);
    RB_JSON(stream,
            "{\"name\": \"{}\", \"unit\": \"us\", \"value\": {}, \"range\": \"± {}\", "
            "\"extra\": \"{}\"}",
            rb_case_key(row), rb_digits_text(row->time_us, 9).text,
            rb_text("%.3g", (rounds.most - rounds.least) / 2), with_caveats(row->device, row));
}

static void write_bencher_entry(FILE *stream, const rb_row *row) {
    const rb_round_range rounds = rb_range_of_rounds(row);
    RB_JSON(stream,
            "\"{}\": {\"latency\": {\"value\": {}, \"lower_value\": {}, \"upper_value\": {}}",
            rb_case_key(row), rb_digits_text(1e3 * row->time_us, 9).text,
            rb_digits_text(1e3 * rounds.least, 9).text, rb_digits_text(1e3 * rounds.most, 9).text);
    /* The format has no place for text, so a caveat is a measure of its own. */
    fprintf(stream, "%s%s}", rb_row_doubt(row) ? ", \"doubted\": {\"value\": 1}" : "",
            row->partial == RB_YES ? ", \"partial\": {\"value\": 1}" : "");
}

static void write_entries(FILE *stream, rb_row_list cases, const char *opening,
                          void (*write)(FILE *, const rb_row *), const char *closing) {
    const size_t mark = rb_arena_mark();
    fputs(opening, stream);
    for (size_t i = 0; i < cases.count; i++) {
        fputs(rb_json_separator(i), stream);
        write(stream, cases.items[i]);
        rb_arena_release(mark);
    }
    fputs(closing, stream);
}

void rb_export_google(FILE *stream, rb_row_list cases) {
    const rb_row *first = cases.items[0];
    fputs("{\"context\": ", stream);
    rb_write_json(stream, json_pack("{ss ss ss ss ss ss ss}", "date", first->timestamp,
                                    "executable", "reducebench", "device", first->device, "commit",
                                    first->commit, "label", first->label, "driver", first->driver,
                                    "toolkit", first->toolkit));
    write_entries(stream, cases, ",\n\"benchmarks\": [", write_google_entries, "\n]}\n");
}

void rb_export_github(FILE *stream, rb_row_list cases) {
    write_entries(stream, cases, "[", write_github_entry, "\n]\n");
}

void rb_export_bencher(FILE *stream, rb_row_list cases) {
    write_entries(stream, cases, "{", write_bencher_entry, "\n}\n");
}
