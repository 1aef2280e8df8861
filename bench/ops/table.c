#include "ops/table.h"

#include "support/memory.h"

#define ADDRESS(name) &rb_operation_##name,
#define REDUCTION(_, constant, number, name, ...) ADDRESS(name)
const rb_operation *rb_operations[RB_MOST_OPERATIONS + 1] = {
    RB_OP_TABLE(REDUCTION, ) RB_FURTHER_OPERATIONS(ADDRESS) RB_FORMULAS(ADDRESS)};

const rb_operation *rb_find_operation(const char *name) {
    const rb_operation *const *operation = rb_operations;
    while (*operation && strcmp((*operation)->name, name) != 0) {
        operation++;
    }
    return *operation;
}

const rb_operation *rb_reduction_with(rb_op op) {
#define BY_NUMBER(_, constant, number, name, ...) [constant] = ADDRESS(name)
    static const rb_operation *const reductions[] = {RB_OP_TABLE(BY_NUMBER, )};
    return reductions[op];
}

rb_operation rb_operation_of_user(const rb_user_op *user, bool scans) {
    static const rb_reference_steps with_its_hooks = {0};
    rb_operation operation = {.op = RB_USER_OP,
                              .inputs = {{"x", RB_EACH_ELEMENT}},
                              .outputs = {{"result"}},
                              .reference = &with_its_hooks};
    if (user->meaning != RB_USER_OP) {
        operation = *rb_reduction_with(user->meaning);
        operation.inputs[rb_parts_of(&operation)] = (rb_operand){0}; /* it takes no keys */
        operation.attributes = NULL;
    } else if (user->hooks->needs & RB_TAKES_PAIRS) {
        operation.inputs[1] = (rb_operand){"y", RB_EACH_ELEMENT};
    }
    operation.name = scans ? rb_keep(rb_format("%s-scan", user->hooks->name)) : user->hooks->name;
    operation.types = RB_BIT(user->element.type[0]);
    operation.user = user;
    for (int k = 0; k < RB_MOST_OUTPUTS; k++) {
        operation.outputs[k].span = scans ? RB_EACH_PREFIX : RB_EACH_ROW;
    }
    return operation;
}
