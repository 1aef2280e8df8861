/* The formats for programs: JSON and JUnit. Both hold every case. */
#include "analyze/cases/case.h"
#include "analyze/gate/formats.h"
#include "analyze/output.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static void write_number(FILE *stream, const char *name, double value) {
    RB_WRITE(stream, ", \"", name,
             "\": ", isfinite(value) ? rb_digits_text(value, 9).text : "null");
}

static void write_string(FILE *stream, const char *name, const char *text) {
    RB_WRITE(stream, ", \"", name, "\": ");
    rb_write_json_text(stream, text);
}

static void write_side(FILE *stream, const char *name, const rb_row *row) {
    if (!row) {
        write_number(stream, name, NAN);
        return;
    }
    const bool timed = rb_status_is_timed(row->status);
    fprintf(stream, ", \"%s\": {\"status\": \"%s\", \"rounds\": %zu", name,
            rb_status_names[row->status], timed ? row->round_us.count : 0);
    write_number(stream, "time_us", timed ? row->time_us : NAN);
    if (rb_row_doubt(row)) {
        write_string(stream, "doubt", rb_row_doubt(row));
    }
    fputc('}', stream);
}

static void write_case(FILE *stream, const rb_compared_case *item) {
    const rb_row *row = rb_compared_row(item);
    char *key = rb_case_key(row);
    char *explanation = rb_explain_verdict(item);
    fprintf(stream, "{\"verdict\": \"%s\", \"fails\": %s", rb_verdict_names[item->verdict],
            item->fails ? "true" : "false");
    write_string(stream, "key", key);
    write_string(stream, "strategy", row->strategy);
    write_string(stream, "mode", row->mode);
    fprintf(stream, ", \"n\": %" PRId64, row->n);
    if (*row->shape) {
        write_string(stream, "shape", row->shape);
        write_string(stream, "axes", row->axes);
    }
    if (*row->strides) {
        write_string(stream, "strides", row->strides);
    }
    if (*row->params) {
        write_string(stream, "params", row->params);
    }
    write_number(stream, "ratio", item->ratio.value);
    write_number(stream, "low", item->ratio.low);
    write_number(stream, "high", item->ratio.high);
    write_side(stream, "base", item->base_row);
    write_side(stream, "new", item->new_row);
    write_number(stream, "rounds_needed", item->rounds_needed ? (double)item->rounds_needed : NAN);
    write_string(stream, "note", explanation);
    fputc('}', stream);
    free(key);
    free(explanation);
}

void rb_write_comparison_json(FILE *stream, const rb_comparison *comparison,
                              __attribute__((unused)) bool all) {
    json_t *counts = json_object();
    for (int verdict = 0; verdict < RB_VERDICT_COUNT; verdict++) {
        json_object_set_new(counts, rb_verdict_names[verdict],
                            json_integer((json_int_t)comparison->verdicts[verdict]));
    }
    json_t *changes = json_array();
    for (size_t i = 0; i < comparison->changes.count; i++) {
        const rb_setup_change *change = &comparison->changes.items[i];
        json_array_append_new(changes, json_pack("{ss ss ss}", "column", change->column, "base",
                                                 change->before, "new", change->after));
    }
    fputs("{\"summary\": ", stream);
    rb_write_json(
        stream,
        json_pack(
            "{sb ss ss? s{sb sb} sI sf sb so so so}", "passed", rb_comparison_passes(comparison),
            "outcome", rb_outcome_name(comparison), "undecided", comparison->undecided, "partial",
            "base", comparison->partial[0], "new", comparison->partial[1], "failures",
            (json_int_t)comparison->failures, "threshold", comparison->options.threshold,
            "normalized", comparison->options.normalize, "yardstick_ratio",
            rb_json_number(comparison->yardstick_ratio), "changes", changes, "verdicts", counts));
    fputs(",\n\"cases\": [", stream);
    for (size_t i = 0; i < comparison->count; i++) {
        fputs(i ? ",\n" : "\n", stream);
        write_case(stream, &comparison->items[i]);
    }
    fputs("\n]}\n", stream);
}

/* Neither a failure nor a pass. */
static bool is_undecided(const rb_compared_case *item) {
    return !item->fails && item->verdict <= RB_VERDICT_STILL_BROKEN;
}

static void write_test_case(FILE *stream, const rb_compared_case *item) {
    const rb_row *row = rb_compared_row(item);
    char *key = rb_case_key(row);
    char *explanation = rb_explain_verdict(item);
    const char *element = item->fails ? "failure" : is_undecided(item) ? "skipped" : "system-out";
    fputs("<testcase classname=\"", stream);
    rb_write_xml(stream, row->strategy);
    fputs("\" name=\"", stream);
    rb_write_xml(stream, key);
    fprintf(stream, "\"><%s", element);
    if (item->fails || is_undecided(item)) {
        fprintf(stream, " message=\"%s\"", rb_verdict_names[item->verdict]);
    }
    fprintf(stream, ">%s", rb_verdict_names[item->verdict]);
    if (!isnan(item->ratio.value)) {
        fprintf(stream, " %s", rb_change_text(item->ratio.value).text);
    }
    if (!isnan(item->ratio.low)) {
        fprintf(stream, " (%s to %s)", rb_change_text(item->ratio.low).text,
                rb_change_text(item->ratio.high).text);
    }
    fputs(*explanation ? ": " : "", stream);
    rb_write_xml(stream, explanation);
    fprintf(stream, "</%s></testcase>\n", element);
    free(key);
    free(explanation);
}

/* Without a test case of its own, a run that earned no pass would show as green. */
static void write_whole_run(FILE *stream, const rb_comparison *comparison) {
    fprintf(stream,
            "<testcase classname=\"reducebench\" name=\"the runs can be judged\">"
            "<%s message=\"undecided: ",
            comparison->undecided_fails ? "failure" : "skipped");
    rb_write_xml(stream, comparison->undecided);
    fputs("\"/></testcase>\n", stream);
}

void rb_write_comparison_junit(FILE *stream, const rb_comparison *comparison,
                               __attribute__((unused)) bool all) {
    const size_t whole = comparison->undecided != NULL;
    const size_t excused = whole && !comparison->undecided_fails;
    size_t undecided = excused;
    for (size_t i = 0; i < comparison->count; i++) {
        undecided += is_undecided(&comparison->items[i]);
    }
    fprintf(stream,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n<testsuite "
            "name=\"reducebench\" tests=\"%zu\" failures=\"%zu\" errors=\"0\" skipped=\"%zu\">\n"
            "<properties>\n",
            comparison->count + whole, comparison->failures + whole - excused, undecided);
    for (size_t i = 0; i < comparison->changes.count; i++) {
        const rb_setup_change *change = &comparison->changes.items[i];
        fprintf(stream, "<property name=\"%s\" value=\"changed from ", change->column);
        rb_write_xml(stream, change->before);
        fputs(" to ", stream);
        rb_write_xml(stream, change->after);
        fputs("\"/>\n", stream);
    }
    fputs("</properties>\n", stream);
    if (whole) {
        write_whole_run(stream, comparison);
    }
    for (size_t i = 0; i < comparison->count; i++) {
        write_test_case(stream, &comparison->items[i]);
    }
    fputs("</testsuite>\n</testsuites>\n", stream);
}
