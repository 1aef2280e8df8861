/* The page while it is being written: what its parts read, and the text that they add to. */
#pragma once

#include "report/draw/gnuplot.h"
#include "report/figures/runs.h"
#include "report/page/html.h"
#include "report/page/input.h"

typedef struct rb_document {
    const rb_report_input *input;
    rb_groups groups;
    struct {
        rb_device_results *items;
        size_t count;
    } devices;
    rb_figures figures; /* those that are not yet on the page */

    FILE *body;
    struct {
        rb_phrase *items;
        size_t count;
    } headings;
    rb_phrase next_heading;
    rb_plotter plotter;
} rb_document;

/* The heading appears only if something is written under it. */
void rb_start_section(rb_document *document, const char *heading);

/* Where to write the current section's HTML. */
FILE *rb_section_body(rb_document *document);

/* Writes the files of `figures`, puts them on the page, and empties the list. */
void rb_publish_figures(rb_document *document);

/* The page lists so many changed cases at most, worst first. */
enum { RB_MOST_CHANGES = 30 };

/* The parts of the page. */
void rb_write_plug_ins(rb_document *document, const rb_device_results *device);
void rb_write_answer(rb_document *document, const rb_device_results *device);
void rb_write_what_went_wrong(rb_document *document);
void rb_write_changes(rb_document *document);
void rb_write_history(rb_document *document, const rb_run_files *runs);
void rb_write_table(rb_document *document);
void rb_write_commands(rb_document *document);
