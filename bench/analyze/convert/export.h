/* The JSON that other tools' dashboards read. */
#pragma once

#include "analyze/cases/row_list.h"

#include <stdio.h>

/* There is at least one case, and all are timed. */
typedef void rb_exporter(FILE *stream, rb_row_list cases);

rb_exporter rb_export_google, rb_export_github, rb_export_bencher;
