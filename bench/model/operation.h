/* All that the driver knows of an operation. The records are in ops/. */
#pragma once

#include "model/declaration.h"
#include "model/scalar.h"

#include <reducebench/operator.h>
#include <reducebench/strategy.h>

struct rb_batch;
struct rb_block;
struct rb_fold;
struct rb_problem;

/* The part of a problem's index space that an operand covers. */
typedef enum rb_span {
    RB_EACH_ROW,
    RB_EACH_PREFIX, /* a value for each element, from its row up to there */
    RB_EACH_ELEMENT,
    RB_EACH_COLUMN, /* a value for each position along the reduced axes, shared by all rows */
    RB_EACH_CHANNEL /* for each position along axis 1, which the attribute `groups` cuts into rows
                     */
} rb_span;

/* A tree stays far inside this many roundings at any size, and a long chain of additions does not.
 */
enum { RB_TOLERATED_ROUNDINGS = 256 };

/* An error is counted in roundings of the scale that the reference gives with each value. */
typedef struct rb_bound {
    /* No order of work on n elements rounds more than this times n, plus that times n^2. */
    double each_element, each_pair;
    int divisions;        /* by n, ahead of which a partial result may overflow */
    bool may_leave_range; /* an infinite scale means that some order overflows or underflows */
    bool has_logarithm;   /* of up to n, which is rounded before the largest element cancels it */
} rb_bound;

typedef enum rb_typing {
    RB_USUAL_TYPE, /* the case's for an input, and the accumulator's for an output */
    RB_CASE_TYPE,
    RB_ACCUMULATOR_TYPE,
    RB_OWN_TYPE
} rb_typing;

/* What a formula's input holds. */
typedef enum rb_role {
    RB_VALUES,    /* the case's data */
    RB_GRADIENT,  /* of a backward pass; it comes first, and the other inputs never change */
    RB_PARAMETER, /* a weight or a bias */
    RB_TARGET,    /* a position in its row, or RB_IGNORED_TARGET */
    RB_SAVED      /* the forward pass's output of that name */
} rb_role;

enum { RB_IGNORED_TARGET = -100 };

typedef struct rb_operand {
    const char *name; /* NULL past the last */
    rb_span span;
    rb_typing typing;
    rb_type type; /* for RB_OWN_TYPE */
    rb_role role;
    bool is_index;    /* of the element that the first output picks */
    bool is_summed;   /* a formula gives a term of it for each element */
    bool is_optional; /* a strategy need not read or write it, and it counts as no traffic */
    rb_bound bound;
    /* It is there only with --keys. The attribute `key` gives its type, or else the case does. */
    bool holds_keys;
} rb_operand;

typedef struct rb_attribute {
    const char *name;    /* NULL past the last */
    const char *usual;   /* its default; NULL where the operands imply one */
    const char *choices; /* the words that it may be; NULL for a number */
    int64_t most;        /* of a count, which is at least 1; 0 for a real number */
    double least;        /* of a real number */
    bool is_of_keys;     /* only a case with keys has it */
} rb_attribute;

/* The right answers, as a fold along each row. */
typedef struct rb_reference_steps {
    /* These two leave the fold's count to their caller. NULL for a fold with a user's hooks. */
    void (*take)(struct rb_fold *fold, const struct rb_batch *batch);
    void (*merge)(struct rb_fold *fold, const struct rb_fold *later);
    /* In the proof of a result that always rounds, a scale is the whole error that is allowed. */
    void (*result)(const struct rb_fold *fold, void *value, double *scales);
    /* Optional: the results after each of the batch's first elements, for as long as a quick way is
     * exact. Returns how many it gave. */
    int (*prefixes)(const struct rb_fold *fold, const struct rb_batch *batch, void *values,
                    double *scales);
} rb_reference_steps;

/* The axes that a formula reduces unless others are asked for, as in PyTorch. */
typedef enum rb_usual_axes { RB_LAST_AXIS, RB_ALL_BUT_AXIS_0, RB_ALL_BUT_AXIS_1 } rb_usual_axes;

/* One element that is to be replaced in data that is being timed. */
typedef struct rb_change {
    const struct rb_fold *row;
    uint32_t holds;
    int edit;
    int64_t count; /* of such elements in the edit */
    uint64_t old, random;
} rb_change;

/* The inputs on which a fault shows. */
typedef struct rb_test_data {
    /* See check/proof.h. `prove` gets a recipe that has only its size, seed and signs. */
    int64_t (*proof_passes)(const struct rb_problem *problem);
    void (*prove)(struct rb_problem *proof, int64_t pass);
    /* The background is one value that fills the input; NULL for zero. A marker is a value that
     * changes the answer when it is put there. A sum of `terms` markers is exact in any order, and
     * of extremes one that `wins` beats the rest. Where there is only one other value, as in bool,
     * half of the markers equal the background. */
    uint64_t (*background)(const struct rb_problem *problem);
    uint64_t (*marker)(const struct rb_problem *background, int terms, bool wins, uint64_t random);
    /* A value that moves the row's answer by far more than rounding does. */
    uint64_t (*change)(const rb_change *change);
    bool changes_many; /* so that an estimate from a sample misses some */
    /* In place of those two for a formula, from the largest magnitude in the row. */
    double (*outlier)(double largest, int64_t length, double fraction);
    /* Optional: replace random data that would show nothing, when timed and in `verify`. */
    void (*adapt_for_timing)(struct rb_problem *problem);
    void (*adapt_for_verify)(struct rb_problem *problem);
    /* Optional: a byte that changes the answer if it is read as input, where NaN would not. */
    int (*poison)(const struct rb_problem *problem);
} rb_test_data;

typedef struct rb_declared {
    rb_declaration text;
    const struct rb_library *library;
    rb_declared_formula *formula; /* NULL until a worker loads the library */
} rb_declared;

typedef enum rb_rounding {
    RB_NEVER_ROUNDS,
    RB_ROUNDS_FLOATS, /* but not on the data of a proof */
    RB_ALWAYS_ROUNDS  /* it ends in a division, a root or a logarithm */
} rb_rounding;

/* A fold's inputs that span each element come first, and each gives one part of it. */
enum { RB_MOST_PARTS = 2 };

typedef struct rb_operation {
    const char *name;
    rb_op op;                /* whose types and fold it has; RB_USER_OP if only `user` knows them */
    uint32_t types;          /* 0 for all */
    bool is_claimed_by_name; /* as a strategy that takes its operator may not expect it */
    rb_operand inputs[RB_MOST_INPUTS], outputs[RB_MOST_OUTPUTS];
    const rb_attribute *attributes; /* sorted by name; NULL for none */

    /* The reference is a fold, or else a formula that gives all outputs from whole rows. */
    const rb_reference_steps *reference;
    void (*formula)(const struct rb_block *block);
    /* A user's formula, which gets many rows in a block, on one thread. Any other gets one row. */
    rb_declared *declared;
    const struct rb_operation *forward; /* of a backward pass */
    rb_usual_axes usual_axes;
    rb_rounding rounding;
    /* Optional: a field that is within its bound, but that no sound method gives beside the others.
     */
    bool (*is_impossible)(const struct rb_problem *problem, int field, const double *fields,
                          double expected);
    const rb_test_data *data; /* NULL where nothing is known of the arithmetic */

    /* What its terms are, which decides the data that suit it. */
    bool adds;                /* the result is their sum, so RB_EXACT applies */
    bool squares;             /* they are squares or products */
    bool picks;               /* the result is one of them */
    int direction;            /* 1 if the largest wins, -1 if the smallest does, and otherwise 0 */
    int64_t longest_balanced; /* the longest row in which they may be made to cancel; 0 for none */

    /* For `verify`: the names of the patterns that not every fold gets, or of all that a formula
     * gets; and the mistake that a wrong value shows, or NULL. */
    const char *hard_cases;
    const char *(*likely_cause)(const struct rb_problem *problem, uint32_t holds, int field,
                                double got, double expected);

    const struct rb_user_op *user; /* what strategies are given in place of `op`, or NULL */
} rb_operation;

static inline bool rb_takes_type(const rb_operation *operation, rb_type type) {
    return !operation->types || (operation->types & RB_BIT(type));
}

static inline rb_op rb_operator_given(const rb_operation *operation) {
    return operation->user ? RB_USER_OP : operation->op;
}

/* Of those with one input and one output of its type, for a yardstick that only moves bytes. */
#define RB_ANY_OPERATOR RB_MAX

/* Some output has the shape of a scan's. */
static inline bool rb_gives_each_element(const rb_operation *operation) {
    bool gives = false;
    for (int k = 0; k < RB_MOST_OUTPUTS; k++) {
        const rb_span span = operation->outputs[k].span;
        gives |= span == RB_EACH_PREFIX || span == RB_EACH_ELEMENT;
    }
    return gives;
}

/* The first input with that span, or NULL. */
static inline const rb_operand *rb_input_with(const rb_operation *operation, rb_span span) {
    for (int k = 0; k < RB_MOST_INPUTS && operation->inputs[k].name; k++) {
        if (operation->inputs[k].span == span) {
            return &operation->inputs[k];
        }
    }
    return NULL;
}

/* The inputs that a case's data is for. A histogram has none. */
static inline int32_t rb_parts_of(const rb_operation *operation) {
    int32_t count = 0;
    while (count < RB_MOST_PARTS && operation->inputs[count].span == RB_EACH_ELEMENT) {
        count++;
    }
    return operation->formula ? 1 : count;
}

static inline bool rb_takes_keys(const rb_operation *operation) {
    return operation->inputs[rb_parts_of(operation)].holds_keys;
}

/* The bits of the rb_shape values that it may have. */
static inline uint32_t rb_forms_of(const rb_operation *operation) {
    if (rb_gives_each_element(operation)) {
        return RB_ALL_SCANS;
    }
    return (rb_parts_of(operation) ? RB_ALL_REDUCTIONS : 0) |
           (rb_takes_keys(operation) ? RB_BIT(RB_KEYED) : 0);
}
