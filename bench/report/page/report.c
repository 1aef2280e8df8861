#include "report/page/report.h"

#include "report/page/document.h"
#include "support/output_file.h"
#include "support/paths.h"
#include "support/version.h"

#include <stdlib.h>
#include <string.h>

/* A device's figures and answer come in the order of the files. */
static void find_devices(rb_document *document) {
    const rb_groups all = document->groups;
    for (size_t i = 0; i < document->input->count; i++) {
        const rb_row *row = &document->input->rows[i];
        bool known = false;
        for (size_t j = 0; j < document->devices.count; j++) {
            known |= !(rb_differing_columns(document->devices.items[j].items->first, row) &
                       RB_BY_DEVICE);
        }
        if (known) {
            continue;
        }
        rb_device_results device = {
            .name = rb_shortened(*row->device ? row->device : "Unnamed device", 60)};
        for (size_t j = all.count; j-- > 0;) {
            if (!(rb_differing_columns(all.items[j].first, row) & RB_BY_DEVICE)) {
                device.items = &all.items[j];
                device.count++;
            }
        }
        device.main_group = rb_main_group(&device, NULL);
        if (document->devices.count > 0) {
            snprintf(device.prefix.text, sizeof device.prefix.text, "device%zu-",
                     document->devices.count + 1);
        }
        RB_APPEND(&document->devices, device);
    }
}

static void fill_palette(rb_document *document) {
    rb_palette *palette = &document->figures.palette;
    for (size_t i = 0; i < document->input->count; i++) {
        const rb_row *row = &document->input->rows[i];
        if (row->plugin != RB_NO) {
            RB_APPEND(&palette->plug_ins, row->strategy);
        } else if (!rb_has_fixed_style(row->strategy)) {
            RB_APPEND(&palette->built_in, row->strategy);
        }
    }
    rb_sort_names(&palette->plug_ins);
    rb_sort_names(&palette->built_in);
}

static void start_device_section(rb_document *document, const rb_device_results *device,
                                 const char *topic) {
    const bool several = document->devices.count > 1;
    rb_start_section(
        document,
        rb_phrase_of("%s%s%s", topic, several ? ": " : "", several ? device->name.text : "").text);
}

static void write_figures(rb_document *document, const rb_device_results *device) {
    static const struct {
        const char *topic; /* NULL goes on with the one before */
        void (*add)(rb_figures *figures, const rb_device_results *device);
    } parts[] = {
        {"Tensors", rb_add_tensor_figures},  {"Speed", rb_add_speed_figures},
        {"Winners", rb_add_winners_figure},  {"Accuracy", rb_add_error_figures},
        {"Tuning", rb_add_settings_figures}, {NULL, rb_add_parameter_figures},
        {NULL, rb_add_ladder_figure},        {"Rows and scans", rb_add_row_and_scan_figures}};
    for (size_t i = 0; i < RB_COUNT(parts); i++) {
        if (parts[i].topic) {
            start_device_section(document, device, parts[i].topic);
        }
        parts[i].add(&document->figures, device);
        rb_publish_figures(document);
    }
}

static void write_body(rb_document *document) {
    const rb_device_results *first = document->devices.items,
                            *end = first + document->devices.count;
    for (const rb_device_results *device = first; device < end; device++) {
        start_device_section(document, device, "Your kernels");
        rb_write_plug_ins(document, device);
        start_device_section(document, device, "What to use");
        rb_write_answer(document, device);
    }
    rb_start_section(document, "What went wrong");
    rb_write_what_went_wrong(document);
    rb_start_section(document, "Devices side by side");
    rb_add_devices_figure(&document->figures, first, document->devices.count);
    rb_publish_figures(document);
    rb_start_section(document, "What changed");
    rb_write_changes(document);
    for (const rb_device_results *device = first; device < end; device++) {
        write_figures(document, device);
    }
    rb_start_section(document, "All results");
    rb_write_table(document);
    rb_start_section(document, "To reproduce");
    rb_write_commands(document);
}

static void include_resource(FILE *page, const char *tag, const char *relative) {
    char *path = rb_resource_path(relative);
    fprintf(page, "<%s>\n", tag);
    rb_copy_file(path, page, NULL);
    fprintf(page, "</%s>\n", tag);
    free(path);
}

static void close_in_memory(FILE *stream) {
    if (fclose(stream) != 0) {
        rb_fail(RB_EXIT_MACHINE, "out of host memory");
    }
}

static void write_page(FILE *page, const rb_document *document, const char *body) {
    const size_t devices = document->devices.count;
    const rb_phrase title =
        rb_phrase_of("Reductions on %s", devices == 1 ? document->devices.items->name.text
                                                      : rb_plural_text(devices, "device").text);
    RB_HTML(page,
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
            "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
            "<link rel=\"icon\" href=\"data:,\">\n<title>{}</title>\n",
            title.text);
    include_resource(page, "style", "share/reducebench/page/page.css");
    RB_HTML(page, "</head>\n<body>\n<h1>{}</h1>\n<nav aria-label=\"Contents\">\n", title.text);
    for (size_t i = 0; i < document->headings.count; i++) {
        fprintf(page, "<a href=\"#section-%zu\">", i);
        RB_HTML(page, "{}</a>\n", document->headings.items[i].text);
    }
    fputs("</nav>\n<main>\n", page);
    if (document->plotter.failed) {
        RB_HTML(page, "<p class=\"alarm\">Note: {}.</p>\n", document->plotter.error.message);
    }
    fputs(body, page);
    RB_HTML(page, "</main>\n<footer>Made by reducebench {}.</footer>\n", rb_version);
    include_resource(page, "script", "share/reducebench/page/table.js");
    fputs("</body>\n</html>\n", page);
}

bool rb_write_report(const rb_report_input *input, rb_error *error) {
    rb_make_folder(input->folder);
    char *path = rb_format("%s/index.html", input->folder), *body = NULL, *page = NULL;
    rb_refuse_if_input(path);
    rb_refuse_inputs_as_figures(input->folder);
    size_t size = 0;
    rb_document document = {.input = input,
                            .groups = rb_group_rows(input->rows, input->count),
                            .body = rb_open_in_memory(&body, &size),
                            .plotter = {.pdf = input->pdf}};
    find_devices(&document);
    fill_palette(&document);
    write_body(&document);
    rb_finish_plots(&document.plotter);
    close_in_memory(document.body);
    /* In memory first, so that a missing style sheet leaves no half-written file. */
    FILE *stream = rb_open_in_memory(&page, &size);
    write_page(stream, &document, body);
    close_in_memory(stream);
    rb_output_file file = rb_output_open(path);
    fputs(page, file.stream);
    rb_output_commit(&file);

    *error = document.plotter.error;
    rb_groups_free(&document.groups);
    free(document.devices.items);
    free(document.figures.palette.plug_ins.items);
    free(document.figures.palette.built_in.items);
    free(document.headings.items);
    free(body);
    free(page);
    free(path);
    return !document.plotter.failed;
}
