/* Turns a canvas into files. */
#pragma once

#include "report/canvas.h"
#include "support/error.h"

/* Writes STEM.svg, STEM.png and perhaps STEM.pdf. Returns false if gnuplot is
 * missing or fails. */
bool rb_run_gnuplot(rb_canvas *canvas, int height, const char *stem, bool pdf, rb_error *error);
