/* Whether a call's results are right, merely rounded too much, or wrong. */
#pragma once

#include "check/trial.h"
#include "table/row.h"

typedef enum rb_fault {
    RB_NO_FAULT,
    RB_TOO_MUCH_ROUNDING,
    RB_WORSE_WHEN_TIMED,
    RB_KEEPS_WORK,
    RB_WRONG_VALUE,
    RB_WRONG_INDEX,
    RB_NOT_EXACT,
    RB_NOT_DETERMINISTIC,
    RB_CHANGED_INPUT,
    RB_OVERRAN_OUTPUT,
    RB_OVERRAN_SCRATCH
} rb_fault;

/* Describes the worst of the results. */
typedef struct rb_verdict {
    rb_fault fault;
    uint64_t digest; /* of all the results */
    int64_t output;  /* -1 where there is none */
    int field;       /* the number of the output array, or of a user's field */
    rb_type type;
    uint64_t value, expected;
    int64_t index, expected_index; /* RB_ABSENT where the operator gives none */
    double rel_error, ulp_error;
    double roundings; /* the error that the tolerance bounds; 0 where it has no such measure */
} rb_verdict;

rb_verdict rb_no_fault(void);

/* By its fault, and then by its rounding. */
bool rb_is_worse(const rb_verdict *verdict, const rb_verdict *than);

/* What a result is held to. */
typedef struct rb_standard {
    const rb_problem *problem;
    bool claims_exact;
    rb_own_precision own_precision;
    bool is_count; /* see rb_answers */
} rb_standard;

/* Fills in the errors and the fault of a verdict that has its values and indices. */
void rb_judge_value(const rb_standard *standard, double scale, double slack, rb_verdict *verdict);

/* Looks only at the input and the guard zones, as rb_judge() does too. */
rb_verdict rb_judge_damage(rb_stage *stage);

/* With `brief`, results that all equal the right ones are not fetched. A strategy that changed the
 * input gets its verdict, and the input is staged again. */
rb_verdict rb_judge(rb_trial *trial, bool brief);

/* True when the last call left exactly what an earlier verdict saw. It needs no reference. */
bool rb_same_as_judged(const rb_trial *trial, const rb_verdict *verdict);

rb_status rb_verdict_status(const rb_verdict *verdict);

/* A clause such as "expected 4950, got 4656". */
void rb_describe_verdict(const rb_verdict *verdict, const rb_problem *problem, char *text,
                         size_t size);
