/* From the options as typed to the axes. */
#pragma once

#include "cases/axes.h"

/* Where an axis was not given. These strategies need not exist, and NULL chooses none. */
typedef struct rb_axis_defaults {
    const char *strategies, *types, *ops, *sizes, *offsets, *blocks;
} rb_axis_defaults;

/* Finds the device and loads the plug-ins. Exits with the cause on any mistake. */
rb_axes rb_resolve_axes(const rb_axis_texts *given, const rb_axis_defaults *defaults);
