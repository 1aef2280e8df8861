/* Turns canvases into files. */
#pragma once

#include "report/draw/canvas.h"

/* Starts zeroed, but for `pdf`. */
typedef struct rb_plotter {
    bool pdf;
    bool failed; /* as gnuplot is missing or went wrong; nothing more is drawn */
    rb_error error;
    struct rb_plot_job *items;
    size_t count, finished;
} rb_plotter;

/* Writes STEM.svg, or returns false. STEM.png and perhaps STEM.pdf take far longer, and are drawn
 * while the caller goes on. */
bool rb_plot(rb_plotter *plotter, const rb_canvas *canvas, const char *stem);

/* Waits for those. */
void rb_finish_plots(rb_plotter *plotter);

/* Ends the program if a file in the folder that could be a figure is one that this command reads.
 */
void rb_refuse_inputs_as_figures(const char *folder);
