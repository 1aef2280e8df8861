/* The table of results, as compact JSON that table.js shows. */
#include "report/page/document.h"

#include "analyze/cases/doubt.h"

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
    fputc(',', body);
    fputs(isfinite(number) ? rb_digits_text(number, 5).text : "null", body);
}

static double baseline_time(const rb_group *group, const rb_row *row) {
    const rb_row *baseline = rb_paired_row(group, row, rb_baseline_name(row));
    return baseline ? baseline->time_us : NAN;
}

static bool same_numbers(const double *a, const double *b, size_t count) {
    bool same = true;
    for (size_t i = 0; i < count; i++) {
        same &= a[i] == b[i] || (isnan(a[i]) && isnan(b[i]));
    }
    return same;
}

static int place_of_details(words *known, const rb_row *row) {
    char *launch = *row->block || rb_tuning_level(row) > 0 ? rb_settings_name(row) : NULL;
    char *details = rb_format("%s\t%s\t%s\t%s", rb_row_state(row), launch ? launch : "",
                              row->repeatable == RB_UNKNOWN ? ""
                              : row->repeatable == RB_YES   ? "yes"
                                                            : "no",
                              row->note);
    const int place = place_of(known, details);
    free(launch);
    free(details);
    return place;
}

static void write_row(FILE *body, words *known, const rb_row *row) {
    write_number(body, place_of(known, row->strategy));
    write_number(body, place_of_details(known, row));
    write_number(body, rb_row_has_time(row) ? row->time_us : NAN);
    write_number(body, row->ulp_error);
}

/* Rows that follow each other share their size, bytes, and baseline's and ceiling's times. */
static size_t write_group(FILE *body, words *known, const rb_group *group, bool all_launches,
                          size_t room) {
    const rb_row *first = group->first;
    const bool is_tensor = rb_row_is_tensor(first);
    const char *const texts[] = {first->device,
                                 first->type,
                                 first->op,
                                 first->data,
                                 first->segment,
                                 first->mode,
                                 is_tensor ? first->shape : "",
                                 is_tensor ? first->axes : "",
                                 first->strides};
    fputc('[', body);
    for (size_t i = 0; i < RB_COUNT(texts); i++) {
        fprintf(body, "%d,", place_of(known, texts[i]));
    }
    fprintf(body, "%lld", (long long)first->offset);
    double last[4] = {0};
    size_t written = 0;
    for (size_t i = 0; i < group->rows.count && written < room; i++) {
        const rb_row *row = group->rows.items[i];
        if (!all_launches && !rb_row_has_own_launch(row) && !rb_status_is_finding(row->status)) {
            continue;
        }
        /* Files without `bytes` still have a bandwidth, and launch-floor has none. */
        const double moved =
            row->bytes > 0 ? (double)row->bytes : row->gb_per_s * row->time_us * 1000;
        const double shared[] = {(double)row->n,
                                 rb_row_has_time(row) && isnan(row->gb_per_s) ? NAN : moved,
                                 baseline_time(group, row), rb_ceiling_time(group, row)};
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
    for (size_t i = 0; i < document->groups.count; i++) {
        cases += document->groups.items[i].rows.count;
    }
    words known = {json_array(), json_object()};
    fputs("<script type=\"application/json\" id=\"table-rows\">{\"groups\":[", body);
    for (size_t i = 0; i < document->groups.count; i++) {
        fputs(i ? ",\n" : "\n", body);
        written += write_group(body, &known, &document->groups.items[i], cases <= MOST_ROWS,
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
