#include "verify/failure.h"

#include "cases/problems.h"
#include "model/names.h"
#include "model/shape_text.h"
#include "run/titles.h"
#include "support/quote.h"
#include "verify/patterns.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_ELEMENTS_SHOWN = 8 };

rb_failure rb_describe_failure(const rb_stage *stage, const rb_verify_case *one,
                               const rb_result *result) {
    const rb_problem *problem = &stage->problem;
    rb_failure failure = {.failing = *one, .status = RB_WRONG};
    rb_describe_verdict(&result->verdict, problem, failure.what, sizeof failure.what);
    /* An audit's input is no longer there, and one of a formula's several would tell little. */
    const bool shows_input =
        !result->in_audit && !(problem->operation->formula && problem->operation->inputs[1].name) &&
        problem->recipe.count << (rb_element_parts(problem) > 1) <= MOST_ELEMENTS_SHOWN;
    for (int input = 0; shows_input && input < rb_element_parts(problem); input++) {
        const rb_source source = rb_source_of(problem, input);
        for (int64_t i = 0; i < problem->recipe.count; i++) {
            const size_t used = strlen(failure.elements);
            snprintf(failure.elements + used, sizeof failure.elements - used, "%s %s",
                     input > 0 && i == 0 ? " and" : "",
                     rb_scalar_text(problem->recipe.type, rb_source_scalar(&source, i)).text);
        }
    }
    const rb_keys *keys = problem->shape.keys;
    for (int64_t i = 0; shows_input && keys && i < keys->of.count && i < MOST_ELEMENTS_SHOWN; i++) {
        const size_t used = strlen(failure.elements);
        snprintf(failure.elements + used, sizeof failure.elements - used, "%s %s",
                 i ? "" : (used ? " with the keys" : " the keys"),
                 rb_scalar_text(keys->of.type, (uint64_t)rb_key_at(keys, i)).text);
    }
    return failure;
}

static void print_option(FILE *stream, const char *name, const char *value) {
    fprintf(stream, " --%s", name);
    rb_write_shell_word(stream, value);
}

static void print_given(FILE *stream, const char *name, const char *value) {
    if (value) {
        print_option(stream, name, value);
    }
}

static void print_each(FILE *stream, const char *name, rb_strings values) {
    for (size_t i = 0; i < values.count; i++) {
        print_option(stream, name, values.items[i]);
    }
}

static void print_shape(FILE *stream, const rb_request *request, const rb_verify_case *one) {
    const rb_verify_input *input = &one->input;
    const rb_tensor *tensor = &input->shape.tensor;
    const rb_strides_text order = rb_order_text(tensor);
    if (request->file) {
        print_option(stream, "input", request->given.input);
        print_given(stream, "tensor", request->given.tensor);
    } else {
        print_option(stream, tensor->rank > 1 || *order.text ? "shapes" : "sizes",
                     rb_shape_text(tensor).text);
    }
    if (request->file && request->given.axes) {
        rb_tensor in_file = request->file->tensor;
        in_file.axes = rb_axes_in_file(request, one->operation, tensor);
        print_option(stream, "axes", rb_axes_text(&in_file, "+").text);
    } else if (!request->file && tensor->rank > 1) {
        print_option(stream, "axes", rb_axes_text(tensor, "+").text);
    }
    if (!request->file && *order.text) {
        print_option(stream, "order", order.text);
    }
    if (input->segment.name) {
        print_option(stream, "segments", input->segment.argument);
    }
    if (input->shape.keys.range) {
        rb_name_text room;
        print_option(stream, "keys", rb_key_source_text(&input->shape.keys, &room));
    }
    const rb_problem problem =
        rb_make_problem(request, one->operation, one->type, &input->shape, NULL);
    print_each(stream, "attr",
               rb_split_at_spaces(rb_unusual_attributes(&problem, &input->shape.keys).text));
}

/* A macro that only another plug-in sweeps gets its first value, so that one still compiles. */
static void print_settings(FILE *stream, const rb_request *request, const rb_strategy *strategy) {
    const rb_settings *macros = &request->build->macros;
    const rb_strings firsts = rb_split_at_spaces(rb_combination(macros, 0));
    const rb_strings own = rb_split_at_spaces(strategy->parameters);
    for (size_t k = 0; k < own.count; k++) {
        bool is_macro = false;
        for (size_t i = 0; i < firsts.count; i++) {
            if (strncmp(own.items[k], firsts.items[i], strlen(macros->items[i].name) + 1) == 0) {
                firsts.items[i] = own.items[k];
                is_macro = true;
            }
        }
        if (!is_macro) {
            print_option(stream, "param", own.items[k]);
        }
    }
    print_each(stream, "define", firsts);
}

static void print_verification(FILE *stream, const rb_verification *verification) {
    const rb_request_texts *given = &verification->request->given;
    const char *const options[][2] = {{"suite", verification->quick ? "quick" : NULL},
                                      {"types", given->types},
                                      {"ops", given->ops},
                                      {"sizes", given->sizes},
                                      {"shapes", given->shapes},
                                      {"axes", given->axes},
                                      {"order", given->order},
                                      {"cases", given->cases},
                                      {"input", given->input},
                                      {"tensor", given->tensor},
                                      {"segments", given->segments},
                                      {"keys", given->keys},
                                      {"data", verification->data},
                                      {"offsets", given->offsets},
                                      {"blocks", given->blocks},
                                      {"grids", given->grids},
                                      {"items", given->items}};
    print_each(stream, "param", given->parameters);
    print_each(stream, "attr", given->attributes);
    print_each(stream, "define", given->build.defines);
    for (size_t i = 0; i < RB_COUNT(options); i++) {
        print_given(stream, options[i][0], options[i][1]);
    }
}

static void print_case(FILE *stream, const rb_request *request, const rb_verify_case *one) {
    const rb_verify_input *input = &one->input;
    print_settings(stream, request, &request->registry.items[one->entry].strategy);
    print_option(stream, "types", rb_type_names[one->type]);
    const char *op = one->operation->name;
    print_option(stream, "ops",
                 strcmp(op, "all") == 0 ? "all,all" : op); /* alone, it is every one */
    print_shape(stream, request, one);
    if (!request->file) {
        print_option(stream, "data", rb_pattern_name(input->pattern));
    }
    fprintf(stream, " --offsets %" PRId64, input->offset);
    const char *const names[] = {"blocks", "grids", "items"};
    const int32_t values[] = {input->launch.block, input->launch.grid, input->launch.items};
    for (size_t i = 0; i < RB_COUNT(values); i++) {
        if (values[i] || i == 0) {
            print_option(stream, names[i],
                         values[i] ? rb_scalar_text(RB_I32, (uint64_t)values[i]).text : "auto");
        }
    }
}

static void print_command(FILE *stream, const rb_verification *verification,
                          const rb_failure *failure) {
    const rb_request *request = verification->request;
    const rb_entry *entry = &request->registry.items[failure->failing.entry];
    fprintf(stream, "reducebench verify --backend %s", rb_backend_names[request->target.backend]);
    if (request->target.index) {
        fprintf(stream, " --device %d", request->target.index);
    }
    print_each(stream, "plugin", request->given.plugins);
    print_each(stream, "cccl", entry->cccl ? request->given.cccl : (rb_strings){0});
    print_given(stream, "python", request->given.python);
    print_option(stream, "strategies", entry->strategy.name);
    print_each(stream, "include", request->given.build.includes);
    print_each(stream, "compile-flags", request->given.build.flags);
    print_each(stream, "link", request->given.build.links);
    if (failure->fails_alone) {
        print_case(stream, request, &failure->failing);
    } else {
        print_verification(stream, verification);
    }
    if (failure->status == RB_TIMEOUT) {
        fprintf(stream, " --timeout %g", request->given.timeout_s);
    }
    fprintf(stream, " --seed %" PRIu64 "\n", request->given.seed);
}

void rb_print_failure(const rb_verification *verification, const rb_failure *failure) {
    FILE *stream = verification->report;
    const rb_request *request = verification->request;
    const rb_verify_case *one = &failure->failing;
    const rb_verify_input *input = &one->input;
    if (!one->operation) {
        fprintf(stream, "\n%s: %s\n  %s\n", rb_status_names[failure->status],
                request->registry.items[one->entry].strategy.name, failure->what);
        return;
    }
    rb_sweep_input titled = {
        .problem = rb_make_problem(request, one->operation, one->type, &input->shape, NULL),
        .operation = one->operation,
        .segment = input->segment.name ? &input->segment : NULL,
        .keys = input->shape.keys,
        .data = request->file ? request->given.input : rb_pattern_name(input->pattern)};
    titled.problem.offset = input->offset;
    char *strategy = rb_launch_title(&request->registry.items[one->entry].strategy, input->launch);
    char *title = rb_input_title(&titled);
    fprintf(stream, "\n%s: %s on %s\n", rb_status_names[failure->status], strategy, title);
    free(strategy);
    free(title);
    if (*failure->elements) {
        fprintf(stream, "  input:%s\n", failure->elements);
    }
    fprintf(stream, "  %s\n", failure->what);
    if (failure->cause) {
        fprintf(stream, "  likely cause: %s\n", failure->cause);
    }
    fputs("  reproduce: ", stream);
    print_command(stream, verification, failure);
}
