/* The latest runs side by side. */
#include "analyze/stats/ratio.h"
#include "report/figures/runs.h"

#include <stdlib.h>

enum { MOST_RUNS = 4, MOST_STRATEGIES = 24 };

static void add_ratios(rb_curve *curve, const rb_group *base, const rb_group *new,
                       const char *strategy) {
    for (size_t i = 0; new && i < new->sizes.count; i++) {
        const rb_row *after = rb_strategy_row(new->sizes.items[i], strategy);
        const rb_row *before =
            after ? rb_strategy_row(rb_rows_of_size(base, after->n), strategy) : NULL;
        if (rb_row_has_time(before) && rb_row_has_time(after)) {
            const rb_ratio ratio = rb_ratio_of(before->round_us, after->round_us);
            RB_APPEND(curve, (rb_point){(double)after->n, before->time_us / after->time_us,
                                        ratio.low, ratio.high,
                                        .doubted = rb_row_doubt(before) || rb_row_doubt(after)});
        }
    }
}

void rb_add_commits_figure(rb_figures *figures, const rb_run_files *runs) {
    const size_t count = runs->count < MOST_RUNS ? runs->count : MOST_RUNS;
    const rb_run_file *shown = runs->items + runs->count - count;
    rb_groups grouped[MOST_RUNS] = {0};
    for (size_t i = 0; i < count; i++) {
        grouped[i] = rb_group_rows(shown[i].rows, shown[i].count);
    }
    const rb_group *like =
        rb_main_group(&(rb_device_results){grouped[0].items, grouped[0].count}, NULL);
    const rb_strings ranked = rb_ranked_in(like);
    rb_chart chart = rb_size_chart(RB_SPEEDUP);
    for (size_t i = 0; i < ranked.count && i < MOST_STRATEGIES; i++) {
        rb_panel *panel = rb_add_panel(&chart, ranked.items[i]);
        for (size_t run = count - 1; run > 0; run--) {
            rb_curve curve = {shown[run].name, .style = rb_numbered_style(count - 1 - run)};
            add_ratios(&curve, like, rb_counterpart(grouped[run].items, grouped[run].count, like),
                       ranked.items[i]);
            RB_APPEND(panel, curve);
        }
    }
    const rb_phrase name = rb_phrase_of("commits%s", runs->suffix.text);
    const rb_phrase title = rb_phrase_of("Speed against the run %s", shown->name.text);
    const rb_phrase subtitle =
        rb_phrase_of("%s%s%s", rb_subtitle(like->first, RB_BY_ALL).text,
                     ranked.count == 1 ? " · " : "", ranked.count == 1 ? ranked.items[0] : "");
    const rb_figure figure = {
        NULL, name.text, title.text, subtitle.text,
        "One panel a strategy and one line a later run. Below 1× is slower. Upright "
        "bars are 95% intervals for that case alone; the gate asks for more, as it "
        "judges every case at once."};
    rb_add_chart(figures, &figure, &chart, 1);
    free(ranked.items);
    for (size_t i = 0; i < count; i++) {
        rb_groups_free(&grouped[i]);
    }
}
