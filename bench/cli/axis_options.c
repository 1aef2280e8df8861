#include "cli/axis_options.h"

#include "registry/python.h"

void rb_parse_axis_options(int argc, char **argv, const char *usage, const rb_option *options,
                           rb_axis_options *axes) {
    const rb_strings operands = rb_parse_options(argc, argv, usage, options);
    if (operands.count) {
        rb_keep((void *)operands.items);
        rb_fail(RB_EXIT_USAGE, "unexpected argument '%s'; lists take commas, not spaces",
                operands.items[0]);
    }
    rb_keep((void *)axes->texts.plugins.items);
    rb_keep((void *)axes->texts.parameters.items);
    rb_keep((void *)axes->texts.attributes.items);
    rb_keep((void *)axes->texts.cccl.items);
    if (axes->data && axes->texts.input) {
        rb_fail(RB_EXIT_USAGE, "--input gives the data, so --data can't go with it");
    }
    axes->texts.device = (int)rb_integer_option("device", axes->device, 0, 0, 1023);
    axes->texts.seed = (uint64_t)rb_integer_option("seed", axes->seed, 1, 0, INT64_MAX);
    axes->texts.timeout_s = rb_real_option("timeout", axes->timeout, 30, 0.01, 1e6);
    rb_move_into_python(axes->texts.python, &axes->texts.plugins, axes->texts.strategies, argc,
                        argv);
}
