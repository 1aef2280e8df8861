/* The figures of a report. Each file of this folder decides what one kind shows, has report/draw
 * lay it out, and adds it to a list. The page takes them from there. */
#pragma once

#include "analyze/rank/best.h"
#include "report/draw/chart.h"
#include "report/draw/key.h"
#include "report/figures/strategy_styles.h"

/* The groups of one device. */
typedef struct rb_device_results {
    const rb_group *items;
    size_t count;
    const rb_group *main_group; /* the one that most figures show */
    rb_phrase name;
    rb_short_text prefix; /* of its figures' file names */
} rb_device_results;

/* A figure that has been laid out. */
typedef struct rb_drawing {
    rb_phrase name, description, caption;
    rb_canvas *canvas;
} rb_drawing;

typedef struct rb_figures {
    rb_palette palette;
    rb_drawing *items;
    size_t count;
} rb_figures;

typedef struct rb_figure {
    const rb_device_results *device; /* NULL for a figure of several */
    const char *name;                /* of its files */
    const char *title;
    const char *subtitle;
    const char *caption; /* how to read it */
} rb_figure;

/* Returns its canvas, to draw on. */
rb_canvas *rb_add_figure(rb_figures *figures, const rb_figure *figure);

/* Adds and draws a chart, unless no line has so many points. Frees the chart either way. */
void rb_add_chart(rb_figures *figures, const rb_figure *figure, rb_chart *chart,
                  size_t least_points);

/* The strategy's marker without a line. Adds it to the key. */
rb_style rb_keyed_style(const rb_figures *figures, rb_key *key, const char *strategy);

/* All but the device. */
enum {
    RB_BY_ALL =
        RB_BY_TYPE | RB_BY_OP | RB_BY_SHAPE | RB_BY_DATA | RB_BY_SEGMENT | RB_BY_OFFSET | RB_BY_MODE
};

/* rb_group_name, as a value. */
rb_phrase rb_group_phrase(const rb_row *row, unsigned columns);

/* The strategy, and its parameters if it has any. */
rb_phrase rb_variant_phrase(const rb_row *row);

/* The device, then those columns of the row. */
rb_phrase rb_subtitle(const rb_row *row, unsigned columns);
rb_phrase rb_subtitle_at(const rb_row *row, unsigned columns); /* and its size */

/* "CUB" or "cpu-serial". */
const char *rb_baseline_title(const rb_row *row);

/* Each adds nothing where the results have nothing to show. */
void rb_add_tensor_figures(rb_figures *figures, const rb_device_results *device);
void rb_add_speed_figures(rb_figures *figures, const rb_device_results *device);
void rb_add_winners_figure(rb_figures *figures, const rb_device_results *device);
void rb_add_error_figures(rb_figures *figures, const rb_device_results *device);
void rb_add_settings_figures(rb_figures *figures, const rb_device_results *device);
void rb_add_parameter_figures(rb_figures *figures, const rb_device_results *device);
void rb_add_ladder_figure(rb_figures *figures, const rb_device_results *device);
void rb_add_row_and_scan_figures(rb_figures *figures, const rb_device_results *device);
void rb_add_devices_figure(rb_figures *figures, const rb_device_results *devices, size_t count);
