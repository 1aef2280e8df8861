/* An input and what is asked of it, apart from any strategy. */
#pragma once

#include "model/attributes.h"
#include "model/layout.h"
#include "model/recipe.h"
#include "model/shape.h"

enum { RB_MAX_VALUE_BYTES = 8 * RB_MAX_FIELDS };

/* Room for one element or value of any operator. */
typedef struct rb_value {
    _Alignas(16) unsigned char bytes[RB_MAX_VALUE_BYTES];
} rb_value;

typedef struct rb_user_op {
    const rb_operator *hooks; /* its functions are NULL until a worker loads the library */
    const struct rb_library *library;
    const char *source;
    rb_layout element, value, result; /* a pair from two inputs is one element */
    rb_op meaning;                    /* RB_USER_OP for none */
    bool commutative, has_reference;
} rb_user_op;

/* A user's own array, in this machine's byte order. */
typedef struct rb_array {
    rb_type type;
    int64_t count;
    uint32_t holds;
    void *data;
    rb_tensor tensor; /* see rb_array_use */
    char *name;       /* in a file of several tensors; otherwise NULL */
} rb_array;

/* Where one input's scalars come from. */
typedef struct rb_source {
    const void *data; /* NULL where the recipe makes them */
    rb_recipe recipe;
} rb_source;

typedef struct rb_problem {
    rb_recipe recipe;     /* of the elements; its `count` is in scalars, not elements */
    const rb_array *file; /* when set, it gives the scalars instead, one input after the other */
    const rb_operation *operation;
    rb_attributes attributes; /* all of the operation's */
    rb_geometry shape;
    int64_t offset;
    bool is_proof; /* rounding can't hide a lost element, so any error past it is one of logic */

    /* For a formula: see model/operands.h. */
    bool is_of_gradient;  /* the recipe or the file is for a backward pass's gradient, */
    rb_source values;     /* and this for its values */
    uint32_t values_hold; /* RB_HOLDS_ bits */
    bool ignores_targets; /* some of them */
    void *const *made;    /* for each input, its scalars if the host has made them */
} rb_problem;

/* The inputs that have a value for each element. */
static inline int32_t rb_element_parts(const rb_problem *problem) {
    return rb_parts_of(problem->operation);
}

/* What its results are worked out in, though they may be stored in a narrower type. */
static inline rb_type rb_accumulator_type(const rb_problem *problem) {
    return rb_result_type(problem->recipe.type, problem->operation->op);
}

/* The relative error of one step in that type, if it is a float. */
static inline double rb_rounding_of(const rb_problem *problem) {
    return rb_accumulator_type(problem) == RB_F32 ? 0x1p-24 : 0x1p-53;
}

/* What the recipe or the file gives for one of an element's parts. Two parts differ only in their
 * random choices. */
static inline rb_source rb_source_of(const rb_problem *problem, int part) {
    rb_source source = {NULL, problem->recipe};
    source.recipe.seed = part ? ~source.recipe.seed : source.recipe.seed;
    if (problem->file) {
        source.data = (const char *)problem->file->data +
                      (size_t)(part * problem->recipe.count) * rb_type_size(source.recipe.type);
    }
    return source;
}

static inline uint64_t rb_source_scalar(const rb_source *source, int64_t i) {
    return source->data ? rb_load_bits(source->recipe.type, source->data, i)
                        : rb_recipe_bits(&source->recipe, i);
}

/* One value, but for a few that are planted in it. */
static inline bool rb_is_nearly_constant(const rb_problem *problem) {
    return !problem->file &&
           (problem->recipe.kind == RB_CONSTANT || problem->recipe.kind == RB_ONES);
}

/* Of the first input. */
uint64_t rb_problem_scalar(const rb_problem *problem, int64_t i);
void rb_read_element(const rb_problem *problem, int64_t element, void *to);

/* Sets the shape, and the recipe's count to match. */
void rb_problem_reshape(rb_problem *problem, rb_geometry shape);

/* Sets the data that is timed. An operation may adapt a random kind. */
void rb_choose_data(rb_problem *problem, rb_data kind);
bool rb_is_random(rb_data kind);

/* Overrides the generated element that has `before` others ahead of it in memory, if there is one.
 */
void rb_plant(rb_problem *problem, int64_t before, uint64_t bits);

/* A byte that changes most answers if it is read as input, and the one that changes this one's. */
int rb_usual_poison(rb_type type);
int rb_input_poison(const rb_problem *problem);

/* Of an element in one input, and with a part from each. */
int64_t rb_part_bytes(const rb_problem *problem);
int64_t rb_element_bytes(const rb_problem *problem);
rb_type rb_type_of_input(const rb_problem *problem, int input);
rb_type rb_type_of_output(const rb_problem *problem, int output);
/* How many values a formula's operand has. */
int64_t rb_count_of_span(const rb_geometry *shape, rb_span span);
/* 0 where there is no such output. */
int64_t rb_output_count(const rb_problem *problem, int output);
/* Of a fold's results. */
rb_layout rb_output_layout(const rb_problem *problem);
/* So few that every call of a batch can have its own, and all can be checked. */
enum { RB_FEW_OUTPUTS = 256 };
bool rb_has_few_outputs(const rb_problem *problem);
bool rb_gives_index(const rb_problem *problem);
/* True when the layout's two fields go to an array each, rather than as a struct. */
bool rb_splits_fields(const rb_problem *problem);
/* Of one result in an array of them; 0 where there is no such array. */
int64_t rb_output_bytes(const rb_problem *problem, int array);
int rb_output_array_count(const rb_problem *problem);
/* True when results may differ from the exact ones by rounding. */
bool rb_may_round(const rb_problem *problem);

/* Its float results are wider than its input, in whose type a framework may return them. */
bool rb_may_come_back_narrow(const rb_problem *problem);

/* A float whose range is that of its sums, so that its squares can leave it. */
bool rb_has_long_exponent(rb_type type);

/* RB_HOLDS_ bits. */
uint32_t rb_scalar_holds(rb_type type, uint64_t bits);
uint32_t rb_problem_holds(const rb_problem *problem);
