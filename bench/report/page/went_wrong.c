/* What was wrong, doubted, inaccurate or skipped: a line for each strategy and state. */
#include "analyze/cases/case.h"
#include "analyze/cases/doubt.h"
#include "report/page/document.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_LINES = 60 };

typedef struct tally {
    const rb_row *example;
    size_t cases;
} tally;

typedef struct tallies {
    tally *items;
    size_t count;
} tallies;

static void count_row(tallies *list, const rb_row *row) {
    for (tally *item = list->items; item < list->items + list->count; item++) {
        if (strcmp(rb_row_state(item->example), rb_row_state(row)) == 0 &&
            strcmp(item->example->strategy, row->strategy) == 0 &&
            strcmp(item->example->device, row->device) == 0) {
            item->cases++;
            return;
        }
    }
    RB_APPEND(list, (tally){row, 1});
}

static bool is_finding(const rb_row *row) {
    return rb_status_is_finding(row->status);
}

static bool is_doubted(const rb_row *row) {
    return rb_row_is_result(row) && rb_row_doubt(row);
}

static bool is_inaccurate(const rb_row *row) {
    return row->status == RB_INACCURATE && !rb_row_doubt(row);
}

static bool is_skipped(const rb_row *row) {
    return row->status == RB_SKIPPED;
}

static tallies gather(const rb_document *document, bool (*wanted)(const rb_row *), tallies list) {
    for (size_t i = 0; i < document->groups.count; i++) {
        const rb_row_list rows = document->groups.items[i].rows;
        for (size_t j = 0; j < rows.count; j++) {
            if (wanted(rows.items[j])) {
                count_row(&list, rows.items[j]);
            }
        }
    }
    return list;
}

static size_t cases_in(tallies list) {
    size_t cases = 0;
    for (size_t i = 0; i < list.count; i++) {
        cases += list.items[i].cases;
    }
    return cases;
}

static void write_list(FILE *body, tallies list, bool with_device) {
    fputs("<table><thead><tr><th>Strategy</th><th>Status</th><th>For example</th></tr></thead>\n",
          body);
    for (size_t i = 0; i < list.count && i < MOST_LINES; i++) {
        const rb_row *row = list.items[i].example;
        char *name = rb_case_name(row);
        RB_HTML(body,
                "<tr><td><b>{}</b><small>{}</small></td><td><span "
                "class=\"status {}\">{}</span><small>{}</small></td>"
                "<td>{}<small>{}</small></td></tr>\n",
                row->strategy, with_device ? row->device : "",
                is_finding(row) || is_doubted(row) ? "bad" : "", rb_row_state(row),
                rb_plural_text(list.items[i].cases, "case").text, name, row->note);
        free(name);
    }
    fputs(list.count > MOST_LINES ? "</table>\n<p>The table of results has the rest.</p>\n"
                                  : "</table>\n",
          body);
}

void rb_write_what_went_wrong(rb_document *document) {
    FILE *body = rb_section_body(document);
    tallies list = gather(document, is_finding, (tallies){0});
    const size_t findings = cases_in(list);
    list = gather(document, is_doubted, list);
    const size_t doubted = cases_in(list) - findings;
    list = gather(document, is_inaccurate, list);
    const size_t inaccurate = cases_in(list) - findings - doubted;
    list = gather(document, rb_row_is_disturbed, list);
    const size_t disturbed = cases_in(list) - findings - doubted - inaccurate;
    const tallies skipped = gather(document, is_skipped, (tallies){0});
    fputs(findings + doubted > 0
              ? "<p id=\"went-wrong\">A strategy that was wrong or crashed, failed the battery or "
                "was "
                "far beyond the ceiling is not recommended for that reduction at any size.</p>\n"
              : "<p>Nothing gave a wrong answer, crashed or timed out.</p>\n",
          body);
    if (disturbed > 0) {
        RB_HTML(body,
                "<p>In {} the yardstick was disturbed, as by other work on the device. No share of "
                "the ceiling is given there.</p>\n",
                rb_plural_text(disturbed, "case").text);
    }
    if (inaccurate > 0) {
        RB_HTML(body,
                "<p>In {} the logic was right but rounding was past the tolerance. Such a result "
                "is timed, but never wins.</p>\n",
                rb_plural_text(inaccurate, "case").text);
    }
    if (list.count > 0) {
        write_list(body, list, document->devices.count > 1);
    }
    if (skipped.count > 0) {
        RB_HTML(body, "<details><summary>{} skipped</summary>\n",
                rb_plural_text(cases_in(skipped), "case").text);
        write_list(body, skipped, document->devices.count > 1);
        fputs("</details>\n", body);
    }
    free(list.items);
    free(skipped.items);
}
