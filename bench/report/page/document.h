/* The page while it is being written: what its parts read, and the text that they add to. */
#pragma once

#include "report/draw/gnuplot.h"
#include "report/figures/choice.h"
#include "report/figures/runs.h"
#include "support/text.h"

typedef struct rb_document {
    rb_files files;
    const char *folder;
    rb_groups groups;
    rb_row_list rows; /* of those */
    struct {
        rb_device_results *items;
        size_t count;
    } devices;
    rb_figures figures; /* those that are not yet on the page */

    FILE *body;
    rb_strings headings;
    const char *next_heading; /* it appears only if something is written under it */
    rb_plotter plotter;
} rb_document;

/* Where to write the current section's HTML. */
FILE *rb_section_body(rb_document *document);

/* Writes `markup` with each {} replaced by the next argument, escaped. */
#define RB_HTML(stream, ...) RB_FILL(stream, rb_write_xml, __VA_ARGS__)

/* Up to its first row. The caption may be "". */
void rb_start_table(FILE *body, const char *class, const char *caption, rb_strings headings);

/* Of a longer list of names, the rest are counted. */
enum { RB_MOST_NAMED = 4 };

/* Writes the files of `figures`, puts them on the page, and empties the list. */
void rb_publish_figures(rb_document *document);

/* All of a file of ours, or the end of the program. */
const char *rb_own_file_text(const char *path);

/* The page lists so many changed cases at most, worst first. */
enum { RB_MOST_CHANGES = 30 };

/* The parts of the page. */
void rb_write_plug_ins(rb_document *document, const rb_device_results *device);
void rb_write_answer(rb_document *document, const rb_device_results *device);
void rb_write_setup(FILE *body, const rb_device_results *device);
void rb_write_what_went_wrong(rb_document *document);
void rb_write_changes(rb_document *document);
void rb_write_history(rb_document *document, rb_runs *runs);
void rb_write_table(rb_document *document);
void rb_write_commands(rb_document *document);
