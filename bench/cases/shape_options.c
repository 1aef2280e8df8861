#include "cases/shape_options.h"

#include "cases/array_file.h"
#include "cases/case_file.h"
#include "cases/operand_options.h"
#include "cases/problems.h"
#include "model/names.h"
#include "model/rows.h"
#include "model/shape_text.h"
#include "model/sizes.h"
#include "options/lists.h"
#include "support/paths.h"

#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

static const rb_array *load_array(const char *path, rb_array_request request) {
    rb_array *array = rb_keep(rb_allocate(1, sizeof *array));
    rb_error error;
    if (!rb_load_array(path, request, array, &error)) {
        rb_fail(RB_EXIT_USAGE, "%s: %s", path, error.message);
    }
    rb_keep(array->data);
    rb_keep(array->name);
    return array;
}

static void add_segment(rb_request *request, rb_segment segment) {
    for (size_t i = 0; i < request->segments.count; i++) {
        const rb_segment *known = &request->segments.items[i];
        if (strcmp(known->argument, segment.argument) == 0) {
            return;
        }
        if (strcmp(known->name, segment.name) == 0) {
            rb_fail(RB_EXIT_USAGE, "--segments: results would show both %s and %s as %s",
                    known->argument, segment.argument, segment.name);
        }
    }
    RB_APPEND(&request->segments, segment);
}

static void add_listed_rows(rb_request *request, const char *path) {
    rb_ragged_rows *rows = rb_keep(rb_allocate(1, sizeof *rows));
    rb_error error;
    if (!rb_rows_from_offsets(load_array(path, (rb_array_request){RB_AS_OFFSETS}), rows, &error)) {
        rb_fail(RB_EXIT_USAGE, "%s: %s", path, error.message);
    }
    rb_keep(rows->offsets);
    add_segment(request, (rb_segment){rb_file_name(path), path, 0, true, rows});
}

static void parse_segments(rb_request *request) {
    static const char *const kinds[RB_EMPTY_ROWS_COUNT] = {"ragged-", "nonempty-", "empty-ends-"};
    rb_refuse_thousands("segments", request->given.segments, RB_LARGEST_SIZE);
    const rb_strings words = rb_split_list("segments", request->given.segments);
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        if (rb_names_file(word)) {
            add_listed_rows(request, word);
            continue;
        }
        word = strcasecmp(word, "ragged") == 0 ? "ragged-256" : word;
        rb_segment segment = {0};
        for (rb_empty_rows empty = 0; empty < RB_EMPTY_ROWS_COUNT; empty++) {
            if (strncasecmp(word, kinds[empty], strlen(kinds[empty])) == 0) {
                segment = (rb_segment){.is_ragged = true, .empty = empty};
            }
        }
        const char *kind = segment.is_ragged ? kinds[segment.empty] : "";
        const rb_numbers lengths =
            rb_parse_counts("segments", word + strlen(kind), 0, (int64_t)1 << 40);
        for (size_t k = 0; k < lengths.count; k++) {
            if (lengths.items[k] == 0) {
                rb_fail(RB_EXIT_USAGE, "--segments: a row length must be 1 or more");
            }
            segment.length = lengths.items[k];
            segment.name = segment.argument =
                rb_keep(rb_format("%s%" PRId64, kind, segment.length));
            add_segment(request, segment);
        }
    }
    rb_keep(request->segments.items);
}

static void refuse_clashes(const rb_request_texts *given) {
    enum { INPUT, CASES, SHAPES, AXES, SIZES, SEGMENTS, ORDER, KEYS, ATTR };
    const struct {
        const char *name, *text, *gives;
        unsigned excludes;
    } options[] = {
        {"input", given->input, "the size and the order",
         RB_BIT(CASES) | RB_BIT(SHAPES) | RB_BIT(SIZES) | RB_BIT(ORDER)},
        {"cases", given->cases,
         "the shapes, their axes and their strides, and any keys and attributes",
         RB_BIT(SHAPES) | RB_BIT(AXES) | RB_BIT(SIZES) | RB_BIT(SEGMENTS) | RB_BIT(ORDER) |
             RB_BIT(KEYS) | RB_BIT(ATTR)},
        {"shapes", given->shapes, "the size and the rows", RB_BIT(SIZES) | RB_BIT(SEGMENTS)},
        {"axes", given->axes, "the rows", RB_BIT(SEGMENTS)},
        {"sizes", given->sizes},
        {"segments", given->segments},
        {"order", given->order},
        {"keys", given->keys, "the rows", RB_BIT(SEGMENTS)},
        {"attr", given->attributes.count ? "" : NULL}};
    for (size_t a = 0; a < RB_COUNT(options); a++) {
        for (size_t b = 0; b < RB_COUNT(options); b++) {
            if (options[a].text && options[b].text && (options[a].excludes & RB_BIT(b))) {
                rb_fail(RB_EXIT_USAGE, "--%s gives %s, so --%s can't go with it", options[a].name,
                        options[a].gives, options[b].name);
            }
        }
    }
}

/* A file decides the type and the shape. */
static rb_tensor load_input(rb_request *request) {
    const rb_request_texts *given = &request->given;
    const rb_array_use use = rb_file_keeps_shape(given) ? RB_AS_TENSOR : RB_AS_DATA;
    const rb_array *file =
        load_array(given->input, (rb_array_request){use, given->types, given->tensor});
    const char *type = rb_type_names[file->type];
    if (given->types && strcmp(rb_plain_name(given->types).text, type) != 0) {
        rb_fail(RB_EXIT_USAGE, "%s holds %s, not %s", given->input, type, given->types);
    }
    request->file = file;
    request->file_name = rb_keep(rb_format("%s%s%s", rb_file_name(given->input),
                                           file->name ? ":" : "", file->name ? file->name : ""));
    request->types = rb_parse_names("types", type, rb_type_names, RB_TYPE_COUNT);
    return use == RB_AS_TENSOR ? file->tensor : rb_flat_tensor(file->count);
}

static void add_in_each_order(rb_listed_shapes *shapes, rb_tensor tensor, const char *text) {
    const rb_strings orders = rb_split_list("order", text ? text : "C");
    for (size_t i = 0; i < orders.count; i++) {
        rb_error error;
        if (!rb_parse_order(orders.items[i], &tensor, &error)) {
            rb_fail(RB_EXIT_USAGE, "--order: %s", error.message);
        }
        rb_list_shape(shapes, (rb_listed_shape){tensor});
    }
}

/* With every axis reduced. */
static rb_listed_shapes plain_shapes(rb_request *request, const char *sizes) {
    const rb_request_texts *given = &request->given;
    if (given->order && !given->shapes) {
        rb_fail(RB_EXIT_USAGE, "--order needs --shapes");
    }
    if (given->tensor && !given->input) {
        rb_fail(RB_EXIT_USAGE, "--tensor needs --input");
    }
    rb_listed_shapes shapes = {0};
    if (given->input) {
        RB_APPEND(&shapes, (rb_listed_shape){load_input(request)});
    } else if (given->shapes) {
        rb_refuse_thousands("shapes", given->shapes, RB_LARGEST_SIZE);
        const rb_strings words = rb_split_list("shapes", given->shapes);
        for (size_t i = 0; i < words.count; i++) {
            rb_tensor tensor;
            rb_error error;
            if (!rb_parse_shape(words.items[i], &tensor, &error)) {
                rb_fail(RB_EXIT_USAGE, "--shapes: %s", error.message);
            }
            add_in_each_order(&shapes, tensor, given->order);
        }
    } else if (!given->cases) {
        const rb_numbers counts =
            rb_parse_counts("sizes", given->sizes ? given->sizes : sizes, 0, RB_LARGEST_SIZE);
        for (size_t i = 0; i < counts.count; i++) {
            RB_APPEND(&shapes, (rb_listed_shape){rb_flat_tensor(counts.items[i])});
        }
    }
    rb_keep(shapes.items);
    return shapes;
}

static rb_listed_shapes cross_with_axes(rb_listed_shapes plain, const char *text) {
    const rb_strings words = rb_split_list("axes", text);
    rb_listed_shapes crossed = {0};
    rb_strings left_out = {0};
    if (plain.count == 0) {
        rb_fail(RB_EXIT_USAGE, "--axes needs --shapes or --input");
    }
    for (size_t i = 0; i < plain.count * words.count; i++) {
        rb_listed_shape shape = plain.items[i / words.count];
        rb_axis_numbers numbers;
        rb_error error;
        if (!rb_parse_axes(words.items[i % words.count], &numbers, &error)) {
            rb_fail(RB_EXIT_USAGE, "--axes: %s", error.message);
        }
        if (rb_choose_axes(&shape.tensor, &numbers, &error)) {
            rb_list_shape(&crossed, shape);
        } else {
            RB_APPEND(&left_out, rb_keep(rb_format("--axes %s: %s", words.items[i % words.count],
                                                   error.message)));
        }
    }
    rb_keep((void *)left_out.items);
    if (crossed.count == 0 && left_out.count) {
        rb_fail(RB_EXIT_USAGE, "%s, and no other case is left", left_out.items[0]);
    }
    for (size_t i = 0; i < left_out.count; i++) {
        rb_notice("left out %s", left_out.items[i]);
    }
    rb_keep(crossed.items);
    return crossed;
}

void rb_list_shapes(rb_request *request, const char *sizes) {
    refuse_clashes(&request->given);
    parse_segments(request);
    request->shapes = plain_shapes(request, sizes);
    if (request->given.axes) {
        request->shapes = cross_with_axes(request->shapes, request->given.axes);
    }
}

static const rb_operation *find_operation(const rb_request *request, const char *name) {
    for (size_t i = 0; i < request->operations.count; i++) {
        if (strcmp(request->operations.items[i].name, name) == 0) {
            return &request->operations.items[i];
        }
    }
    return NULL;
}

static bool has_type(const rb_request *request, int type) {
    bool found = false;
    for (size_t i = 0; i < request->types.count; i++) {
        found |= request->types.items[i] == type;
    }
    return found;
}

/* A file of keys is found beside the file of cases. */
static bool read_operands(const char *path, const rb_case_line *line, const rb_operation *operation,
                          rb_listed_shape *shape, rb_error *error) {
    const bool is_keyed = *line->keys;
    if (is_keyed ? !rb_takes_keys(operation) : rb_parts_of(operation) == 0) {
        return rb_error_set(error, "%s %s keys", operation->name, is_keyed ? "takes no" : "needs");
    }
    if (rb_parts_of(operation) == 0 && line->tensor.rank > 1) {
        return rb_error_set(error, "%s takes one axis of keys", operation->name);
    }
    const bool is_relative = rb_names_file(line->keys) && *line->keys != '/';
    const char *keys = rb_keep(
        rb_format("%.*s%s", is_relative ? (int)(rb_file_name(path) - path) : 0, path, line->keys));
    return (!is_keyed || (rb_parse_keys(keys, &shape->keys, error) &&
                          rb_check_keyed_tensor(&shape->tensor, &shape->keys, error))) &&
           rb_parse_attributes(line->attributes, operation, is_keyed, &shape->attributes, error);
}

/* --ops and --types choose among the lines, so they get round names that this program lacks. */
static void list_case(rb_request *request, const rb_case_line *line) {
    const rb_request_texts *given = &request->given;
    const rb_operation *operation = find_operation(request, line->op);
    const int type = rb_find_name(rb_type_names, RB_TYPE_COUNT, line->type);
    if ((given->ops && !operation) || (given->types && !has_type(request, type))) {
        return;
    }
    const char *fault = NULL;
    if (!operation || type < 0) {
        fault = rb_format("there is no %s '%.60s'; --%s chooses among the lines",
                          operation ? "type" : "operator", operation ? line->type : line->op,
                          operation ? "types" : "ops");
    } else if (operation->user && operation->user->element.type[0] != (rb_type)type) {
        fault = rb_format("%s takes %s, not %s", operation->name,
                          rb_type_names[operation->user->element.type[0]], line->type);
    } else if (!rb_takes_type(operation, (rb_type)type)) {
        fault = rb_format("%s takes no %s", operation->name, line->type);
    } else {
        rb_listed_shape shape = {line->tensor, operation->name, (rb_type)type};
        rb_error error;
        fault = read_operands(given->cases, line, operation, &shape, &error)
                    ? rb_misfit(request, operation, &shape, NULL)
                    : error.message;
        if (!fault) {
            rb_list_shape(&request->shapes, shape);
            return;
        }
        fault = rb_format("%s", fault);
    }
    rb_fail(RB_EXIT_USAGE, "%s: line %d: %s", given->cases, line->number,
            (char *)rb_keep((void *)fault));
}

void rb_list_cases(rb_request *request) {
    const rb_case_lines lines = rb_read_case_file(request->given.cases);
    for (size_t i = 0; i < lines.count; i++) {
        list_case(request, &lines.items[i]);
    }
    if (request->shapes.count == 0) {
        rb_fail(RB_EXIT_USAGE, "%s has no case with these --ops and --types", request->given.cases);
    }
    rb_keep(request->shapes.items);
    size_t operations = 0;
    request->types = (rb_numbers){0};
    for (size_t i = 0; i < request->operations.count; i++) {
        bool is_used = false;
        for (size_t k = 0; k < request->shapes.count; k++) {
            if (request->shapes.items[k].operation_name == request->operations.items[i].name) {
                is_used = true;
                rb_append_unique(&request->types, request->shapes.items[k].type);
            }
        }
        request->operations.items[operations] = request->operations.items[i];
        operations += is_used;
    }
    request->operations.count = operations;
    rb_keep(request->types.items);
}

void rb_note_misfits(const rb_request *request) {
    const size_t operations = request->given.cases ? 0 : request->operations.count;
    const rb_segment *segment = request->segments.count ? request->segments.items : NULL;
    rb_strings notes = {0};
    size_t misfits = 0;
    for (size_t i = 0; i < request->shapes.count * operations; i++) {
        const rb_listed_shape *shape = &request->shapes.items[i / operations];
        const rb_operation *operation = &request->operations.items[i % operations];
        const char *reason = rb_misfit(request, operation, shape, segment);
        misfits += reason != NULL;
        if (reason && !(operation->formula && request->has_every_operation)) {
            rb_list_once(
                &notes,
                rb_keep(rb_format(
                    "%s of %s%s%s: %s", operation->formula ? operation->name : "the scans",
                    rb_shape_text(&shape->tensor).text, request->given.axes ? " along " : "",
                    request->given.axes ? rb_axes_text(&shape->tensor, "+").text : "", reason)));
        }
    }
    rb_keep((void *)notes.items);
    if (notes.count && misfits == request->shapes.count * operations) {
        rb_fail(RB_EXIT_USAGE, "can't run %s", notes.items[0]);
    }
    for (size_t i = 0; i < notes.count; i++) {
        rb_notice("left out %s", notes.items[i]);
    }
}
