/* What a command line asks for, checked and turned into lists. */
#pragma once

#include "sweep/registry.h"
#include "sweep/target.h"

/* As typed; NULL where not given. */
typedef struct rb_axis_texts {
    const char *backend, *strategies, *types, *ops, *sizes, *offsets, *segments, *input;
    const char *blocks, *grids, *items;
    rb_strings plugins;
    int device;
    uint64_t seed;
    double timeout_s;
} rb_axis_texts;

/* Where an axis was not given. These strategies need not exist, and NULL chooses none. */
typedef struct rb_axis_defaults {
    const char *strategies, *types, *ops, *sizes, *offsets, *blocks;
    bool tries_rows; /* even without --segments */
} rb_axis_defaults;

typedef struct rb_task {
    const char *name;
    rb_op op;
    bool is_scan;
    const rb_user_op *user;
} rb_task;

typedef struct rb_segment {
    const char *name;     /* for results */
    const char *argument; /* for --segments */
    rb_shape shape;
    int64_t length;        /* the mean, for generated ragged rows */
    const rb_rows *listed; /* the rows of a file of offsets */
} rb_segment;

/* In blocks, grids and items, 0 is `auto`. The lists last as long as the process. */
typedef struct rb_axes {
    rb_axis_texts given;
    rb_target target;
    rb_registry registry;
    rb_numbers types, sizes, offsets, blocks, grids, items;
    struct {
        rb_task *items;
        size_t count;
    } tasks;
    struct {
        rb_segment *items;
        size_t count;
    } segments;
    const rb_array *file;
} rb_axes;

/* Finds the device and loads the plug-ins. Exits with the cause on any mistake. */
rb_axes rb_resolve_axes(const rb_axis_texts *given, const rb_axis_defaults *defaults);
