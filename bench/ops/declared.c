#include "ops/declared.h"

#include "ops/declared_formula.h"
#include "ops/formulas.h"
#include "ops/table.h"
#include "support/memory.h"

typedef struct reader {
    const char *origin, *name;
    char *rest;
} reader;

static _Noreturn void refuse(const reader *in, const char *fault, const char *word) {
    rb_fail(RB_EXIT_USAGE, "%s: the operation '%s' %s%s", in->origin, in->name, fault, word);
}

static char *first_word(reader *in, const char *list) {
    return strtok_r(rb_keep(rb_format("%s", list)), " ", &in->rest);
}

static char *next_word(reader *in) {
    return strtok_r(NULL, " ", &in->rest);
}

static rb_type float_named(const reader *in, const char *name) {
    const int type = rb_find_name(rb_type_names, RB_TYPE_COUNT, name);
    if (type < 0 || !(RB_BIT(type) & RB_FLOATS)) {
        refuse(in, "has a type that is not f16, bf16, f32 or f64: ", name);
    }
    return (rb_type)type;
}

static rb_operand read_operand(const reader *in, char *word, bool is_input) {
    static const char *const spans[] = {
        [RB_EACH_ROW] = "row", [RB_EACH_ELEMENT] = "element", [RB_EACH_COLUMN] = "column"};
    static const char *const typings[] = {[RB_CASE_TYPE] = "case",
                                          [RB_ACCUMULATOR_TYPE] = "accumulator"};
    rb_operand operand = {strsep(&word, ":"), .bound = {4}};
    const int span = rb_find_name(spans, RB_COUNT(spans), strsep(&word, ":"));
    if (span < 0) {
        refuse(in, "needs the span element, row or column for ", operand.name);
    }
    const int typing = rb_find_name(typings, RB_COUNT(typings), word);
    const bool is_position =
        is_input && span == RB_EACH_ROW && strcmp(rb_plain_name(word).text, "i64") == 0;
    operand.span = (rb_span)span;
    operand.typing = typing < 0 ? RB_OWN_TYPE : (rb_typing)typing;
    operand.type = typing >= 0 || is_position ? RB_I64 : float_named(in, word);
    operand.role = is_position ? RB_TARGET : (span == RB_EACH_ELEMENT ? RB_VALUES : RB_PARAMETER);
    operand.role = is_input ? operand.role : RB_VALUES;
    operand.is_summed = !is_input && span == RB_EACH_COLUMN;
    if (is_input && span == RB_EACH_ELEMENT && operand.typing != RB_CASE_TYPE) {
        refuse(in,
               "needs the case's type for an input with a value for each element: ", operand.name);
    }
    return operand;
}

static int read_operands(reader *in, const char *list, bool are_inputs, rb_operand *operands) {
    int count = 0;
    for (char *word = first_word(in, list); word; word = next_word(in)) {
        if (count == (are_inputs ? RB_MOST_INPUTS : RB_MOST_OUTPUTS)) {
            refuse(in, "has too many operands: ", "the most is 8 inputs and 4 outputs");
        }
        operands[count++] = read_operand(in, word, are_inputs);
    }
    return count;
}

static const rb_attribute *read_attributes(reader *in, const char *list) {
    rb_attribute *attributes = rb_keep(rb_allocate(RB_MOST_ATTRIBUTES + 1, sizeof *attributes));
    int count = 0;
    for (char *word = first_word(in, list); word; word = next_word(in)) {
        if (count == RB_MOST_ATTRIBUTES) {
            refuse(in, "has too many attributes: ", "the most is 4");
        }
        const char *name = strsep(&word, "=");
        const rb_name_text usual = rb_attribute_text(rb_attribute_number(list, name));
        attributes[count++] =
            (rb_attribute){name, rb_keep(rb_format("%s", usual.text)), .least = -INFINITY};
    }
    return attributes;
}

const rb_operation *rb_declare(const rb_declaration *declaration, const struct rb_library *library,
                               const char *origin) {
    reader in = {origin, declaration->name};
    const rb_operation *known = rb_find_operation(declaration->name);
    if (known && known->declared &&
        memcmp(&known->declared->text, declaration, sizeof *declaration) == 0) {
        return known;
    }
    size_t place = 0;
    while (rb_operations[place]) {
        place++;
    }
    if (known || place == RB_MOST_OPERATIONS) {
        refuse(&in, known ? "has a name that is taken" : "is one too many", "");
    }
    rb_declared *declared = rb_keep(rb_allocate(1, sizeof *declared));
    *declared = (rb_declared){*declaration, library};
    rb_operation *made = rb_keep(rb_allocate(1, sizeof *made));
    *made = (rb_operation){
        declared->text.name, RB_FORMULA(rb_bound_declared, RB_LOGSUMEXP, rb_data_for_sums),
        .attributes = read_attributes(&in, declaration->attributes), .declared = declared};
    made->types = 0;
    for (const char *word = first_word(&in, declaration->types); word; word = next_word(&in)) {
        made->types |= RB_BIT(float_named(&in, word));
    }
    read_operands(&in, declaration->inputs, true, made->inputs);
    const int outputs = read_operands(&in, declaration->outputs, false, made->outputs);
    if (made->inputs[0].span != RB_EACH_ELEMENT || outputs == 0 || !made->types) {
        refuse(&in, "needs a type, an output, and a first input with a value for each element", "");
    }
    made->hard_cases =
        rb_keep(rb_format(RB_USUAL_CASES "small %s %s", declaration->patterns,
                          made->outputs[outputs - 1].is_summed ? "column-needle" : ""));
    return rb_operations[place] = made;
}
