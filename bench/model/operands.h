/* The operands of a formula: which of their values an element meets, and where those come from. */
#pragma once

#include "model/problem.h"

/* For any span but that of elements. Element j of a row meets value
 * row % groups * each + j / sharing. */
typedef struct rb_span_map {
    int64_t groups, each, sharing;
} rb_span_map;

rb_span_map rb_span_map_of(const rb_geometry *shape, rb_span span);

static inline int64_t rb_value_at(rb_span_map map, rb_position at) {
    return at.row % map.groups * map.each + at.j / map.sharing;
}

/* Where the outputs for each element lie. */
rb_geometry rb_written_geometry(const rb_geometry *shape);

/* The case's data is for the inputs of RB_VALUES, and the others are normally distributed. But a
 * proof's is for a gradient, with the values left as they were. Targets and saved outputs are right
 * only once they are `made`. */
rb_source rb_source_of_input(const rb_problem *problem, int input);

/* The same case, ready to be given other data for its gradient, if it has one. */
rb_problem rb_with_values_fixed(rb_problem problem);

/* What gave a backward pass its saved outputs. `storage` must last as long. */
rb_problem rb_forward_problem(const rb_problem *problem, rb_array *storage);

/* Outputs that are checked together: all of a fold's, or one of a formula's. A set has the
 * number of its first output. */
typedef struct rb_output_set {
    int arrays;
    int64_t count;
    rb_layout layout;
} rb_output_set;

int rb_output_set_count(const rb_problem *problem);
rb_output_set rb_output_set_at(const rb_problem *problem, int number);
