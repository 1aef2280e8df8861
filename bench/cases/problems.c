#include "cases/problems.h"

#include "model/names.h"
#include "model/rows.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

rb_numbers rb_operation_types(const rb_request *request, const rb_operation *operation) {
    rb_numbers types = {0};
    for (size_t i = 0; i < (operation->user ? 1 : request->types.count); i++) {
        const int64_t type =
            operation->user ? operation->user->element.type[0] : request->types.items[i];
        if (rb_takes_type(operation, (rb_type)type)) {
            RB_APPEND(&types, type);
        }
    }
    if (types.count == 0 && !request->given.types && !request->file &&
        rb_takes_type(operation, RB_I32)) {
        RB_APPEND(&types, RB_I32); /* as a suite's own may be a float */
    }
    rb_keep(types.items);
    return types;
}

size_t rb_launch_count(const rb_request *request, uint32_t flags) {
    return (flags & RB_TAKES_BLOCK ? request->blocks.count : 1) *
           (flags & RB_TAKES_GRID ? request->grids.count : 1) *
           (flags & RB_TAKES_ITEMS ? request->items.count : 1);
}

static int32_t take_digit(const rb_numbers *axis, bool taken, size_t *number) {
    if (!taken) {
        return 0;
    }
    const int64_t value = axis->items[*number % axis->count];
    *number /= axis->count;
    return (int32_t)value;
}

rb_launch rb_launch_at(const rb_request *request, uint32_t flags, size_t number) {
    rb_launch launch;
    launch.items = take_digit(&request->items, flags & RB_TAKES_ITEMS, &number);
    launch.grid = take_digit(&request->grids, flags & RB_TAKES_GRID, &number);
    launch.block = take_digit(&request->blocks, flags & RB_TAKES_BLOCK, &number);
    return launch;
}

static rb_geometry segment_geometry(const rb_segment *segment, int64_t n, bool scans) {
    return segment->is_ragged ? rb_ragged_geometry(n, segment->listed, scans)
                              : rb_segment_geometry(n, segment->length, scans);
}

/* Shapes without --axes have every axis reduced, which few formulas are meant for. */
static rb_tensor with_usual_axes(const rb_request *request, const rb_operation *operation,
                                 rb_tensor tensor) {
    if (operation->formula && request->given.shapes && !request->given.axes) {
        const uint32_t all = RB_BIT(tensor.rank) - 1;
        const uint32_t usual[] = {[RB_LAST_AXIS] = RB_BIT(tensor.rank - 1),
                                  [RB_ALL_BUT_AXIS_0] = all & ~1U,
                                  [RB_ALL_BUT_AXIS_1] = all & ~2U};
        tensor.axes = usual[operation->usual_axes];
    }
    return tensor;
}

static bool spans_only_elements(const rb_operation *operation) {
    return !rb_input_with(operation, RB_EACH_ROW) && !rb_input_with(operation, RB_EACH_COLUMN) &&
           !rb_input_with(operation, RB_EACH_CHANNEL) &&
           operation->outputs[0].span == RB_EACH_ELEMENT && !operation->outputs[1].name;
}

const char *rb_misfit(const rb_request *request, const rb_operation *operation,
                      const rb_listed_shape *shape, const rb_segment *segment) {
    const rb_tensor tensor = with_usual_axes(request, operation, shape->tensor);
    if (!operation->formula) {
        return rb_gives_each_element(operation) && !rb_axes_are_neighbours(tensor.axes)
                   ? "a scan runs along one axis, or along neighbouring ones"
                   : NULL;
    }
    if (spans_only_elements(operation)) {
        return NULL;
    }
    if (segment || shape->segment) {
        return "it takes the rows of --shapes, and not --segments";
    }
    if (rb_input_with(operation, RB_EACH_CHANNEL)) {
        if (tensor.rank < 2 || tensor.rank == RB_MAX_RANK ||
            tensor.axes != RB_BIT(tensor.rank) - 2) {
            return "it takes 2 to 7 axes, and reduces all but the first";
        }
        const rb_attributes attributes =
            rb_attributes_of(operation, false, shape->attributes, NULL);
        if (tensor.extents[1] % rb_parameter(attributes.text, "groups")) {
            return "the groups must divide axis 1; choose them with --attr groups=";
        }
    }
    return rb_tensor_geometry(&tensor, false).length ? NULL : "its rows must not be empty";
}

bool rb_shape_is_for(const rb_request *request, const rb_listed_shape *shape,
                     const rb_segment *segment, const rb_operation *operation, rb_type type) {
    if (shape->operation_name &&
        (shape->operation_name != operation->name || shape->type != type)) {
        return false;
    }
    if (!shape->operation_name && (shape->keys.range || rb_parts_of(operation) == 0)) {
        return shape->keys.range && rb_takes_keys(operation) &&
               (rb_parts_of(operation) > 0 || shape->tensor.rank == 1);
    }
    return !rb_misfit(request, operation, shape, segment);
}

uint32_t rb_axes_in_file(const rb_request *request, const rb_operation *operation,
                         const rb_tensor *tensor) {
    return tensor->axes << (rb_parts_of(operation) > 1 &&
                            tensor->rank < request->file->tensor.rank);
}

/* An element of several fields takes up the last axis of a file that keeps its shape, and two
 * inputs take up the first. */
static rb_tensor tensor_in_file(const rb_request *request, const rb_operation *operation,
                                rb_type type, uint32_t reduced) {
    const int inputs = rb_parts_of(operation);
    const int64_t fields = operation->user ? operation->user->element.fields : inputs;
    if (fields == 0) {
        rb_fail(RB_EXIT_USAGE, "%s takes no values, so give its file as --keys, not as --input",
                operation->name);
    }
    if (request->file->type != type || request->file->count % fields != 0) {
        rb_fail(RB_EXIT_USAGE,
                "%s holds %" PRId64 " of %s, but an element of %s is %" PRId64 " of %s",
                request->given.input, request->file->count, rb_type_names[request->file->type],
                operation->name, fields, rb_type_names[type]);
    }
    if (!rb_file_keeps_shape(&request->given)) {
        return rb_flat_tensor(request->file->count / fields);
    }
    rb_tensor tensor = request->file->tensor;
    if (inputs > 1) {
        if (tensor.extents[0] != fields || rb_is_fortran_order(&tensor) || (reduced & 1)) {
            rb_fail(RB_EXIT_USAGE,
                    "%s has two inputs, so they must be the first axis of %s, in C order, and "
                    "--axes can't name it",
                    operation->name, request->given.input);
        }
        tensor = rb_dense_tensor(tensor.rank - 1, tensor.extents + 1, false);
        reduced >>= 1;
    } else if (fields > 1) {
        const int last = tensor.rank - 1;
        if (tensor.extents[last] != fields || tensor.strides[last] != 1 || reduced >> last) {
            rb_fail(RB_EXIT_USAGE,
                    "an element of %s has %" PRId64 " fields, so they must be the last axis of %s, "
                    "in C order, and --axes can't name it",
                    operation->name, fields, request->given.input);
        }
        tensor = rb_dense_tensor(last, tensor.extents, false);
    }
    tensor.axes = reduced;
    return tensor;
}

static rb_attributes implied_by(const rb_key_source *keys, bool with_type) {
    rb_attributes implied;
    const bool is_wide =
        with_type && (keys->range > INT32_MAX ||
                      (keys->file && rb_precision(keys->file->type) > rb_precision(RB_I32)));
    snprintf(implied.text, sizeof implied.text, "bins=%" PRId64 "%s", keys->range,
             is_wide ? " key=i64" : "");
    return implied;
}

rb_attributes rb_unusual_attributes(const rb_problem *problem, const rb_key_source *keys) {
    if (problem->operation->formula) {
        return problem->attributes;
    }
    const rb_attributes bins = implied_by(keys, false);
    const rb_attributes usual = rb_attributes_of(problem->operation, keys->range, NULL, bins.text);
    /* Where the keys imply another type than the default, neither goes without saying. */
    const bool implies_type = strcmp(bins.text, implied_by(keys, true).text) != 0;
    return rb_attributes_other_than(problem->attributes.text,
                                    implies_type ? bins.text : usual.text);
}

static rb_geometry keyed_geometry(const rb_problem *problem, const rb_tensor *tensor,
                                  const rb_key_source *keys) {
    const int named = rb_find_name(rb_type_names, RB_TYPE_COUNT,
                                   rb_attribute_value(problem->attributes.text, "key").text);
    const rb_type type = named < 0 ? problem->recipe.type : (rb_type)named;
    const int64_t bins = rb_parameter(problem->attributes.text, "bins");
    const rb_key_file *file = keys->file;
    if (file && (file->least < (int64_t)rb_extended(type, rb_lowest_bits(type)) ||
                 (uint64_t)file->most > rb_highest_bits(type))) {
        rb_fail(RB_EXIT_USAGE, "%s has keys that don't fit in %s", file->path, rb_type_names[type]);
    }
    if (bins > RB_MOST_BINS) {
        rb_fail(RB_EXIT_USAGE,
                "%s has a key past 2^32, which is the most bins; number its keys from 0, "
                "or ignore the large ones with --attr bins=",
                file ? file->path : "--keys");
    }
    if (rb_tensor_geometry(tensor, false).rows > RB_LARGEST_SIZE / bins) {
        rb_fail(RB_EXIT_USAGE, "%" PRId64 " bins make too many results; the limit is 2^56", bins);
    }
    return rb_keyed_geometry(tensor, bins, type);
}

rb_problem rb_make_problem(const rb_request *request, const rb_operation *operation, rb_type type,
                           const rb_listed_shape *shape, const rb_segment *segment) {
    const rb_tensor *tensor = &shape->tensor;
    rb_problem problem = {.recipe = {.type = type, .seed = rb_random_at(request->given.seed, 0)},
                          .file = request->file,
                          .operation = operation,
                          .attributes =
                              rb_attributes_of(operation, shape->keys.range, shape->attributes,
                                               implied_by(&shape->keys, true).text)};
    rb_tensor asked = request->file ? tensor_in_file(request, operation, type,
                                                     rb_axes_in_file(request, operation, tensor))
                                    : *tensor;
    asked = with_usual_axes(request, operation, asked);
    asked.scans = rb_gives_each_element(operation);
    if (shape->keys.range) {
        rb_problem_reshape(&problem, keyed_geometry(&problem, &asked, &shape->keys));
        return problem;
    }
    if (rb_input_with(operation, RB_EACH_CHANNEL)) {
        const int64_t groups = rb_parameter(problem.attributes.text, "groups");
        rb_problem_reshape(&problem, rb_grouped_geometry(&asked, groups));
        return problem;
    }
    if (!segment) {
        const bool any_order = !operation->user && !operation->formula && !rb_gives_index(&problem);
        rb_problem_reshape(&problem, rb_tensor_geometry(&asked, any_order));
        return problem;
    }
    int64_t n = rb_tensor_elements(&asked);
    if (segment->listed) {
        const int64_t end = segment->listed->offsets[segment->listed->count];
        if (end != n && rb_shapes_are_given(&request->given)) {
            rb_fail(RB_EXIT_USAGE,
                    "the offsets in %s end at %" PRId64 ", but there are %" PRId64 " elements",
                    segment->argument, end, n);
        }
        n = end;
    }
    rb_problem_reshape(&problem, segment_geometry(segment, n, rb_gives_each_element(operation)));
    return problem;
}

void rb_generate_rows(rb_problem *problem, const rb_segment *segment, const rb_key_source *keys,
                      rb_row_storage *storage) {
    rb_geometry *shape = &problem->shape;
    if (shape->bins) {
        rb_make_keys(&storage->keys,
                     (rb_key_request){*keys, shape->key_type, shape->length, shape->bins,
                                      rb_random_at(problem->recipe.seed, UINT64_MAX)});
        shape->keys = &storage->keys;
    } else if (segment && segment->is_ragged && !segment->listed) {
        free(storage->ragged.offsets);
        storage->ragged =
            rb_skewed_rows(shape->n, segment->length, segment->empty, problem->recipe.seed);
        rb_problem_reshape(problem, rb_ragged_geometry(shape->n, &storage->ragged, shape->scans));
    }
}

void rb_free_rows(rb_row_storage *storage) {
    free(storage->ragged.offsets);
    rb_free_keys(&storage->keys);
}
