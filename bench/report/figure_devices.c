/* Devices side by side. */
#include "report/curves.h"

#include <stdlib.h>

void rb_add_device_figures(rb_document *document) {
    const rb_workload *like = document->devices.items->focus;
    rb_chart chart = rb_size_chart(RB_BANDWIDTH);
    for (size_t i = 0; i < document->devices.count; i++) {
        const rb_device *device = &document->devices.items[i];
        const rb_workload *workload = rb_counterpart(device->items, device->count, like);
        if (workload) {
            rb_panel *panel = rb_add_size_panel(&chart, device->name.text, workload);
            rb_strings shown = rb_featured_strategies(rb_ranked_in(workload));
            rb_list_once(&shown, rb_ceiling_name(workload->axes));
            rb_add_size_curves(document, panel, RB_BANDWIDTH, workload, shown);
            free(shown.items);
        }
    }
    const rb_phrase subtitle = rb_workload_phrase(like->axes, RB_BY_ALL);
    const rb_figure figure = {
        NULL, "devices", "Devices side by side", subtitle.text,
        "The same work on the same axes, each device with its own leaders and "
        "ceiling. Inputs in the shaded part would fit in its cache."};
    rb_publish_chart(document, &figure, &chart, chart.count > 1 ? 1 : SIZE_MAX);
}
