/* The report while it is being written: what its parts read, and the page that they add to. */
#pragma once

#include "analyze/best.h"
#include "report/chart.h"
#include "report/html.h"
#include "report/report.h"

typedef struct rb_device {
    const rb_workload *items;
    size_t count;
    const rb_workload *focus; /* the one that most figures show */
    rb_phrase name;
    rb_short_text prefix; /* of its figures' file names */
} rb_device;

typedef struct rb_section {
    rb_phrase heading;
} rb_section;

typedef struct rb_document {
    const rb_report_input *input;
    rb_workloads workloads;
    struct {
        rb_device *items;
        size_t count;
    } devices;
    rb_strings strangers; /* see rb_strategy_style */

    FILE *body;
    struct {
        rb_section *items;
        size_t count;
    } sections;
    rb_phrase next_heading;
    bool gnuplot_failed;
    rb_error error;
} rb_document;

/* The heading appears only if something is written under it. */
void rb_start_section(rb_document *document, const char *heading);

/* Where to write the current section's HTML. */
FILE *rb_section_body(rb_document *document);

typedef struct rb_figure {
    const rb_device *device; /* NULL for a figure of several */
    const char *name;        /* of its files */
    const char *title;
    const char *subtitle;
    const char *caption; /* how to read it */
} rb_figure;

/* Draws the files, puts the figure on the page, and frees the canvas. */
void rb_publish(rb_document *document, const rb_figure *figure, rb_canvas *canvas, double height);

/* Likewise for a chart, unless no line has so many points. Frees the chart either way. */
void rb_publish_chart(rb_document *document, const rb_figure *figure, rb_chart *chart,
                      size_t least_points);

/* The device, then those axes of the row. */
rb_phrase rb_subtitle(const rb_row *row, unsigned axes);
rb_phrase rb_subtitle_at(const rb_row *row, unsigned axes); /* and its size */
enum { RB_BY_ALL = RB_BY_TYPE | RB_BY_OP | RB_BY_DATA | RB_BY_SEGMENT | RB_BY_OFFSET | RB_BY_MODE };

/* "CUB" or "cpu-serial". */
const char *rb_baseline_title(const rb_row *row);

/* The parts of the page, in order. */
void rb_write_answer(rb_document *document, const rb_device *device);
void rb_write_problems(rb_document *document);
void rb_add_speed_figures(rb_document *document, const rb_device *device);
void rb_add_winners_figure(rb_document *document, const rb_device *device);
void rb_add_launch_figures(rb_document *document, const rb_device *device);
void rb_add_ladder_figure(rb_document *document, const rb_device *device);
void rb_add_error_figures(rb_document *document, const rb_device *device);
void rb_add_shape_figures(rb_document *document, const rb_device *device);
void rb_add_device_figures(rb_document *document);
void rb_write_changes(rb_document *document);
void rb_write_table(rb_document *document);
void rb_write_commands(rb_document *document);
