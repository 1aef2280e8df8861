/* Rows and scans. */
#include "report/bars.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_FILES = 4 };

/* The number after the prefix, or 0 if the segment is of another kind. */
static double length_of(const rb_workload *workload, const char *prefix) {
    const char *segment = workload->axes->segment;
    if (strncmp(segment, prefix, strlen(prefix)) != 0) {
        return 0;
    }
    char *end = NULL;
    const double length = strtod(segment + strlen(prefix), &end);
    return *end || !(length > 0) ? 0 : length;
}

static bool has_equal_rows(const rb_workload *workload) {
    return length_of(workload, "") > 0;
}

static bool has_ragged_rows(const rb_workload *workload) {
    return length_of(workload, "ragged-") > 0;
}

static bool is_scan(const rb_workload *workload) {
    return rb_row_is_scan(workload->axes);
}

typedef struct row_kind {
    rb_workload_test *test;
    const char *prefix, *name, *title, *axis;
} row_kind;

static void add_row_lengths(rb_document *document, const rb_device *device, const row_kind *kind) {
    const rb_workload *like = rb_fullest_workload(device, kind->test);
    const rb_rows showcase = like ? rb_showcase_size(like, NULL) : (rb_rows){0};
    if (showcase.count == 0) {
        return;
    }
    rb_sizes sizes = {0};
    const rb_workload **workloads = rb_allocate(device->count, sizeof(const rb_workload *));
    for (const rb_workload *item = device->items; item < device->items + device->count; item++) {
        if (kind->test(item) && rb_alike_but_for(RB_BY_SEGMENT, item->axes, like->axes)) {
            workloads[sizes.count] = item;
            RB_APPEND(&sizes, rb_rows_of_size(item, showcase.items[0]->n));
        }
    }
    rb_chart chart = rb_size_chart(RB_BANDWIDTH);
    chart.x_label = kind->axis;
    rb_panel *panel = rb_add_panel(&chart, "");
    rb_strings shown = rb_featured_strategies(rb_ranked_strategies(sizes));
    rb_list_once(&shown, rb_ceiling_name(like->axes));
    for (size_t i = 0; i < shown.count; i++) {
        rb_curve *curve = rb_add_curve(document, panel, shown.items[i]);
        for (size_t j = 0; j < sizes.count; j++) {
            rb_add_point(curve, RB_BANDWIDTH, length_of(workloads[j], kind->prefix), workloads[j],
                         rb_standing_row(sizes.items[j], shown.items[i]));
        }
    }
    const rb_phrase subtitle = rb_subtitle_at(showcase.items[0], RB_BY_ALL & ~RB_BY_SEGMENT);
    const rb_figure figure = {
        device, kind->name, kind->title, subtitle.text,
        "Higher is better. The same number of elements, cut into ever longer rows "
        "with one result each. A flat line is a strategy that suits any length."};
    rb_publish_chart(document, &figure, &chart, 2);
    if (sizes.count == 1 && like != device->focus) {
        rb_add_ranking_figure(document, device, like, kind->name, "Strategies for rows");
    }
    free(shown.items);
    free(sizes.items);
    free(workloads);
}

void rb_add_shape_figures(rb_document *document, const rb_device *device) {
    static const row_kind kinds[] = {
        {has_equal_rows, "", "rows", "Bandwidth against row length", "Row length (elements)"},
        {has_ragged_rows, "ragged-", "rows-ragged", "Bandwidth on ragged rows",
         "Mean row length (elements)"},
    };
    for (size_t i = 0; i < RB_COUNT(kinds); i++) {
        add_row_lengths(document, device, &kinds[i]);
    }
    size_t files = 0;
    for (const rb_workload *item = device->items; item < device->items + device->count; item++) {
        if (*item->axes->segment && !has_equal_rows(item) && !has_ragged_rows(item) &&
            item != device->focus && files++ < MOST_FILES) {
            rb_add_ranking_figure(document, device, item, rb_phrase_of("rows-file%zu", files).text,
                                  "Strategies for rows from a file");
        }
    }
    const rb_workload *scan = rb_fullest_workload(device, is_scan);
    if (scan && scan != device->focus) {
        (scan->sizes.count > 1 ? rb_add_bandwidth_figure : rb_add_ranking_figure)(
            document, device, scan, "scans", "Bandwidth of scans");
    }
}
