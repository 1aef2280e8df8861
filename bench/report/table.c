/* The table of results, as compact JSON that page/table.js shows. */
#include "report/document.h"

#include "analyze/doubt.h"

#include <jansson.h>
#include <stdlib.h>

/* Past this many rows, fixed launch shapes are left out, and then the rest, to keep the page small.
 */
enum { MOST_ROWS = 300000 };

/* Each text is written once, and then stands as its place in the list. */
typedef struct words {
    json_t *list, *places;
} words;

static int place_of(words *known, const char *text) {
    const json_t *place = json_object_get(known->places, text);
    if (place) {
        return (int)json_integer_value(place);
    }
    const int next = (int)json_array_size(known->list);
    json_array_append_new(known->list, json_string_nocheck(text));
    json_object_set_new_nocheck(known->places, text, json_integer(next));
    return next;
}

static void write_number(FILE *body, double number) {
    isfinite(number) ? fprintf(body, ",%.5g", number) : fputs(",null", body);
}

static double partner_time(const rb_workload *workload, const rb_row *row, const char *strategy) {
    const rb_row *partner = rb_partner_row(workload, row, strategy);
    return partner ? partner->time_us : NAN;
}

static bool same_numbers(const double *a, const double *b, size_t count) {
    bool same = true;
    for (size_t i = 0; i < count; i++) {
        same &= a[i] == b[i] || (isnan(a[i]) && isnan(b[i]));
    }
    return same;
}

static void write_row(FILE *body, words *known, const rb_row *row) {
    char *launch = rb_launch_name(row);
    char *what = rb_format("%s\t%s\t%s\t%s", rb_row_state(row),
                           *row->block || !rb_row_has_own_launch(row) ? launch : "",
                           row->repeatable == RB_UNKNOWN ? ""
                           : row->repeatable == RB_YES   ? "yes"
                                                         : "no",
                           row->note);
    fprintf(body, ",%d,%d", place_of(known, row->strategy), place_of(known, what));
    write_number(body, rb_row_has_time(row) ? row->time_us : NAN);
    write_number(body, row->ulp_error);
    free(launch);
    free(what);
}

/* Rows that follow each other share their size, bytes, and baseline's and ceiling's times. */
static size_t write_workload(FILE *body, words *known, const rb_workload *workload, bool all_shapes,
                             size_t room) {
    const rb_row *axes = workload->axes;
    const char *const texts[] = {axes->device, axes->type,    axes->op,
                                 axes->data,   axes->segment, axes->mode};
    fputc('[', body);
    for (size_t i = 0; i < RB_COUNT(texts); i++) {
        fprintf(body, "%d,", place_of(known, texts[i]));
    }
    fprintf(body, "%lld", (long long)axes->offset);
    double last[4] = {0};
    size_t written = 0;
    for (size_t i = 0; i < workload->rows.count && written < room; i++) {
        const rb_row *row = workload->rows.items[i];
        if (!all_shapes && !rb_row_has_own_launch(row) && !rb_status_is_finding(row->status)) {
            continue;
        }
        /* Files without `bytes` still have a bandwidth, and launch-floor has none. */
        const double moved =
            row->bytes > 0 ? (double)row->bytes : row->gb_per_s * row->time_us * 1000;
        const double shared[] = {(double)row->n,
                                 rb_row_has_time(row) && isnan(row->gb_per_s) ? NAN : moved,
                                 partner_time(workload, row, rb_baseline_name(row)),
                                 partner_time(workload, row, rb_ceiling_name(row))};
        if (written++ == 0 || !same_numbers(shared, last, RB_COUNT(shared))) {
            fprintf(body, "%s,[%lld", written > 1 ? "]" : "", (long long)row->n);
            for (size_t j = 0; j < RB_COUNT(shared); j++) {
                last[j] = shared[j];
                j > 0 ? write_number(body, shared[j]) : (void)0;
            }
        }
        write_row(body, known, row);
    }
    fputs(written > 0 ? "]]" : "]", body);
    return written;
}

/* A < in a script element could end it. */
static int put_in_script(const char *text, size_t size, void *body) {
    for (size_t i = 0; i < size; i++) {
        text[i] == '<' ? fputs("\\u003c", body) : fputc(text[i], body);
    }
    return 0;
}

void rb_write_table(rb_document *document) {
    FILE *body = rb_section_body(document);
    size_t cases = 0, written = 0;
    for (size_t i = 0; i < document->workloads.count; i++) {
        cases += document->workloads.items[i].rows.count;
    }
    words known = {json_array(), json_object()};
    fputs("<script type=\"application/json\" id=\"table-rows\">{\"workloads\":[", body);
    for (size_t i = 0; i < document->workloads.count; i++) {
        fputs(i ? ",\n" : "\n", body);
        written += write_workload(body, &known, &document->workloads.items[i], cases <= MOST_ROWS,
                                  MOST_ROWS - written);
    }
    fputs("],\n\"words\":", body);
    json_dump_callback(known.list, put_in_script, body, JSON_COMPACT);
    json_decref(known.list);
    json_decref(known.places);
    fputs("}</script>\n<p class=\"aside\">Click a heading to sort. Speed-up is over the baseline: "
          "cub, or cpu-serial on a CPU.",
          body);
    if (written < cases) {
        fprintf(body,
                " To keep the page small, %zu of the %zu cases are left out, fixed launch shapes "
                "first. Options such as --type make a report of fewer.",
                cases - written, cases);
    }
    if (cases < document->input->count) {
        fputs(" Where a case was measured more than once, this page uses the latest row.", body);
    }
    fputs("</p>\n<noscript><p>The table needs JavaScript.</p></noscript>\n<div "
          "id=\"filters\"></div>\n"
          "<p id=\"count\" class=\"aside\" aria-live=\"polite\"></p>\n"
          "<div class=\"wide\"><table "
          "id=\"results\"><thead><tr></tr></thead><tbody></tbody></table></div>\n"
          "<button id=\"more\" hidden>Show more</button>\n",
          body);
}
