/* Three or more runs: what broke, and where times changed. */
#include "analyze/cases/case.h"
#include "analyze/gate/compare.h"
#include "report/page/document.h"

static double largest_change(const rb_case_history *series) {
    double largest = 0;
    RB_EACH_AT(change, series->changes) {
        largest = fmax(largest, fabs(log(change->after_us / change->before_us)));
    }
    return largest;
}

/* The largest changes first, and then the largest arrays. */
static int by_interest(const void *first, const void *second) {
    const rb_case_history *a = first, *b = second;
    const int order = RB_ORDER(largest_change(b), largest_change(a));
    return order ? order : RB_ORDER(b->items[0]->n, a->items[0]->n);
}

static const char *run_name(const rb_runs *runs, const rb_row *row) {
    return runs->names.items[rb_run_of(runs, row)];
}

static void write_change_points(FILE *body, const rb_runs *runs) {
    const rb_history history = runs->history;
    if (history.items->changes.count == 0) {
        fputs("<p>Over all these runs, no step or drift stands out from the noise.</p>\n", body);
        return;
    }
    rb_start_table(body, "", "The largest change points",
                   RB_STRINGS("Case", "Where", "Change of time"));
    size_t listed = 0;
    RB_EACH_AT(series, history) {
        for (size_t i = 0; i < series->changes.count && listed++ < RB_MOST_CHANGES; i++) {
            const rb_level_change *change = &series->changes.items[i];
            const rb_row *from = series->items[change->from], *to = series->items[change->to];
            RB_HTML(body,
                    "<tr><td>{}</td><td>{} from {} to {}</td><td>{}<small>{}</small></td></tr>\n",
                    rb_case_name(to), change->is_drift ? "drift" : "step", run_name(runs, from),
                    run_name(runs, to), rb_change_text(change->after_us / change->before_us),
                    rb_row_doubt(to) ? rb_row_doubt(to) : "");
        }
    }
    fputs("</table>\n", body);
}

static void write_findings(FILE *body, const rb_runs *runs) {
    const rb_history_findings findings = runs->history.findings;
    rb_start_table(body, "",
                   rb_text("Findings over these runs: %zu, of which %zu still stand",
                           findings.count, rb_open_findings(findings)),
                   RB_STRINGS("Case", "Finding", "Where"));
    for (size_t i = 0; i < findings.count && i < RB_MOST_CHANGES; i++) {
        const rb_history_finding *item = &findings.items[i];
        RB_HTML(body, "<tr><td>{}</td><td class=\"status bad\">{}</td><td>from {} {}</td></tr>\n",
                rb_case_name(item->row), item->what, run_name(runs, item->at),
                item->until ? rb_text("until %s", run_name(runs, item->until)) : "on");
    }
    fputs("</table>\n", body);
}

void rb_write_history(rb_document *document, rb_runs *runs) {
    runs->rows.items = rb_arena_allocate(document->files.all.count, sizeof(rb_row));
    RB_EACH_AT(file, *runs) {
        memcpy(runs->rows.items + runs->rows.count, file->rows.items,
               file->rows.count * sizeof(rb_row));
        runs->rows.count += file->rows.count;
    }
    FILE *body = rb_section_body(document);
    rb_error error;
    const rb_history_options options = {.threshold = RB_DEFAULT_THRESHOLD, .keep_order = true};
    if (!rb_find_history(runs->rows, options, &runs->history, &error)) {
        RB_HTML(body, "<p class=\"alarm\">No history: {}.</p>\n", error.message);
    } else if (runs->history.count > 0) {
        RB_SORT(runs->history, by_interest);
        if (runs->history.findings.count > 0) {
            write_findings(body, runs);
        }
        rb_add_history_figure(&document->figures, runs);
        rb_publish_figures(document);
        write_change_points(body, runs);
    }
}
