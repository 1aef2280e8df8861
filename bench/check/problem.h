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

typedef struct rb_problem {
    rb_recipe recipe;       /* of the first input; its `count` is in scalars, not elements */
    const rb_array *file;   /* when set, it gives the scalars instead, one input after the other */
    rb_op op;               /* the meaning: RB_USER_OP where that is whatever `user` says */
    const rb_user_op *user; /* what strategies are given in place of `op`, or NULL */
    rb_geometry shape;
    int64_t offset;
    bool is_proof; /* rounding can't hide a lost element, so any error past it is one of logic */
} rb_problem;

/* Each of two inputs gives one field of every element. */
enum { RB_MOST_INPUTS = 2 };
static inline int32_t rb_input_count(const rb_problem *problem) {
    if (problem->user) {
        return problem->user->hooks->needs & RB_TAKES_PAIRS ? RB_MOST_INPUTS : 1;
    }
    return rb_op_info_of(problem->op).inputs;
}

/* Where one input's scalars come from. Two inputs differ only in their random choices. */
typedef struct rb_source {
    const void *data; /* NULL where the recipe makes them */
    rb_recipe recipe;
} rb_source;

static inline rb_source rb_source_of(const rb_problem *problem, int input) {
    rb_source source = {NULL, problem->recipe};
    source.recipe.seed = input ? ~source.recipe.seed : source.recipe.seed;
    if (problem->file) {
        source.data = (const char *)problem->file->data +
                      (size_t)(input * problem->recipe.count) * rb_type_size(source.recipe.type);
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

/* Sets the data that is timed. Of a random kind, `any` and `all` get no element that settles them,
 * or stopping at the first would pass for speed. */
void rb_choose_data(rb_problem *problem, rb_data kind);
/* Makes about half the results of `any` or `all` true, and half the elements of `count` zero. */
void rb_sift(rb_problem *problem);

/* With a part from each input. */
int64_t rb_element_bytes(const rb_problem *problem);
rb_layout rb_output_layout(const rb_problem *problem);
/* So few that every call of a batch can have its own, and all can be checked. */
enum { RB_FEW_OUTPUTS = 256 };
bool rb_has_few_outputs(const rb_problem *problem);
bool rb_gives_index(const rb_problem *problem);
/* True when the layout's two fields go to an array each, rather than as a struct. */
bool rb_splits_fields(const rb_problem *problem);
/* Of one result in the first or the second array of them; 0 where there is no second. */
int64_t rb_output_bytes(const rb_problem *problem, int array);
/* True when results may differ from the exact ones by rounding. */
bool rb_may_round(const rb_problem *problem);

/* Its float results are wider than its input, in whose type a framework may return them. */
bool rb_may_come_back_narrow(const rb_problem *problem);

/* Of the inputs: gaps are left out, and a broadcast element counts once. */
int64_t rb_bytes_read(const rb_problem *problem);
/* What one call must read and write. A single result is too small to count. */
int64_t rb_traffic_bytes(const rb_problem *problem);

/* A float whose range is that of its sums, so that its squares can leave it. */
bool rb_has_long_exponent(rb_type type);

/* RB_HOLDS_ bits. */
uint32_t rb_scalar_holds(rb_type type, uint64_t bits);
uint32_t rb_problem_holds(const rb_problem *problem);
