#include "report/figures/runs.h"

#include "analyze/cases/case.h"
#include "analyze/stats/ratio.h"
#include "report/figures/curves.h"

enum { MOST_RUNS = 4, MOST_STRATEGIES = 24, MOST_CASES = 8, CASES_A_STRATEGY = 2 };

static void add_ratios(rb_curve *curve, const rb_group *base, const rb_group *new,
                       const char *strategy) {
    for (size_t i = 0; new && i < new->inputs.count; i++) {
        const rb_row *after = rb_strategy_row(new->inputs.items[i]->rows, strategy);
        const rb_row *before =
            after ? rb_strategy_row(rb_rows_of_size(base, after->n), strategy) : NULL;
        if (rb_row_has_time(before) && rb_row_has_time(after)) {
            const rb_ratio ratio = rb_ratio_of(before->round_us, after->round_us);
            RB_ADD(curve, (rb_point){(double)after->n,
                                     before->time_us / after->time_us,
                                     ratio.low,
                                     ratio.high,
                                     {.doubted = rb_row_doubt(before) || rb_row_doubt(after)}});
        }
    }
}

void rb_add_commits_figure(rb_figures *figures, const rb_runs *runs) {
    const size_t oldest = runs->count > MOST_RUNS ? runs->count - MOST_RUNS : 0;
    const rb_group *base = rb_main_group(rb_group_rows(runs->items[oldest].rows), NULL);
    const rb_strings ranked = rb_ranked_strategies(base->inputs);
    rb_chart chart = rb_lines_of(figures, RB_SPEEDUP).chart;
    for (size_t i = 0; i < ranked.count && i < MOST_STRATEGIES; i++) {
        rb_add_panel(&chart, ranked.items[i]);
    }
    for (size_t run = runs->count - 1; run > oldest; run--) {
        const rb_groups later =
            rb_similar_groups(rb_group_rows(runs->items[run].rows), base->first, RB_BY_DEVICE, 1);
        RB_EACH_AT(panel, chart) {
            rb_curve curve = {{runs->names.items[run], rb_numbered_style(panel->count)}};
            add_ratios(&curve, base, later.items, panel->title);
            RB_ADD(panel, curve);
        }
    }
    const rb_figure figure = {
        rb_numbered_name("commits", runs->number),
        rb_text("Speed against the run %s", runs->names.items[oldest]),
        RB_JOIN(" · ", rb_subtitle(base->first, 0), ranked.count == 1 ? ranked.items[0] : ""),
        "One panel a strategy and one line a later run. Below 1× is slower. Upright "
        "bars are 95% intervals for that case alone; the gate asks for more, as it "
        "judges every case at once."};
    rb_add_chart(figures, &chart, 1, figure);
}

size_t rb_run_of(const rb_runs *runs, const rb_row *row) {
    size_t run = 0;
    for (size_t at = (size_t)(row - runs->rows.items); at >= runs->items[run].rows.count; run++) {
        at -= runs->items[run].rows.count;
    }
    return run;
}

static rb_curve times_of(const rb_figures *figures, const rb_runs *runs,
                         const rb_case_history *series) {
    const rb_row *first = series->items[0];
    rb_curve curve = {{"", rb_strategy_style(&figures->palette, first->strategy)}};
    for (size_t i = 0; i < series->count; i++) {
        const rb_row *row = series->items[i];
        rb_point point = {(double)rb_run_of(runs, row), row->time_us / first->time_us,
                          .warnings.doubted = rb_row_doubt(row) != NULL};
        RB_EACH_AT(change, series->changes) {
            point.warnings.ringed |= change->to == i;
        }
        RB_ADD(&curve, point);
    }
    return curve;
}

void rb_add_history_figure(rb_figures *figures, const rb_runs *runs) {
    rb_chart chart = {RB_SCALE_STEP,
                      RB_SCALE_RATIO,
                      "Run, oldest first",
                      "Time against the first run (lower is faster)",
                      .ring_label = "change point",
                      .steps = runs->names};
    rb_row_list shown = {0};
    for (size_t i = 0; i < runs->history.count && shown.count < MOST_CASES; i++) {
        const rb_case_history *series = &runs->history.items[i];
        size_t alike = 0;
        RB_EACH(name, shown) {
            alike += rb_same_strategy(name, series->items[0]);
        }
        if (series->count > 1 && alike < CASES_A_STRATEGY) {
            rb_panel *panel = rb_add_panel(&chart, rb_case_name(series->items[0]));
            RB_ADD(panel, times_of(figures, runs, series));
            RB_ADD(&shown, series->items[0]);
        }
    }
    const rb_figure figure = {
        rb_numbered_name("history", runs->number), "History",
        RB_JOIN(" · ", rb_subtitle(runs->rows.items, ~0U),
                chart.count == 1 ? chart.items->title : "the cases that changed most"),
        "One panel a case, and two at most for a strategy: those that changed most, and then the "
        "largest. A ring marks "
        "the first run at a new level, or the end of a drift."};
    rb_add_chart(figures, &chart, 2, figure);
}
