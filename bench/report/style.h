/* Each strategy's colour and marker, the same in every figure. */
#pragma once

#include "report/canvas.h"
#include "support/memory.h"

typedef struct rb_style {
    rb_colour colour;
    rb_marker marker;
    rb_stroke stroke;
} rb_style;

/* `strangers` lists the report's strategies that are not built in, so that no two look alike. */
rb_style rb_strategy_style(const rb_strings *strangers, const char *strategy);

/* For lines that are not strategies: cards, commits or cases. */
rb_style rb_numbered_style(size_t number);

bool rb_is_built_in(const char *strategy);

/* Shown even when it does not lead: the libraries, the exact sum and the textbook kernel. */
bool rb_is_landmark(const char *strategy);
