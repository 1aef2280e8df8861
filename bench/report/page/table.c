/* The table of results, as compact JSON that table.js shows. */
#include "report/page/document.h"

#include "analyze/cases/doubt.h"
#include "analyze/output.h"

/* Past this many rows, fixed launch shapes are left out, and then the rest, to keep the page small.
 */
enum { MOST_ROWS = 300000 };

/* Each text is written once, and then stands as its place among the keys of `words`. */
static int place_of(json_t *words, const char *text) {
    if (!json_object_get(words, text)) {
        json_object_set_new_nocheck(words, text, json_integer((json_int_t)json_object_size(words)));
    }
    return (int)json_integer_value(json_object_get(words, text));
}

static void write_number(FILE *body, double number) {
    fputc(',', body);
    fputs(isfinite(number) ? rb_digits_text(number, 5).text : "null", body);
}

static void write_row(FILE *body, json_t *words, const rb_row *row) {
    static const char *const answers[] = {[RB_UNKNOWN] = "", [RB_NO] = "no", [RB_YES] = "yes"};
    const char *launch = *row->block || rb_tuning_level(row) > 0 ? rb_settings_name(row) : "";
    write_number(body, place_of(words, row->strategy));
    write_number(body, place_of(words, rb_text("%s\t%s\t%s\t%s", rb_row_state(row), launch,
                                               answers[row->repeatable], row->note)));
    write_number(body, rb_row_has_time(row) ? row->time_us : NAN);
    write_number(body, row->ulp_error);
}

/* Rows that follow each other share their size, bytes, and baseline's and ceiling's times. */
static size_t write_group(FILE *body, json_t *words, const rb_group *group, bool all_launches,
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
                                 first->strides,
                                 first->keys,
                                 first->attrs};
    fputc('[', body);
    for (size_t i = 0; i < RB_COUNT(texts); i++) {
        fprintf(body, "%d,", place_of(words, texts[i]));
    }
    fprintf(body, "%lld", (long long)first->offset);
    double last[4] = {0};
    size_t written = 0;
    for (size_t i = 0, mark = rb_arena_mark(); i < group->rows.count && written < room; i++) {
        const rb_row *row = group->rows.items[i];
        if (!all_launches && !rb_row_has_own_launch(row) && !rb_status_is_finding(row->status)) {
            continue;
        }
        /* Files without `bytes` still have a bandwidth, and launch-floor has none. */
        const double moved =
            row->bytes > 0 ? (double)row->bytes : row->gb_per_s * row->time_us * 1000;
        const rb_row *baseline = rb_paired_row(group, row, rb_baseline_name(row));
        const double shared[] = {(double)row->n,
                                 rb_row_has_time(row) && isnan(row->gb_per_s) ? NAN : moved,
                                 baseline ? baseline->time_us : NAN, rb_ceiling_time(group, row)};
        bool starts = written++ == 0;
        for (size_t j = 0; j < RB_COUNT(shared); j++) {
            starts |= shared[j] != last[j] && !(isnan(shared[j]) && isnan(last[j]));
            last[j] = shared[j];
        }
        if (starts) {
            fprintf(body, "%s,[%lld", written > 1 ? "]" : "", (long long)row->n);
            for (size_t j = 1; j < RB_COUNT(shared); j++) {
                write_number(body, shared[j]);
            }
        }
        write_row(body, words, row);
        rb_arena_release(mark);
    }
    fputs(written > 0 ? "]]" : "]", body);
    return written;
}

void rb_write_table(rb_document *document) {
    FILE *body = rb_section_body(document);
    const size_t cases = document->rows.count;
    size_t written = 0;
    json_t *words = json_object();
    fputs("<script type=\"application/json\" id=\"table-rows\">{\"groups\":[", body);
    for (size_t i = 0; i < document->groups.count; i++) {
        fputs(rb_json_separator(i), body);
        written += write_group(body, words, &document->groups.items[i], cases <= MOST_ROWS,
                               MOST_ROWS - written);
    }
    fputs("],\n\"words\":[", body);
    for (void *at = json_object_iter(words), *first = at; at;
         at = json_object_iter_next(words, at)) {
        RB_JSON(body, at == first ? "\"{}\"" : ",\"{}\"", json_object_iter_key(at));
    }
    json_decref(words);
    fputs("]}</script>\n<p class=\"aside\">Click a heading to sort. Speed-up is over the baseline: "
          "cub, or cpu-serial on a CPU.",
          body);
    if (written < cases) {
        fprintf(body,
                " To keep the page small, %zu of the %zu cases are left out, fixed launch shapes "
                "first. Options such as --types make a report of fewer.",
                cases - written, cases);
    }
    if (cases < document->files.all.count) {
        fputs(" Where a case was measured more than once, this page uses the latest row.", body);
    }
    fputs("</p>\n<noscript><p>The table needs JavaScript.</p></noscript>\n"
          "<div id=\"filters\"></div>\n<p id=\"count\" class=\"aside\" aria-live=\"polite\"></p>\n"
          "<div class=\"wide\"><table id=\"results\">"
          "<thead><tr></tr></thead><tbody></tbody></table></div>\n"
          "<button id=\"more\" hidden>Show more</button>\n",
          body);
}
