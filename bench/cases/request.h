/* What a command line asks for, checked and turned into lists. */
#pragma once

#include "model/rows.h"
#include "process/target.h"
#include "registry/registry.h"

/* As typed; NULL where not given. */
typedef struct rb_request_texts {
    const char *backend, *strategies, *types, *ops, *sizes, *offsets, *segments, *input;
    const char *shapes, *axes, *cases, *order, *tensor, *keys;
    const char *blocks, *grids, *items, *python;
    rb_strings plugins, parameters, attributes;
    rb_strings cccl;
    rb_build_texts build;
    int device;
    uint64_t seed;
    double timeout_s;
} rb_request_texts;

typedef struct rb_segment {
    const char *name;     /* for results */
    const char *argument; /* for --segments */
    int64_t length;       /* the mean, for generated ragged rows */
    bool is_ragged;
    const rb_ragged_rows *listed; /* the rows of a file of offsets */
    rb_empty_rows empty;          /* among generated ones */
} rb_segment;

/* A size is a tensor of one axis. */
typedef struct rb_listed_shape {
    rb_tensor tensor;
    const char *operation_name; /* a line of --cases is for one operation and type; NULL for any */
    rb_type type;
    const rb_segment *segment; /* cuts it into rows, where --segments doesn't; or NULL */
    rb_key_source keys;
    const char *attributes; /* those that were given, or NULL */
} rb_listed_shape;

typedef struct rb_listed_shapes {
    rb_listed_shape *items;
    size_t count;
} rb_listed_shapes;

/* Unless the list has the same already. */
void rb_list_shape(rb_listed_shapes *shapes, rb_listed_shape shape);

/* In blocks, grids and items, 0 is `auto`. The lists last as long as the process. */
typedef struct rb_request {
    rb_request_texts given;
    rb_target target;
    const rb_build_options *build;
    rb_registry registry;
    rb_numbers types, offsets, blocks, grids, items;
    rb_listed_shapes shapes;
    rb_strings attributes; /* each combination of --attr, which may be the empty one */
    struct {
        rb_operation *items;
        size_t count;
    } operations;
    bool has_every_operation; /* as `all` asks */
    struct {
        rb_segment *items;
        size_t count;
    } segments;
    const rb_array *file;
    const char *file_name; /* for results: model.safetensors:weight */
} rb_request;

/* Otherwise --input is taken as flat. */
static inline bool rb_file_keeps_shape(const rb_request_texts *given) {
    return given->axes || given->keys;
}

/* As opposed to those of a suite or of the battery. */
static inline bool rb_shapes_are_given(const rb_request_texts *given) {
    return given->sizes || given->shapes || given->cases || given->input || given->keys;
}
