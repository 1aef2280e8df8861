/* The shape of a case. A row is the elements of one reduction or one scan, in order: summing a
 * matrix over axis 0, each column is a row, and by key each bin of a column is. The reference finds
 * elements here, so this shares no arithmetic with the strategies' <reducebench/indexing.h>. */
#pragma once

#include "model/keys.h"
#include "model/order.h"
#include "support/error.h"

#include <reducebench/strategy.h>

#define RB_LARGEST_SIZE ((int64_t)1 << 56)

typedef struct rb_ragged_rows {
    int64_t count, longest;
    bool has_empty;
    int64_t *offsets; /* count + 1 of them */
} rb_ragged_rows;

/* A tensor, or a flat array cut into segments. Made by the five functions below. */
typedef struct rb_geometry {
    rb_shape form; /* decides which strategies take it, and nothing else */
    bool scans;
    int64_t n, rows;
    int64_t span;     /* elements in memory: more than n with gaps, and fewer if broadcast */
    int64_t origin;   /* where the first element lies among those; not 0 if it is reversed */
    int64_t length;   /* of a full row, unless they are ragged; by key, of the keys */
    rb_tensor given;  /* as it was asked for */
    rb_tensor tensor; /* in its simplest form; unused where `is_cut` */
    bool is_cut;      /* into segments */
    const rb_ragged_rows *ragged;
    int64_t bins;  /* 0 without keys */
    int64_t width; /* the product of the extents after the keys' axis */
    rb_type key_type;
    int64_t groups;      /* of channels, each of which is a row; or 0 */
    const rb_keys *keys; /* until they are made, no bin's length is known */
} rb_geometry;

/* False if the extents are too many, or their product is too large. */
bool rb_check_extents(int rank, const int64_t *extents, rb_error *error);
/* False if the strides reach too far, or two axes overlap or interleave. A stride may be 0. */
bool rb_check_strides(const rb_tensor *tensor, rb_error *error);

/* Dense, with every axis reduced. */
rb_tensor rb_dense_tensor(int rank, const int64_t *extents, bool fortran_order);
rb_tensor rb_flat_tensor(int64_t n);
int64_t rb_tensor_elements(const rb_tensor *tensor);
/* A scan needs that: it runs along one axis, or along neighbouring ones as if they were merged. */
bool rb_axes_are_neighbours(uint32_t axes);

/* With `any_order` the results don't depend on the order within a row, which allows more merging.
 */
rb_geometry rb_tensor_geometry(const rb_tensor *tensor, bool any_order);
/* The last row is shorter if the length doesn't divide n. */
rb_geometry rb_segment_geometry(int64_t n, int64_t length, bool scans);
/* While `rows` is NULL, only n and the form are known. */
rb_geometry rb_ragged_geometry(int64_t n, const rb_ragged_rows *rows, bool scans);
/* The tensor has one reduced axis, and is not broadcast. */
rb_geometry rb_keyed_geometry(const rb_tensor *tensor, int64_t bins, rb_type key_type);

/* Every axis but the first is reduced, and the groups divide axis 1. */
rb_geometry rb_grouped_geometry(const rb_tensor *tensor, int64_t groups);

/* Dense and forwards, with its axes in the same order in memory; in C order if it is broadcast. */
rb_tensor rb_packed_tensor(const rb_tensor *tensor);

/* As a strategy that claims these forms sees it: a batch of one row is rows too. */
rb_shape rb_form_among(const rb_geometry *shape, uint32_t forms);

/* One reduction of all the elements. */
bool rb_shape_is_whole(const rb_geometry *shape);
int64_t rb_shape_outputs(const rb_geometry *shape);
int64_t rb_shape_row_length(const rb_geometry *shape, int64_t row);
int64_t rb_shape_longest_row(const rb_geometry *shape);
bool rb_shape_has_short_last_row(const rb_geometry *shape);
bool rb_shape_is_reversed(const rb_geometry *shape);
bool rb_shape_is_broadcast(const rb_geometry *shape);
/* Broadcast along a reduced axis, so that a row has one element several times. */
bool rb_shape_repeats_in_row(const rb_geometry *shape);
/* The same memory, with an extent of 1 for each broadcast axis. So its `n` counts what is read. */
rb_geometry rb_without_broadcast(const rb_geometry *shape);
/* Of the outputs that repeat `output` of rb_without_broadcast(), the one with this number. */
int64_t rb_broadcast_output(const rb_geometry *shape, int64_t output, int64_t copy);
bool rb_shape_has_empty_row(const rb_geometry *shape);

/* Element `j` of a row. */
typedef struct rb_position {
    int64_t row, j;
} rb_position;

/* Where it lies in the input. */
int64_t rb_shape_element(const rb_geometry *shape, rb_position at);
/* Of the element that has `before` others ahead of it in memory. Its row is -1 if its key names no
 * bin. */
rb_position rb_shape_position(const rb_geometry *shape, int64_t before);
/* Where that element lies in the input. */
int64_t rb_shape_element_after(const rb_geometry *shape, int64_t before);

static inline int64_t rb_bin_of_row(const rb_geometry *shape, int64_t row) {
    return row / shape->width % shape->bins;
}

/* The first output that depends on it: its row's, or in a scan its own prefix. */
int64_t rb_shape_output(const rb_geometry *shape, rb_position at);

/* The outputs of a scan form a matrix with this many columns, and each scan runs down one. */
int64_t rb_shape_scan_columns(const rb_geometry *shape);
/* With one such column: the last element of an output's prefix. */
rb_position rb_shape_prefix_end(const rb_geometry *shape, int64_t output);

/* Just past the elements that an output is made of, which are those of its row up to there. */
rb_position rb_shape_output_end(const rb_geometry *shape, int64_t output);

/* Evenly spaced elements of the input. */
typedef struct rb_slice {
    int64_t first, stride, count;
} rb_slice;

static inline int64_t rb_least(int64_t a, int64_t b) {
    return a < b ? a : b;
}

/* Two strides meet every least common multiple, which is their product over this. */
static inline int64_t rb_common_factor(int64_t a, int64_t b) {
    while (b) {
        const int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* The longest that starts there and stays below element `end` of the row. */
rb_slice rb_shape_slice(const rb_geometry *shape, rb_position at, int64_t end);

/* From one element of a row to the next, within a slice. */
int64_t rb_shape_step(const rb_geometry *shape);
/* True if each row is one stretch of the input, and they follow each other. */
bool rb_shape_is_contiguous(const rb_geometry *shape);
