#include "cli/commands.h"
#include "cli/options.h"
#include "compile/compiler.h"
#include "options/lists.h"
#include "support/paths.h"

#include <capi/capi.h>
#include <dlfcn.h>
#include <stdio.h>

static const char usage[] =
    "Usage: reducebench compile [OPTIONS]\n\n"
    "Compiles the kernels of Python's `reducebench.ops` into the cache, as their first use would,\n"
    "and prints each one's operator, type and file.";

#define NAME(name, _) #name,
#define LISTED(name, _) #name ", "
static const char *const type_names[] = {RB_LIB_TYPES(NAME)};
static const char *const op_names[] = {RB_LIB_OPERATIONS(NAME)};
static const char *const norm_names[] = {RB_LIB_NORMS(NAME)};
static const char *const norm_types[] = {"f16", "bf16", "f32", "f64"};

/* Why the operation doesn't take the type, or NULL if it does. */
static const char *refusal(const char *operation, const char *type) {
    if (strcmp(operation, "histogram") == 0 && !strchr("iu", type[0])) {
        return "only integers: name its keys' type with --types";
    }
    if (rb_find_name(norm_names, RB_COUNT(norm_names), operation) >= 0 &&
        rb_find_name(norm_types, RB_COUNT(norm_types), type) < 0) {
        return "only f16, bf16, f32 and f64";
    }
    return NULL;
}

/* Asks libcuda, as the program has no CUDA runtime. */
static int capability_of_device_0(void) {
    enum { MAJOR = 75, MINOR = 76 }; /* of CUdevice_attribute */
    int (*init)(unsigned flags) = NULL;
    int (*get_device)(int *device, int ordinal) = NULL;
    int (*get)(int *value, int attribute, int device) = NULL;
    void *cuda = dlopen("libcuda.so.1", RTLD_NOW);
    if (cuda) {
        *(void **)&init = dlsym(cuda, "cuInit");
        *(void **)&get_device = dlsym(cuda, "cuDeviceGet");
        *(void **)&get = dlsym(cuda, "cuDeviceGetAttribute");
    }
    int device = 0;
    int major = 0;
    int minor = 0;
    if (!init || !get_device || !get || init(0) || get_device(&device, 0) ||
        get(&major, MAJOR, device) || get(&minor, MINOR, device)) {
        rb_fail(RB_EXIT_MACHINE,
                "can't use the GPU: %s; name the one to compile for with --capability",
                cuda ? "CUDA finds none" : "there is no CUDA driver");
    }
    return 10 * major + minor;
}

rb_exit rb_compile_command(int argc, char **argv) {
    struct {
        const char *types, *ops, *capability;
    } text = {"f32", "sum"};
    const rb_option options[] = {
        {"types", "LIST", RB_LIB_TYPES(LISTED) "or all (default f32)", .text = &text.types},
        {"ops", "LIST", RB_LIB_OPERATIONS(LISTED) "or all (default sum)", .text = &text.ops},
        {"capability", "N", "the GPU's, such as 90 (default: that of device 0)",
         .text = &text.capability},
        {0}};
    const rb_strings operands = rb_parse_options(argc, argv, usage, options);
    rb_keep((void *)operands.items);
    if (operands.count) {
        rb_fail(RB_EXIT_USAGE, "unexpected argument '%s'", operands.items[0]);
    }
    /* Alone, `all` is not the operation of that name. */
    const bool is_every_op = strcmp(text.ops, "all") == 0;
    const rb_numbers ops = rb_parse_names("ops", text.ops, op_names, RB_COUNT(op_names));
    const rb_numbers types = rb_parse_names("types", text.types, type_names, RB_COUNT(type_names));
    const int capability = (int)rb_integer_option("capability", text.capability, 0, 50, 999);
    const rb_target target = {.backend = RB_CUDA,
                              .info.compute_capability =
                                  capability ? capability : capability_of_device_0()};

    const char *source = rb_keep(rb_resource_path("include/reducebench/capi/capi.cu"));
    const size_t pairs = (is_every_op ? RB_COUNT(op_names) : ops.count) * types.count;
    rb_compilation *all = rb_keep(rb_allocate(pairs, sizeof *all));
    size_t count = 0;
    for (size_t i = 0; i < pairs; i++) {
        const size_t op = i / types.count;
        const char *operation = op_names[is_every_op ? op : (size_t)ops.items[op]];
        const char *type = type_names[types.items[i % types.count]];
        const char *why = refusal(operation, type);
        if (!why) {
            all[count++] = (rb_compilation){.source = source, .type = type, .operation = operation};
        } else if (!count && i + 1 == pairs) {
            rb_fail(RB_EXIT_USAGE, "%s takes %s", operation, why);
        }
    }
    rb_compile(all, count, &target);
    for (size_t i = 0; i < count; i++) {
        printf("%s %s %s\n", all[i].operation, all[i].type, all[i].library->path);
    }
    return RB_EXIT_OK;
}
