#include "cli/request_options.h"

#include "registry/python.h"

void rb_parse_request_options(int argc, char **argv, const char *usage, const rb_option *options,
                              rb_request_options *given) {
    const rb_strings operands = rb_parse_options(argc, argv, usage, options);
    if (operands.count) {
        rb_keep((void *)operands.items);
        rb_fail(RB_EXIT_USAGE, "unexpected argument '%s'; lists take commas, not spaces",
                operands.items[0]);
    }
    rb_keep((void *)given->texts.plugins.items);
    rb_keep((void *)given->texts.parameters.items);
    rb_keep((void *)given->texts.attributes.items);
    rb_keep((void *)given->texts.cccl.items);
    if (given->data && given->texts.input) {
        rb_fail(RB_EXIT_USAGE, "--input gives the data, so --data can't go with it");
    }
    given->texts.device = (int)rb_integer_option("device", given->device, 0, 0, 1023);
    given->texts.seed = (uint64_t)rb_integer_option("seed", given->seed, 1, 0, INT64_MAX);
    given->texts.timeout_s = rb_real_option("timeout", given->timeout, 30, 0.01, 1e6);
    rb_move_into_python(given->texts.python, &given->texts.plugins, given->texts.strategies, argc,
                        argv);
}
