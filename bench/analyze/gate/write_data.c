/* The formats for programs: JSON and JUnit. Both hold every case. */
#include "analyze/cases/case.h"
#include "analyze/gate/formats.h"
#include "analyze/output.h"

#include <inttypes.h>
#include <math.h>

#define RB_XML(stream, ...) RB_FILL(stream, rb_write_xml, __VA_ARGS__)

static rb_short_text number(double value) {
    return isfinite(value) ? rb_digits_text(value, 9) : (rb_short_text){"null"};
}

static void write_if_any(FILE *stream, const char *name, const char *text) {
    RB_JSON(stream, text && *text ? ", \"{}\": \"{}\"" : "", name, text);
}

static void write_side(FILE *stream, const char *name, const rb_row *row) {
    RB_JSON(stream, row ? ", \"{}\": {" : ", \"{}\": null", name);
    if (row) {
        const bool timed = rb_status_is_timed(row->status);
        RB_JSON(stream, "\"status\": \"{}\", \"rounds\": {}, \"time_us\": {}",
                rb_status_names[row->status], number(timed ? (double)row->round_us.count : 0).text,
                number(timed ? row->time_us : NAN).text);
        write_if_any(stream, "doubt", rb_row_doubt(row));
        fputc('}', stream);
    }
}

static void write_case(FILE *stream, const rb_compared_case *item) {
    const rb_row *row = rb_compared_row(item);
    RB_JSON(stream,
            "{\"verdict\": \"{}\", \"fails\": {}, \"key\": \"{}\", \"strategy\": \"{}\", "
            "\"mode\": \"{}\"",
            rb_verdict_names[item->verdict], item->fails ? "true" : "false", rb_case_key(row),
            row->strategy, row->mode);
    fprintf(stream, ", \"n\": %" PRId64, row->n);
    write_if_any(stream, "shape", row->shape);
    write_if_any(stream, "axes", row->axes);
    write_if_any(stream, "strides", row->strides);
    write_if_any(stream, "keys", row->keys);
    write_if_any(stream, "attrs", row->attrs);
    write_if_any(stream, "params", row->params);
    RB_JSON(stream, ", \"ratio\": {}, \"low\": {}, \"high\": {}", number(item->ratio.value).text,
            number(item->ratio.low).text, number(item->ratio.high).text);
    write_side(stream, "base", item->base_row);
    write_side(stream, "new", item->new_row);
    RB_JSON(stream, ", \"rounds_needed\": {}, \"note\": \"{}\"}",
            number(item->rounds_needed ? (double)item->rounds_needed : NAN).text,
            rb_explain_verdict(item));
}

void rb_write_comparison_json(FILE *stream, const rb_comparison *comparison) {
    json_t *counts = json_object();
    for (int verdict = 0; verdict < RB_VERDICT_COUNT; verdict++) {
        json_object_set_new(counts, rb_verdict_names[verdict],
                            json_integer((json_int_t)comparison->verdicts[verdict]));
    }
    json_t *changes = json_array();
    RB_EACH_AT(change, comparison->changes) {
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
    for (size_t i = 0, mark = rb_arena_mark(); i < comparison->count; i++) {
        fputs(rb_json_separator(i), stream);
        write_case(stream, &comparison->items[i]);
        rb_arena_release(mark);
    }
    fputs("\n]}\n", stream);
}

/* Neither a failure nor a pass. */
static bool is_undecided(const rb_compared_case *item) {
    return !item->fails && item->verdict <= RB_VERDICT_STILL_BROKEN;
}

static void write_test_case(FILE *stream, const rb_compared_case *item) {
    const rb_row *row = rb_compared_row(item);
    const char *verdict = rb_verdict_names[item->verdict];
    const char *element = item->fails ? "failure" : is_undecided(item) ? "skipped" : "system-out";
    RB_XML(stream, "<testcase classname=\"{}\" name=\"{}\"><{}", row->strategy, rb_case_key(row),
           element);
    RB_XML(stream, item->fails || is_undecided(item) ? " message=\"{}\"" : "", verdict);
    RB_XML(stream, ">{}{}</{}></testcase>\n",
           RB_JOIN(" ", verdict, rb_change_text(item->ratio.value),
                   rb_wrapped("(", rb_interval_text(item->ratio), ")")),
           rb_wrapped(": ", rb_explain_verdict(item), ""), element);
}

void rb_write_comparison_junit(FILE *stream, const rb_comparison *comparison) {
    const size_t whole = comparison->undecided != NULL;
    const size_t excused = whole && !comparison->undecided_fails;
    size_t undecided = excused;
    RB_EACH_AT(item, *comparison) {
        undecided += is_undecided(item);
    }
    fprintf(stream,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n<testsuite "
            "name=\"reducebench\" tests=\"%zu\" failures=\"%zu\" errors=\"0\" skipped=\"%zu\">\n"
            "<properties>\n",
            comparison->count + whole, comparison->failures + whole - excused, undecided);
    RB_EACH_AT(change, comparison->changes) {
        RB_XML(stream, "<property name=\"{}\" value=\"changed from {} to {}\"/>\n", change->column,
               change->before, change->after);
    }
    fputs("</properties>\n", stream);
    /* Without a test case of its own, a run that earned no pass would show as green. */
    if (whole) {
        RB_XML(stream,
               "<testcase classname=\"reducebench\" name=\"the runs can be judged\">"
               "<{} message=\"undecided: {}\"/></testcase>\n",
               excused ? "skipped" : "failure", comparison->undecided);
    }
    for (size_t i = 0, mark = rb_arena_mark(); i < comparison->count; i++) {
        write_test_case(stream, &comparison->items[i]);
        rb_arena_release(mark);
    }
    fputs("</testsuite>\n</testsuites>\n", stream);
}
