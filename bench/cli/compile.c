#include "cli/axis_options.h"
#include "cli/commands.h"
#include "compile/compiler.h"
#include "model/names.h"
#include "options/lists.h"
#include "support/paths.h"

#include <stdio.h>

static const char usage[] =
    "Usage: reducebench compile [OPTIONS]\n\n"
    "Compiles the kernels of Python's `reducebench.ops` into the cache, as their first use would,\n"
    "and prints each one's operator, type and file.";

#define OP_NAME(_, constant, number, name, ...) #name,
#define OP_SET(_, constant, ...) RB_BIT(constant),
static const char *const op_names[] = {RB_OP_TABLE(OP_NAME, ) "cumsum"};
/* To kernels.cu, the bit after the last operator's asks for a scan. */
static const uint32_t op_sets[] = {RB_OP_TABLE(OP_SET, ) RB_BIT(RB_SUM) | RB_BIT(RB_OP_END)};

rb_exit rb_compile_command(int argc, char **argv) {
    struct {
        const char *types, *ops, *capability;
    } text = {"f32", "sum"};
    const rb_option options[] = {
        {"types", "LIST", RB_TYPE_TABLE(RB_LISTED_TYPE, ) "or all (default f32)",
         .text = &text.types},
        {"ops", "LIST", RB_OP_TABLE(RB_LISTED_OP, ) "cumsum, or all (default sum)",
         .text = &text.ops},
        {"capability", "N", "the GPU's, such as 90 (default: that of device 0)",
         .text = &text.capability},
        {0}};
    const rb_strings operands = rb_parse_options(argc, argv, usage, options);
    rb_keep((void *)operands.items);
    if (operands.count) {
        rb_fail(RB_EXIT_USAGE, "unexpected argument '%s'", operands.items[0]);
    }
    if (strcmp(text.ops, "all") == 0) { /* alone, it is not the operator of that name */
        text.ops = RB_OP_TABLE(RB_LISTED_OP, ) "cumsum";
    }
    const rb_numbers ops = rb_parse_names("ops", text.ops, op_names, RB_COUNT(op_names));
    const rb_numbers types = rb_parse_names("types", text.types, rb_type_names, RB_TYPE_COUNT);
    const int capability = (int)rb_integer_option("capability", text.capability, 0, 50, 999);
    const rb_target target =
        capability ? (rb_target){.backend = RB_CUDA, .info.compute_capability = capability}
                   : rb_choose_target("cuda", 0);

    const char *source =
        rb_keep(rb_resource_path("share/reducebench/python/reducebench/ops/kernels.cu"));
    const size_t count = ops.count * types.count;
    rb_compilation *compilations = rb_keep(rb_allocate(count, sizeof *compilations));
    for (size_t i = 0; i < count; i++) {
        compilations[i] = (rb_compilation){.source = source,
                                           .types = RB_BIT(types.items[i % types.count]),
                                           .ops = op_sets[ops.items[i / types.count]]};
    }
    rb_compile(compilations, count, &target);
    for (size_t i = 0; i < count; i++) {
        printf("%s %s %s\n", op_names[ops.items[i / types.count]],
               rb_type_names[types.items[i % types.count]], compilations[i].library->path);
    }
    return RB_EXIT_OK;
}
