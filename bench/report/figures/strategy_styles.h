/* Each strategy's colour and marker, the same in every figure. */
#pragma once

#include "report/draw/style.h"

/* `plug_ins` lists the report's strategies that are not built in, so that no two look alike. */
rb_style rb_strategy_style(const rb_strings *plug_ins, const char *strategy);

bool rb_is_built_in(const char *strategy);

/* Even when it does not lead: the libraries, the exact sum and the textbook kernel. */
bool rb_is_always_shown(const char *strategy);
