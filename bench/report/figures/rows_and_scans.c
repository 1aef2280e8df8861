/* Rows and scans. */
#include "report/figures/curves.h"
#include "report/figures/ranking.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_FILES = 4 };

/* The number after the prefix, or 0 if the segment is of another kind. */
static double length_of(const rb_group *group, const char *prefix) {
    const char *segment = group->first->segment;
    if (strncmp(segment, prefix, strlen(prefix)) != 0) {
        return 0;
    }
    char *end = NULL;
    const double length = strtod(segment + strlen(prefix), &end);
    return *end || !(length > 0) ? 0 : length;
}

static bool reduces_equal_rows(const rb_group *group) {
    return length_of(group, "") > 0 && !rb_row_is_scan(group->first);
}

static bool reduces_ragged_rows(const rb_group *group) {
    return length_of(group, "ragged-") > 0 && !rb_row_is_scan(group->first);
}

static bool scans_equal_rows(const rb_group *group) {
    return length_of(group, "") > 0 && rb_row_is_scan(group->first);
}

static bool scans_ragged_rows(const rb_group *group) {
    return length_of(group, "ragged-") > 0 && rb_row_is_scan(group->first);
}

static bool scans_whole_array(const rb_group *group) {
    const rb_row *row = group->first;
    return rb_row_is_scan(row) && !*row->segment && !rb_row_is_tensor(row);
}

typedef struct row_kind {
    rb_group_test *test;
    const char *prefix, *name, *title, *axis;
} row_kind;

static void add_row_lengths(rb_figures *figures, const rb_device_results *device,
                            const row_kind *kind) {
    const rb_group *like = rb_main_group(device, kind->test);
    const rb_row_list compared = like ? rb_size_to_compare(like, NULL) : (rb_row_list){0};
    if (compared.count == 0) {
        return;
    }
    rb_size_list sizes = {0};
    const rb_group **groups = rb_allocate(device->count, sizeof(const rb_group *));
    for (const rb_group *item = device->items; item < device->items + device->count; item++) {
        if (kind->test(item) && rb_alike_but_for(RB_BY_SEGMENT, item->first, like->first)) {
            groups[sizes.count] = item;
            RB_APPEND(&sizes, rb_rows_of_size(item, compared.items[0]->n));
        }
    }
    rb_chart chart = rb_size_chart(RB_BANDWIDTH);
    chart.x_label = kind->axis;
    rb_panel *panel = rb_add_panel(&chart, "");
    rb_strings shown = rb_featured_strategies(figures, rb_ranked_strategies(sizes));
    rb_list_once(&shown, rb_ceiling_name(like->first));
    for (size_t i = 0; i < shown.count; i++) {
        rb_curve *curve = rb_add_curve(figures, panel, shown.items[i]);
        for (size_t j = 0; j < sizes.count; j++) {
            rb_add_point(curve, RB_BANDWIDTH, length_of(groups[j], kind->prefix), groups[j],
                         rb_strategy_row(sizes.items[j], shown.items[i]));
        }
    }
    const rb_phrase subtitle = rb_subtitle_at(compared.items[0], RB_BY_ALL & ~RB_BY_SEGMENT);
    const rb_phrase caption =
        rb_phrase_of("Higher is better. The same number of elements, cut into ever longer rows "
                     "with one %s each. A flat line is a strategy that suits any length.",
                     rb_row_is_scan(like->first) ? "scan" : "result");
    const rb_figure figure = {device, kind->name, kind->title, subtitle.text, caption.text};
    rb_add_chart(figures, &figure, &chart, 2);
    if (sizes.count == 1 && like != device->main_group) {
        rb_add_ranking_figure(figures, device, like, kind->name, "Strategies for rows");
    }
    free(shown.items);
    free(sizes.items);
    free(groups);
}

void rb_add_row_and_scan_figures(rb_figures *figures, const rb_device_results *device) {
    static const row_kind kinds[] = {
        {reduces_equal_rows, "", "rows", "Bandwidth against row length", "Row length (elements)"},
        {reduces_ragged_rows, "ragged-", "rows-ragged", "Bandwidth on ragged rows",
         "Mean row length (elements)"},
        {scans_equal_rows, "", "row-scans", "Bandwidth of scans against row length",
         "Row length (elements)"},
        {scans_ragged_rows, "ragged-", "row-scans-ragged", "Bandwidth of scans of ragged rows",
         "Mean row length (elements)"},
    };
    for (size_t i = 0; i < RB_COUNT(kinds); i++) {
        add_row_lengths(figures, device, &kinds[i]);
    }
    size_t files = 0;
    for (const rb_group *item = device->items; item < device->items + device->count; item++) {
        if (*item->first->segment && length_of(item, "") == 0 && length_of(item, "ragged-") == 0 &&
            item != device->main_group && files++ < MOST_FILES) {
            rb_add_ranking_figure(figures, device, item, rb_phrase_of("rows-file%zu", files).text,
                                  "Strategies for rows from a file");
        }
    }
    const rb_group *scan = rb_main_group(device, scans_whole_array);
    if (scan && scan != device->main_group) {
        (scan->sizes.count > 1 ? rb_add_bandwidth_figure : rb_add_ranking_figure)(
            figures, device, scan, "scans", "Bandwidth of scans");
    }
}
