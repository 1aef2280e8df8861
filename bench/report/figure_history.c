/* Each case's time over all the runs, and its change points. */
#include "analyze/case.h"
#include "analyze/compare.h"
#include "analyze/history.h"
#include "analyze/output.h"
#include "report/runs.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_CASES = 8, CASES_A_STRATEGY = 2 };

/* The runs' rows, copied end to end, and each case's course through them. */
typedef struct timeline {
    const rb_runs *runs;
    rb_row *rows;
    rb_history history;
} timeline;

static size_t run_of(const timeline *line, const rb_row *row) {
    size_t run = 0;
    for (size_t at = (size_t)(row - line->rows); at >= line->runs->items[run].count; run++) {
        at -= line->runs->items[run].count;
    }
    return run;
}

static double largest_change(const rb_series *series) {
    double largest = 0;
    for (size_t i = 0; i < series->changes.count; i++) {
        const rb_level_change *change = &series->changes.items[i];
        largest = fmax(largest, fabs(log(change->after_us / change->before_us)));
    }
    return largest;
}

/* The largest changes first, and then the largest arrays. */
static int by_interest(const void *first, const void *second) {
    const rb_series *a = first, *b = second;
    const double change = largest_change(b) - largest_change(a);
    const int64_t n = a->count ? a->items[0]->n : -1, m = b->count ? b->items[0]->n : -1;
    return change != 0 ? (change > 0) - (change < 0) : (m > n) - (m < n);
}

static void add_course(const rb_document *document, rb_chart *chart, const timeline *line,
                       const rb_series *series) {
    const rb_row *first = series->items[0];
    char *title = rb_case_name(first);
    rb_curve *curve = rb_add_curve(document, rb_add_panel(chart, title), first->strategy);
    free(title);
    curve->name = (rb_phrase){""};
    for (size_t i = 0; i < series->count; i++) {
        bool changes = false;
        for (size_t j = 0; j < series->changes.count; j++) {
            changes |= series->changes.items[j].to == i;
        }
        RB_APPEND(curve, (rb_point){(double)run_of(line, series->items[i]),
                                    series->items[i]->time_us / first->time_us, .ringed = changes,
                                    .doubted = rb_row_doubt(series->items[i]) != NULL});
    }
}

static void write_change_points(FILE *body, const timeline *line) {
    size_t listed = 0;
    for (const rb_series *series = line->history.items;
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
                    line->runs->items[run_of(line, series->items[change->from])].name.text,
                    line->runs->items[run_of(line, series->items[change->to])].name.text,
                    rb_change_text(change->after_us / change->before_us).text, doubt ? doubt : "");
            free(name);
        }
    }
    fputs(listed ? "</table>\n"
                 : "<p>Over all these runs, no step or drift stands out from the noise.</p>\n",
          body);
}

static void write_lapses(FILE *body, const timeline *line) {
    const rb_lapses lapses = line->history.lapses;
    if (lapses.count == 0) {
        return;
    }
    fprintf(body,
            "<table><caption>Findings over these runs: %zu, of which %zu still stand</caption>\n"
            "<thead><tr><th>Case</th><th>Finding</th><th>Where</th></tr></thead>\n",
            lapses.count, rb_standing_lapses(lapses));
    for (size_t i = 0; i < lapses.count && i < RB_MOST_CHANGES; i++) {
        const rb_lapse *item = &lapses.items[i];
        char *name = rb_case_name(item->row);
        RB_HTML(body, "<tr><td>{}</td><td class=\"status bad\">{}</td><td>from {}{}{}</td></tr>\n",
                name, item->what, line->runs->items[run_of(line, item->at)].name.text,
                item->until ? " until " : " on",
                item->until ? line->runs->items[run_of(line, item->until)].name.text : "");
        free(name);
    }
    fputs("</table>\n", body);
}

static void add_history_figure(rb_document *document, const timeline *line) {
    const char **steps = rb_allocate(line->runs->count, sizeof(const char *));
    for (size_t i = 0; i < line->runs->count; i++) {
        steps[i] = line->runs->items[i].name.text;
    }
    rb_chart chart = {RB_SCALE_STEP,
                      RB_SCALE_RATIO,
                      "Run, oldest first",
                      "Time against the first run (lower is faster)",
                      .ring_label = "change point",
                      .steps = steps};
    const char *shown[MOST_CASES] = {0};
    for (size_t i = 0; i < line->history.count && chart.count < MOST_CASES; i++) {
        const rb_series *series = &line->history.items[i];
        size_t alike = 0;
        for (size_t j = 0; j < chart.count && series->count > 1; j++) {
            alike += shown[j] && strcmp(shown[j], series->items[0]->strategy) == 0;
        }
        if (series->count > 1 && alike < CASES_A_STRATEGY) {
            shown[chart.count] = series->items[0]->strategy;
            add_course(document, &chart, line, series);
        }
    }
    const rb_phrase name = rb_phrase_of("history%s", line->runs->suffix.text);
    const rb_phrase subtitle =
        rb_phrase_of("%s · %s", rb_subtitle(line->rows, 0).text,
                     chart.count == 1 ? chart.items->title.text : "the cases that changed most");
    const rb_figure figure = {NULL, name.text, "History", subtitle.text,
                              "One panel a case, and two at most for a strategy: those that "
                              "changed most, and then the largest. A ring marks "
                              "the first run at a new level, or the end of a drift."};
    rb_publish_chart(document, &figure, &chart, 2);
    free(steps);
}

void rb_write_history(rb_document *document, const rb_runs *runs) {
    if (runs->count < 3) {
        return;
    }
    size_t count = 0;
    for (size_t i = 0; i < runs->count; i++) {
        count += runs->items[i].count;
    }
    timeline line = {runs, rb_allocate(count, sizeof(rb_row))};
    for (size_t i = 0, at = 0; i < runs->count; at += runs->items[i++].count) {
        memcpy(line.rows + at, runs->items[i].rows, runs->items[i].count * sizeof(rb_row));
    }
    rb_error error;
    const rb_history_options options = {.threshold = RB_DEFAULT_THRESHOLD, .keep_order = true};
    if (!rb_find_history(line.rows, count, options, &line.history, &error)) {
        RB_HTML(rb_section_body(document), "<p class=\"alarm\">No history: {}.</p>\n",
                error.message);
    } else if (line.history.count > 0) {
        qsort(line.history.items, line.history.count, sizeof(rb_series), by_interest);
        write_lapses(rb_section_body(document), &line);
        add_history_figure(document, &line);
        write_change_points(rb_section_body(document), &line);
    }
    rb_history_free(&line.history);
    free(line.rows);
}
