/* From one combination of a request's values to a problem. */
#pragma once

#include "cases/request.h"

/* The types that an operation runs over. A user's operator has its own. */
rb_numbers rb_operation_types(const rb_request *request, const rb_operation *operation);

/* The launch shapes of a strategy with these flags: the options that it takes, crossed. */
size_t rb_launch_count(const rb_request *request, uint32_t flags);
rb_launch rb_launch_at(const rb_request *request, uint32_t flags, size_t number);

/* Why the operation can't have the shape, or NULL. `segment` may be NULL. */
const char *rb_misfit(const rb_request *request, const rb_operation *operation,
                      const rb_listed_shape *shape, const rb_segment *segment);
bool rb_shape_is_for(const rb_request *request, const rb_listed_shape *shape,
                     const rb_segment *segment, const rb_operation *operation, rb_type type);

/* `segment` may be NULL. A file of elements or of row offsets overrides the tensor's extents, and
 * the program exits if the two disagree. */
rb_problem rb_make_problem(const rb_request *request, const rb_operation *operation, rb_type type,
                           const rb_listed_shape *shape, const rb_segment *segment);

/* Those of the problem's attributes that its keys and the defaults don't imply, or all of a
 * formula's, as results show them. */
rb_attributes rb_unusual_attributes(const rb_problem *problem, const rb_key_source *keys);

typedef struct rb_row_storage {
    rb_ragged_rows ragged;
    rb_keys keys;
} rb_row_storage;

/* Keys and generated ragged rows take memory, so they are made only when needed: this points the
 * problem at `storage`, in place of what that held. */
void rb_generate_rows(rb_problem *problem, const rb_segment *segment, const rb_key_source *keys,
                      rb_row_storage *storage);
void rb_free_rows(rb_row_storage *storage);

/* As --axes numbers them. The tensor of a problem with two inputs lacks the file's first axis. */
uint32_t rb_axes_in_file(const rb_request *request, const rb_operation *operation,
                         const rb_tensor *tensor);
