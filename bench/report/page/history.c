/* Three or more runs: what broke, and where times changed. */
#include "analyze/cases/case.h"
#include "analyze/gate/compare.h"
#include "analyze/output.h"
#include "report/page/document.h"

#include <stdlib.h>
#include <string.h>

static double largest_change(const rb_case_history *series) {
    double largest = 0;
    for (size_t i = 0; i < series->changes.count; i++) {
        const rb_level_change *change = &series->changes.items[i];
        largest = fmax(largest, fabs(log(change->after_us / change->before_us)));
    }
    return largest;
}

/* The largest changes first, and then the largest arrays. */
static int by_interest(const void *first, const void *second) {
    const rb_case_history *a = first, *b = second;
    const double change = largest_change(b) - largest_change(a);
    const int64_t n = a->count ? a->items[0]->n : -1, m = b->count ? b->items[0]->n : -1;
    return change != 0 ? (change > 0) - (change < 0) : (m > n) - (m < n);
}

static void write_change_points(FILE *body, const rb_timeline *line) {
    size_t listed = 0;
    for (const rb_case_history *series = line->history.items;
         series < line->history.items + line->history.count; series++) {
        for (size_t i = 0; i < series->changes.count && listed < RB_MOST_CHANGES; i++) {
            const rb_level_change *change = &series->changes.items[i];
            const char *doubt = rb_row_doubt(series->items[change->to]);
            char *name = rb_case_name(series->items[0]);
            fputs(listed++ ? ""
                           : "<table><caption>The largest change "
                             "points</caption>\n<thead><tr><th>Case</th>"
                             "<th>Where</th><th>Change of time</th></tr></thead>\n",
                  body);
            RB_HTML(body,
                    "<tr><td>{}</td><td>{} from {} to {}</td><td>{}<small>{}</small></td></tr>\n",
                    name, change->is_drift ? "drift" : "step",
                    line->runs->items[rb_run_of(line, series->items[change->from])].name.text,
                    line->runs->items[rb_run_of(line, series->items[change->to])].name.text,
                    rb_change_text(change->after_us / change->before_us).text, doubt ? doubt : "");
            free(name);
        }
    }
    fputs(listed ? "</table>\n"
                 : "<p>Over all these runs, no step or drift stands out from the noise.</p>\n",
          body);
}

static void write_findings(FILE *body, const rb_timeline *line) {
    const rb_history_findings findings = line->history.findings;
    if (findings.count == 0) {
        return;
    }
    fprintf(body,
            "<table><caption>Findings over these runs: %zu, of which %zu still stand</caption>\n"
            "<thead><tr><th>Case</th><th>Finding</th><th>Where</th></tr></thead>\n",
            findings.count, rb_open_findings(findings));
    for (size_t i = 0; i < findings.count && i < RB_MOST_CHANGES; i++) {
        const rb_history_finding *item = &findings.items[i];
        char *name = rb_case_name(item->row);
        RB_HTML(body, "<tr><td>{}</td><td class=\"status bad\">{}</td><td>from {}{}{}</td></tr>\n",
                name, item->what, line->runs->items[rb_run_of(line, item->at)].name.text,
                item->until ? " until " : " on",
                item->until ? line->runs->items[rb_run_of(line, item->until)].name.text : "");
        free(name);
    }
    fputs("</table>\n", body);
}

void rb_write_history(rb_document *document, const rb_run_files *runs) {
    if (runs->count < 3) {
        return;
    }
    size_t count = 0;
    for (size_t i = 0; i < runs->count; i++) {
        count += runs->items[i].count;
    }
    rb_timeline line = {runs, rb_allocate(count, sizeof(rb_row))};
    for (size_t i = 0, at = 0; i < runs->count; at += runs->items[i++].count) {
        memcpy(line.rows + at, runs->items[i].rows, runs->items[i].count * sizeof(rb_row));
    }
    rb_error error;
    const rb_history_options options = {.threshold = RB_DEFAULT_THRESHOLD, .keep_order = true};
    if (!rb_find_history(line.rows, count, options, &line.history, &error)) {
        RB_HTML(rb_section_body(document), "<p class=\"alarm\">No history: {}.</p>\n",
                error.message);
    } else if (line.history.count > 0) {
        qsort(line.history.items, line.history.count, sizeof(rb_case_history), by_interest);
        write_findings(rb_section_body(document), &line);
        rb_add_history_figure(&document->figures, &line);
        rb_publish_figures(document);
        write_change_points(rb_section_body(document), &line);
    }
    rb_history_free(&line.history);
    free(line.rows);
}
