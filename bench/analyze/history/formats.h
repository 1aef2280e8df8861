/* A history for people and for programs. */
#pragma once

#include "analyze/history/history.h"

#include <stdio.h>

typedef void rb_history_writer(FILE *stream, const rb_history *history);

rb_history_writer rb_write_history_text, rb_write_history_json;
