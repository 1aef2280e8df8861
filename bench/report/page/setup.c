/* What the results were measured on. */
#include "report/page/answer.h"

#include <stdlib.h>
#include <string.h>

static void write_fact(FILE *body, const rb_device_results *device, const char *term,
                       size_t field) {
    rb_strings values = {0};
    for (const rb_group *item = device->items; item < device->items + device->count; item++) {
        for (size_t i = 0; i < item->rows.count && values.count < 100; i++) {
            rb_list_once(&values,
                         *(const char *const *)((const char *)item->rows.items[i] + field));
        }
    }
    if (values.count > 0) {
        RB_HTML(body, "<div><dt>{}</dt><dd>", term);
        rb_write_names(body, values, "{}", ", ");
        fputs("</dd></div>\n", body);
    }
    free(values.items);
}

static rb_phrase day_of(const char *timestamp) {
    return rb_phrase_of("%.*s", (int)strcspn(timestamp, "T "), timestamp);
}

static void write_dates(FILE *body, const rb_device_results *device) {
    const char *first = "", *last = "";
    for (const rb_group *item = device->items; item < device->items + device->count; item++) {
        for (size_t i = 0; i < item->rows.count; i++) {
            const char *when = item->rows.items[i]->timestamp;
            first = *when && (!*first || strcmp(when, first) < 0) ? when : first;
            last = strcmp(when, last) > 0 ? when : last;
        }
    }
    if (*first) {
        const rb_phrase from = day_of(first), to = day_of(last);
        RB_HTML(body,
                strcmp(from.text, to.text) == 0 ? "<div><dt>Measured</dt><dd>{}</dd></div>\n"
                                                : "<div><dt>Measured</dt><dd>{} to {}</dd></div>\n",
                from.text, to.text);
    }
}

void rb_write_setup(FILE *body, const rb_device_results *device) {
    const rb_row *row = device->main_group->first;
    const bool on_cpu = strcmp(row->backend, "cpu") == 0;
    RB_HTML(body, "<dl class=\"facts\">\n<div><dt>Device</dt><dd>{}</dd></div>\n",
            device->name.text);
    if (row->peak_gb_per_s > 0) {
        RB_HTML(body, "<div><dt>Peak on paper</dt><dd>{}</dd></div>\n",
                rb_unit_text(row->peak_gb_per_s, " GB/s").text);
    }
    if (row->cache_bytes > 0) {
        RB_HTML(body, "<div><dt>{}</dt><dd>{}</dd></div>\n",
                on_cpu ? "Last-level cache" : "L2 cache",
                rb_unit_text((double)row->cache_bytes / (1 << 20), " MiB").text);
    }
    write_fact(body, device, on_cpu ? "Kernel" : "Driver", offsetof(rb_row, driver));
    write_fact(body, device, "Toolkit", offsetof(rb_row, toolkit));
    write_fact(body, device, "Libraries", offsetof(rb_row, library));
    write_fact(body, device, "reducebench", offsetof(rb_row, version));
    write_fact(body, device, "Commit", offsetof(rb_row, commit));
    write_fact(body, device, "Label", offsetof(rb_row, label));
    write_fact(body, device, "Plug-in builds", offsetof(rb_row, build));
    write_dates(body, device);
    fputs("</dl>\n", body);
}
