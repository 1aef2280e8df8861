/* An input and what is asked of it, apart from any strategy. */
#pragma once

#include "check/op_kinds.h"
#include "device/device.h"
#include "model/shape.h"

#include <reducebench/operator.h>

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
    bool commutative;
} rb_user_op;

/* A user's own array, in this machine's byte order. */
typedef struct rb_array {
    rb_type type;
    int64_t count;
    uint32_t holds;
    void *data;
    rb_tensor tensor; /* see rb_npy_use */
} rb_array;

typedef struct rb_problem {
    rb_recipe recipe;     /* its `count` is in scalars: n times an element's fields */
    const rb_array *file; /* when set, it gives the scalars instead */
    rb_op op;
    const rb_user_op *user; /* RB_USER_OP only */
    rb_geometry shape;
    int64_t offset;
    bool is_proof; /* no order of addition can round, so any error is one of logic */
} rb_problem;

static inline uint64_t rb_problem_scalar(const rb_problem *problem, int64_t i) {
    return problem->file ? rb_load_bits(problem->recipe.type, problem->file->data, i)
                         : rb_recipe_bits(&problem->recipe, i);
}

/* Two inputs lie one after the other, and each gives one field of every element. */
enum { RB_MOST_INPUTS = 2 };
static inline int32_t rb_input_count(const rb_problem *problem) {
    return problem->user && (problem->user->hooks->needs & RB_TAKES_PAIRS) ? RB_MOST_INPUTS : 1;
}

/* Which scalar is this field of an element. */
static inline int64_t rb_field_index(const rb_problem *problem, int64_t element, int64_t field) {
    if (rb_input_count(problem) > 1) {
        return field * problem->shape.n + element;
    }
    return problem->user ? element * problem->user->element.fields + field : element;
}

void rb_read_element(const rb_problem *problem, int64_t element, void *to);

/* Sets the shape, and the recipe's count to match. */
void rb_problem_reshape(rb_problem *problem, rb_geometry shape);

int64_t rb_element_bytes(const rb_problem *problem);
rb_layout rb_output_layout(const rb_problem *problem);
/* So few that every call of a batch can have its own, and all can be checked. */
enum { RB_FEW_OUTPUTS = 256 };
bool rb_has_few_outputs(const rb_problem *problem);
bool rb_gives_index(const rb_problem *problem);
/* True when results may differ from the exact ones by rounding. */
bool rb_may_round(const rb_problem *problem);

/* What one call must read and write. A single result is too small to count. */
int64_t rb_traffic_bytes(const rb_problem *problem);

/* RB_HOLDS_ bits. */
uint32_t rb_scalar_holds(rb_type type, uint64_t bits);
uint32_t rb_problem_holds(const rb_problem *problem);
