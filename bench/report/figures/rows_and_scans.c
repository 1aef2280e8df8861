/* Rows and scans. */
#include "report/figures/curves.h"

enum { MOST_FILES = 4 };

static bool is_ragged(const rb_row *row) {
    return strncmp(row->segment, "ragged-", strlen("ragged-")) == 0;
}

/* For ragged rows, the mean. 0 without rows, and for rows from a file. */
static double row_length(const rb_row *row) {
    char *end = NULL;
    const double length = strtod(row->segment + (is_ragged(row) ? strlen("ragged-") : 0), &end);
    return *end || !(length > 0) ? 0 : length;
}

static bool scans_whole_array(const rb_group *group) {
    return rb_row_is_scan(group->first) && !*group->first->segment &&
           !rb_row_is_tensor(group->first);
}

static void add_row_lengths(rb_figures *figures, bool scans, bool ragged, const char *name,
                            const char *title) {
    rb_groups groups = {0};
    RB_EACH_AT(group, figures->device->groups) {
        const rb_row *row = group->first;
        if (row_length(row) > 0 && rb_row_is_scan(row) == scans && is_ragged(row) == ragged) {
            RB_ADD(&groups, *group);
        }
    }
    const rb_group *like = rb_main_group(groups, NULL);
    const rb_input_rows *compared = like ? rb_input_to_compare(like, (rb_strings){0}) : NULL;
    if (!compared) {
        return;
    }
    groups = rb_similar_groups(groups, like->first, RB_BY_SEGMENT, SIZE_MAX);
    rb_inputs inputs = {0};
    RB_EACH_AT(group, groups) {
        const rb_input_rows *input = rb_input_of_size(group, compared->first->n);
        if (input) {
            RB_ADD(&inputs, input);
        }
    }
    rb_lines lines = rb_lines_of(figures, RB_BANDWIDTH);
    lines.x_of = row_length;
    lines.chart.x_label = ragged ? "Mean row length (elements)" : "Row length (elements)";
    rb_add_lines(
        &lines, "", inputs,
        rb_names_and(rb_featured_strategies(figures, inputs), rb_ceiling_name(like->first)));
    const char *caption =
        rb_text("Higher is better. The same number of elements, cut into ever longer rows "
                "with one %s each. A flat line is a strategy that suits any length.",
                scans ? "scan" : "result");
    rb_add_chart(figures, &lines.chart, 2,
                 (rb_figure){name, title, rb_subtitle_at(compared->first, RB_BY_SEGMENT), caption});
    if (groups.count == 1 && like->first != figures->device->main_group->first) {
        rb_add_ranking_figure(figures, like, name, "Strategies for rows");
    }
}

void rb_add_row_and_scan_figures(rb_figures *figures) {
    add_row_lengths(figures, false, false, "rows", "Bandwidth against row length");
    add_row_lengths(figures, false, true, "rows-ragged", "Bandwidth on ragged rows");
    add_row_lengths(figures, true, false, "row-scans", "Bandwidth of scans against row length");
    add_row_lengths(figures, true, true, "row-scans-ragged", "Bandwidth of scans of ragged rows");
    const rb_groups groups = figures->device->groups;
    const rb_group *main_group = figures->device->main_group;
    for (size_t i = 0, files = 0; i < groups.count; i++) {
        const rb_group *group = &groups.items[i];
        if (*group->first->segment && row_length(group->first) == 0 && group != main_group &&
            files++ < MOST_FILES) {
            rb_add_ranking_figure(figures, group, rb_text("rows-file%zu", files),
                                  "Strategies for rows from a file");
        }
    }
    const rb_group *scan = rb_main_group(groups, scans_whole_array);
    if (scan && scan != main_group) {
        (scan->inputs.count > 1 ? rb_add_bandwidth_figure : rb_add_ranking_figure)(
            figures, scan, "scans", "Bandwidth of scans");
    }
}
