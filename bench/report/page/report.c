#include "report/page/report.h"

#include "report/page/document.h"
#include "support/output_file.h"
#include "support/paths.h"
#include "support/version.h"

/* A device's figures and answer come in the order of the files. */
static void add_device(rb_document *document, const rb_row *row) {
    RB_EACH_AT(device, document->devices) {
        if (!(rb_differing_columns(device->main_group->first, row) & RB_BY_DEVICE)) {
            return;
        }
    }
    const rb_groups groups =
        rb_similar_groups(document->groups, row, ~(unsigned)RB_BY_DEVICE, SIZE_MAX);
    const size_t number = document->devices.count + 1;
    RB_ADD(&document->devices,
           (rb_device_results){
               groups, rb_list_inputs(groups), rb_rows_of_groups(groups),
               rb_main_group(groups, NULL),
               rb_shortened(RB_BODY, 480, *row->device ? row->device : "Unnamed device"),
               number > 1 ? rb_text("device%zu-", number) : ""});
}

static void start_section(rb_document *document, const char *topic,
                          const rb_device_results *device) {
    document->next_heading =
        RB_JOIN(": ", topic, device && document->devices.count > 1 ? device->name : "");
}

static void write_figures(rb_document *document, const rb_device_results *device) {
    static const struct {
        const char *topic; /* NULL goes on with the one before */
        rb_figure_maker *add;
    } parts[] = {
        {"Tensors", rb_add_tensor_figures}, {"By key", rb_add_keyed_figures},
        {"Speed", rb_add_speed_figures},    {"Winners", rb_add_winners_figure},
        {"Accuracy", rb_add_error_figures}, {"Tuning", rb_add_tuning_figures},
        {NULL, rb_add_ladder_figure},       {"Rows and scans", rb_add_row_and_scan_figures}};
    document->figures.device = device;
    for (size_t i = 0; i < RB_COUNT(parts); i++) {
        if (parts[i].topic) {
            start_section(document, parts[i].topic, device);
        }
        parts[i].add(&document->figures);
        rb_publish_figures(document);
    }
}

static void write_body(rb_document *document) {
    RB_EACH_AT(device, document->devices) {
        start_section(document, "Your kernels", device);
        rb_write_plug_ins(document, device);
        start_section(document, "What to use", device);
        rb_write_answer(document, device);
    }
    start_section(document, "What went wrong", NULL);
    rb_write_what_went_wrong(document);
    start_section(document, "Devices side by side", NULL);
    rb_add_devices_figure(&document->figures, document->devices.items, document->devices.count);
    rb_publish_figures(document);
    start_section(document, "What changed", NULL);
    rb_write_changes(document);
    RB_EACH_AT(device, document->devices) {
        write_figures(document, device);
    }
    start_section(document, "All results", NULL);
    rb_write_table(document);
    start_section(document, "To reproduce", NULL);
    rb_write_commands(document);
}

static void write_page(const char *path, const rb_document *document, const char *body) {
    /* Read first, so that a missing one leaves no half-written file. */
    const char *style =
        rb_own_file_text(rb_keep(rb_resource_path("share/reducebench/page/page.css")));
    const char *script =
        rb_own_file_text(rb_keep(rb_resource_path("share/reducebench/page/table.js")));
    const size_t devices = document->devices.count;
    const char *title =
        rb_text("Reductions on %s", devices == 1 ? document->devices.items->name
                                                 : rb_plural_text(devices, "device").text);
    rb_output_file file = rb_output_open(path);
    FILE *page = file.stream;
    RB_HTML(page,
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
            "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
            "<link rel=\"icon\" href=\"data:,\">\n<title>{}</title>\n",
            title);
    fprintf(page, "<style>\n%s</style>\n", style);
    RB_HTML(page, "</head>\n<body>\n<h1>{}</h1>\n<nav aria-label=\"Contents\">\n", title);
    for (size_t i = 0; i < document->headings.count; i++) {
        RB_HTML(page, "<a href=\"#section-{}\">{}</a>\n", rb_text("%zu", i),
                document->headings.items[i]);
    }
    fputs("</nav>\n<main>\n", page);
    RB_HTML(page, document->plotter.failed ? "<p class=\"alarm\">Note: {}.</p>\n" : "",
            document->plotter.error.message);
    fputs(body, page);
    RB_HTML(page, "</main>\n<footer>Made by reducebench {}.</footer>\n", rb_version);
    fprintf(page, "<script>\n%s</script>\n</body>\n</html>\n", script);
    rb_output_commit(&file);
}

bool rb_write_report(rb_files files, const char *folder, bool pdf, rb_error *error) {
    rb_make_folder(folder);
    const char *path = rb_text("%s/index.html", folder);
    rb_refuse_if_input(path);
    rb_refuse_inputs_as_figures(folder);
    char *body = NULL;
    size_t size = 0;
    rb_document document = {files,
                            folder,
                            rb_group_rows(files.all),
                            .figures.palette = rb_palette_for(files.all),
                            .body = rb_open_in_memory(&body, &size),
                            .plotter.pdf = pdf};
    document.rows = rb_rows_of_groups(document.groups);
    RB_EACH_AT(row, files.all) {
        add_device(&document, row);
    }
    write_body(&document);
    rb_finish_plots(&document.plotter);
    if (fclose(document.body) != 0) {
        rb_fail(RB_EXIT_MACHINE, "out of host memory");
    }
    write_page(path, &document, rb_keep(body));
    *error = document.plotter.error;
    return !document.plotter.failed;
}
