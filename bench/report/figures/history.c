/* Each case's time over all the runs. */
#include "analyze/cases/case.h"
#include "report/figures/runs.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_CASES = 8, CASES_A_STRATEGY = 2 };

size_t rb_run_of(const rb_timeline *line, const rb_row *row) {
    size_t run = 0;
    for (size_t at = (size_t)(row - line->rows); at >= line->runs->items[run].count; run++) {
        at -= line->runs->items[run].count;
    }
    return run;
}

static void add_case(const rb_figures *figures, rb_chart *chart, const rb_timeline *line,
                     const rb_case_history *series) {
    const rb_row *first = series->items[0];
    char *title = rb_case_name(first);
    rb_curve *curve = rb_add_curve(figures, rb_add_panel(chart, title), first->strategy);
    free(title);
    curve->name = (rb_phrase){""};
    for (size_t i = 0; i < series->count; i++) {
        bool changes = false;
        for (size_t j = 0; j < series->changes.count; j++) {
            changes |= series->changes.items[j].to == i;
        }
        RB_APPEND(curve, (rb_point){(double)rb_run_of(line, series->items[i]),
                                    series->items[i]->time_us / first->time_us, .ringed = changes,
                                    .doubted = rb_row_doubt(series->items[i]) != NULL});
    }
}

void rb_add_history_figure(rb_figures *figures, const rb_timeline *line) {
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
        const rb_case_history *series = &line->history.items[i];
        size_t alike = 0;
        for (size_t j = 0; j < chart.count && series->count > 1; j++) {
            alike += shown[j] && strcmp(shown[j], series->items[0]->strategy) == 0;
        }
        if (series->count > 1 && alike < CASES_A_STRATEGY) {
            shown[chart.count] = series->items[0]->strategy;
            add_case(figures, &chart, line, series);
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
    rb_add_chart(figures, &figure, &chart, 2);
    free(steps);
}
