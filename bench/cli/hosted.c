/* What the driver exports as a shared library, to forward.c and Python's _worker/driver.py. */
#include "cli/hosted.h"

#include "model/names.h"
#include "ops/table.h"
#include "process/supervisor.h"
#include "registry/loading.h"
#include "support/paths.h"
#include "support/text.h"

int main(int argc, char **argv);

RB_EXPORT int rb_hosted_main(int argc, char **argv, rb_python_loader *load) {
    rb_set_program_path(argv[0]);
    rb_set_python_loader(load);
    return main(argc, argv);
}

static void print_operands(FILE *stream, const rb_operand *operands, int most) {
    for (int k = 0; k < most && operands[k].name; k++) {
        fprintf(stream, " %s:%d:%d", operands[k].name, operands[k].span, operands[k].is_optional);
    }
    fputc(';', stream);
}

/* "NAME; USUAL_AXES; INPUT:SPAN:OPTIONAL...; OUTPUT:SPAN:OPTIONAL...; ATTRIBUTE...", where a fold's
 * usual axes are -1. NULL after the last. */
RB_EXPORT const char *rb_hosted_operation(int number) {
    const rb_operation *operation = rb_operations[number];
    if (!operation) {
        return NULL;
    }
    char *text = NULL;
    size_t size = 0;
    FILE *stream = rb_open_in_memory(&text, &size);
    fprintf(stream, "%s;%d;", operation->name,
            operation->formula ? (int)operation->usual_axes : -1);
    print_operands(stream, operation->inputs, RB_MOST_INPUTS);
    print_operands(stream, operation->outputs, RB_MOST_OUTPUTS);
    for (const rb_attribute *one = operation->attributes; one && one->name; one++) {
        fprintf(stream, " %s", one->name);
    }
    fclose(stream);
    return rb_keep(text);
}

RB_EXPORT void rb_hosted_declare(const rb_declaration *declaration, rb_declared_formula *formula) {
    rb_take_declaration(declaration, formula);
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
