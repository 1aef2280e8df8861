/* What the results were measured on, and the commands that made them. */
#include "report/page/document.h"
#include "support/paths.h"

enum { MOST_VALUES = 100 }; /* of one column, and commands of one file */

static void write_fact(FILE *body, const char *term, const char *text) {
    RB_HTML(body, *text ? "<div><dt>{}</dt><dd>{}</dd></div>\n" : "", term, text);
}

static const char *values_of(rb_row_list rows, size_t field) {
    rb_strings values = {0};
    for (size_t i = 0; i < rows.count && values.count < MOST_VALUES; i++) {
        rb_add_once(&values, rb_text_cell(rows.items[i], field));
    }
    return rb_list_text(values, ", ", RB_MOST_NAMED);
}

static const char *days_of(rb_row_list rows) {
    const char *first = "", *last = "";
    RB_EACH(row, rows) {
        const char *when = row->timestamp;
        first = *when && (!*first || strcmp(when, first) < 0) ? when : first;
        last = strcmp(when, last) > 0 ? when : last;
    }
    first = rb_text("%.*s", (int)strcspn(first, "T "), first);
    last = rb_text("%.*s", (int)strcspn(last, "T "), last);
    return RB_JOIN(" to ", first, strcmp(first, last) == 0 ? "" : last);
}

void rb_write_setup(FILE *body, const rb_device_results *device) {
    const rb_row_list rows = device->rows;
    const rb_row *row = device->main_group->first;
    const bool on_cpu = strcmp(row->backend, "cpu") == 0;
    fputs("<dl class=\"facts\">\n", body);
    write_fact(body, "Device", device->name);
    write_fact(body, "Peak on paper",
               row->peak_gb_per_s > 0 ? rb_unit_text(row->peak_gb_per_s, " GB/s").text : "");
    write_fact(body, on_cpu ? "Last-level cache" : "L2 cache",
               row->cache_bytes > 0
                   ? rb_unit_text((double)row->cache_bytes / (1 << 20), " MiB").text
                   : "");
    write_fact(body, on_cpu ? "Kernel" : "Driver", values_of(rows, offsetof(rb_row, driver)));
    write_fact(body, "Toolkit", values_of(rows, offsetof(rb_row, toolkit)));
    write_fact(body, "Libraries", values_of(rows, offsetof(rb_row, library)));
    write_fact(body, "reducebench", values_of(rows, offsetof(rb_row, version)));
    write_fact(body, "Commit", values_of(rows, offsetof(rb_row, commit)));
    write_fact(body, "Label", values_of(rows, offsetof(rb_row, label)));
    write_fact(body, "Plug-in builds", values_of(rows, offsetof(rb_row, build)));
    write_fact(body, "Measured", days_of(rows));
    fputs("</dl>\n", body);
}

void rb_write_commands(rb_document *document) {
    const rb_files files = document->files;
    for (size_t i = 0; i < files.count; i++) {
        rb_strings commands = {0};
        for (size_t j = 0; j < files.items[i].rows.count && commands.count < MOST_VALUES; j++) {
            const rb_row *row = &files.items[i].rows.items[j];
            if (*row->command && !rb_is_listed(commands, row->command)) {
                RB_ADD(&commands, row->command);
                RB_HTML(rb_section_body(document),
                        "<p class=\"aside\">{}{}{}</p>\n<pre>{} -o results{}.csv</pre>\n",
                        rb_file_name(files.items[i].path), rb_wrapped(", on ", row->device, ""),
                        rb_wrapped(", at commit ", row->commit, ""), row->command,
                        files.count > 1 ? rb_text("-%zu", i + 1) : "");
            }
        }
    }
}
