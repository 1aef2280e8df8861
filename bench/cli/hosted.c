/* What the driver exports as a shared library, to forward.c and Python's _worker/driver.py. */
#include "cli/hosted.h"

#include "model/names.h"
#include "ops/table.h"
#include "process/supervisor.h"
#include "registry/loading.h"
#include "support/paths.h"

int main(int argc, char **argv);

RB_EXPORT int rb_hosted_main(int argc, char **argv, rb_python_loader *load) {
    rb_set_program_path(argv[0]);
    rb_set_python_loader(load);
    return main(argc, argv);
}

/* Each of these three gives NULL after the last. */
RB_EXPORT const char *rb_hosted_operation_name(int number) {
    return rb_operations[number] ? rb_operations[number]->name : NULL;
}

RB_EXPORT const char *rb_hosted_input_name(int number, int input) {
    return input < RB_MOST_INPUTS ? rb_operations[number]->inputs[input].name : NULL;
}

RB_EXPORT const char *rb_hosted_attribute_name(int number, int attribute) {
    const rb_attribute *all = rb_operations[number]->attributes;
    return all ? all[attribute].name : NULL;
}

RB_EXPORT rb_span rb_hosted_input_span(int number, int input) {
    return rb_operations[number]->inputs[input].span;
}

RB_EXPORT rb_span rb_hosted_output_span(int number) {
    return rb_operations[number]->outputs[0].span;
}

/* Lasts until the next call. */
RB_EXPORT const char *rb_hosted_plain_name(const char *name) {
    static rb_name_text plain;
    plain = rb_plain_name(name);
    return plain.text;
}

RB_EXPORT void rb_hosted_allow(int timeouts) {
    rb_worker_allow_timeouts(timeouts);
}

RB_EXPORT void rb_hosted_add_to_build(const char *text, bool is_file) {
    rb_add_to_build(text, is_file);
}

RB_EXPORT void rb_hosted_require_unchanged(void) {
    rb_require_unchanged();
}

RB_EXPORT void rb_hosted_fail(rb_exit status, const char *message) {
    rb_worker_enter("", 0); /* it is no case's fault */
    rb_fail(status, "%s", message);
}
