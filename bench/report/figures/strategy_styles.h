/* Each strategy's colour and marker, the same in every figure. */
#pragma once

#include "analyze/cases/row_list.h"
#include "report/draw/style.h"

/* The strategies of a report that have no fixed style, each list by name. */
typedef struct rb_palette {
    rb_strings plug_ins, built_in;
} rb_palette;

rb_palette rb_palette_for(rb_rows rows);
bool rb_is_plug_in(const rb_palette *palette, const char *strategy);
rb_style rb_strategy_style(const rb_palette *palette, const char *strategy);

/* For lines that are not strategies. Neighbouring numbers differ in both colour and marker. */
rb_style rb_numbered_style(size_t number);

/* Only built-in strategies have one, but they need none. */
bool rb_has_fixed_style(const char *strategy);

/* Even when it does not lead: the libraries, the exact sum and the textbook kernels. */
bool rb_is_always_shown(const char *strategy);
