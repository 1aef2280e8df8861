/* The figures of a report. Each file of this folder decides what some show, has report/draw lay
 * them out, and adds them to a list. The page takes them from there. */
#pragma once

#include "analyze/cases/keys.h"
#include "analyze/rank/standing.h"
#include "report/draw/chart.h"
#include "report/figures/strategy_styles.h"

typedef struct rb_device_results {
    rb_groups groups;
    rb_inputs inputs;
    rb_row_list rows;
    const rb_group *main_group; /* the one that most figures show */
    const char *name;
    const char *prefix; /* of its figures' file names */
} rb_device_results;

typedef struct rb_figure {
    const char *name; /* of its files */
    const char *title, *subtitle;
    const char *caption; /* how to read it */
    rb_canvas *canvas;
} rb_figure;

typedef struct rb_figures {
    rb_palette palette;
    const rb_device_results *device; /* the one being drawn; NULL for figures of several */
    rb_figure *items;
    size_t count;
} rb_figures;

/* Returns its canvas, to draw on. */
rb_canvas *rb_add_figure(rb_figures *figures, rb_figure figure);

/* Adds and draws a chart, unless no line has so many points. */
void rb_add_chart(rb_figures *figures, const rb_chart *chart, size_t least_points,
                  rb_figure figure);

/* "params", then "params-2" and so on. */
const char *rb_numbered_name(const char *name, size_t index);

/* The strategy's marker without a line. Adds it to the key. */
rb_style rb_keyed_style(const rb_figures *figures, rb_key *key, const char *strategy);

/* Whether the strategy is not deterministic on one of the inputs. If so, the second says it in the
 * strategy's entry, and dots its line. */
bool rb_bits_may_vary(rb_inputs inputs, const char *strategy);
void rb_mark_if_bits_vary(rb_key_entry *entry, rb_inputs inputs);

/* rb_bins, for an axis. */
static inline double rb_bin_count(const rb_row *row) {
    return (double)rb_bins(row);
}

rb_warnings rb_warnings_of(const rb_row *row);

/* The strategy, and its parameters if it has any. */
const char *rb_variant_name(const rb_row *row);

/* The device and the row's group, less the columns that `vary`. */
const char *rb_subtitle(const rb_row *row, unsigned vary);
const char *rb_subtitle_at(const rb_row *row, unsigned vary); /* and its size */

/* "CUB" or "cpu-serial". */
const char *rb_baseline_title(const rb_row *row);

/* Each adds nothing where the device's results have nothing to show. */
typedef void rb_figure_maker(rb_figures *figures);
rb_figure_maker rb_add_tensor_figures, rb_add_keyed_figures, rb_add_speed_figures,
    rb_add_winners_figure, rb_add_error_figures, rb_add_tuning_figures, rb_add_ladder_figure,
    rb_add_row_and_scan_figures;

void rb_add_devices_figure(rb_figures *figures, const rb_device_results *devices, size_t count);

/* Every strategy at the size that rb_input_to_compare gives, fastest first. */
void rb_add_ranking_figure(rb_figures *figures, const rb_group *group, const char *name,
                           const char *title);

/* Bandwidth against size, with the ceiling and the paper peak. */
void rb_add_bandwidth_figure(rb_figures *figures, const rb_group *group, const char *name,
                             const char *title);

/* The winners over reduced length and number of outputs, and over bins and kinds of keys. */
void rb_add_tensor_map(rb_figures *figures, rb_inputs tensors, const char *name);
void rb_add_keyed_map(rb_figures *figures, rb_inputs keyed, const char *name);

/* Time against bins, of those inputs that differ in nothing else but the kind of keys. */
void rb_add_bins_figure(rb_figures *figures, rb_inputs keyed, const char *name);
