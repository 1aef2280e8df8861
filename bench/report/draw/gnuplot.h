/* Turns a canvas into files. */
#pragma once

#include "report/draw/canvas.h"
#include "support/error.h"

/* Writes STEM.svg, STEM.png and perhaps STEM.pdf. Returns false if gnuplot is
 * missing or fails. */
bool rb_run_gnuplot(rb_canvas *canvas, int height, const char *stem, bool pdf, rb_error *error);

/* Ends the program if a file in the folder that could be a figure is one that this command reads.
 */
void rb_refuse_inputs_as_figures(const char *folder);
