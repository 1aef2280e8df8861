/* What was wrong, doubted, inaccurate or skipped: a line for each strategy and state. */
#include "analyze/cases/case.h"
#include "analyze/cases/doubt.h"
#include "report/page/document.h"

enum { MOST_LINES = 60 };

/* In the order in which they are listed. */
typedef enum trouble { FINDING, DOUBTED, INACCURATE, DISTURBED, SKIPPED, NONE } trouble;

static trouble trouble_of(const rb_row *row) {
    return rb_status_is_finding(row->status) ? FINDING
           : rb_row_is_doubted(row)          ? DOUBTED
           : row->status == RB_INACCURATE    ? INACCURATE
           : rb_row_is_disturbed(row)        ? DISTURBED
           : row->status == RB_SKIPPED       ? SKIPPED
                                             : NONE;
}

static int line_order(const rb_row *a, const rb_row *b) {
    int order = RB_ORDER(trouble_of(a), trouble_of(b));
    RB_THEN(order, strcmp(a->device, b->device));
    RB_THEN(order, rb_strategy_name_order(a, b));
    return order ? order : strcmp(rb_row_state(a), rb_row_state(b));
}

static void write_list(FILE *body, rb_row_list rows, bool with_device) {
    rb_sort_rows(rows, line_order);
    rb_start_table(body, "", "", RB_STRINGS("Strategy", "Status", "For example"));
    for (size_t lines = 0; rows.count > 0 && lines < MOST_LINES; lines++) {
        const rb_row_list alike = rb_take_equal_rows(&rows, line_order);
        const rb_row *row = alike.items[0];
        RB_HTML(body,
                "<tr><td><b>{}</b><small>{}</small></td><td><span class=\"status {}\">{}</span>"
                "<small>{}</small></td><td>{}<small>{}</small></td></tr>\n",
                row->strategy, with_device ? row->device : "",
                trouble_of(row) <= DOUBTED ? "bad" : "", rb_row_state(row),
                rb_plural_text(alike.count, "case").text, rb_case_name(row), row->note);
    }
    fprintf(body, "</table>\n%s", rows.count ? "<p>The table of results has the rest.</p>\n" : "");
}

void rb_write_what_went_wrong(rb_document *document) {
    FILE *body = rb_section_body(document);
    size_t counts[NONE + 1] = {0};
    rb_row_list listed = {0}, skipped = {0};
    RB_EACH(row, document->rows) {
        rb_row_list *list = trouble_of(row) == SKIPPED ? &skipped : &listed;
        counts[trouble_of(row)]++;
        if (trouble_of(row) != NONE) {
            RB_ADD(list, row);
        }
    }
    fputs(
        counts[FINDING] + counts[DOUBTED] > 0
            ? "<p id=\"went-wrong\">A strategy that was wrong or crashed, failed the battery or "
              "was far beyond the ceiling is not recommended for that reduction at any size.</p>\n"
            : "<p>Nothing gave a wrong answer, crashed or timed out.</p>\n",
        body);
    if (counts[DISTURBED] > 0) {
        RB_HTML(body,
                "<p>In {} the yardstick was disturbed, as by other work on the device. No share of "
                "the ceiling is given there.</p>\n",
                rb_plural_text(counts[DISTURBED], "case").text);
    }
    if (counts[INACCURATE] > 0) {
        RB_HTML(body,
                "<p>In {} the logic was right but rounding was past the tolerance. Such a result "
                "is timed, but never wins.</p>\n",
                rb_plural_text(counts[INACCURATE], "case").text);
    }
    if (listed.count > 0) {
        write_list(body, listed, document->devices.count > 1);
    }
    if (skipped.count > 0) {
        RB_HTML(body, "<details><summary>{} skipped</summary>\n",
                rb_plural_text(skipped.count, "case").text);
        write_list(body, skipped, document->devices.count > 1);
        fputs("</details>\n", body);
    }
}
