#include "verify/diagnose.h"

#include "ops/table.h"
#include "reference/reference.h"
#include "verify/probes.h"

#include <signal.h>

static const char assumes_alignment[] = "it assumes that the input is aligned";
static const char narrow_index[] = "a count or an index has only 32 bits";
static const char outside_key[] =
    "a key outside the bins must be ignored: test all of its bits, and its sign";
static const char never_written[] =
    "that is the poison: the output or the scratch is never zeroed, or never written";
static const char flushes[] = "subnormals are flushed to zero, as float atomics and fast-math do";

static bool is_sum_of_magnitudes(rb_problem problem, const rb_verdict *verdict) {
    problem.operation = rb_reduction_with(RB_ASUM);
    const rb_position end = rb_shape_output_end(&problem.shape, verdict->output);
    rb_fold fold;
    rb_fold_start(&fold, &problem);
    rb_fold_stretch(&fold, (rb_position){end.row, 0}, end.j, true);
    rb_value value;
    double scale = 0;
    rb_fold_result(&fold, &value, &scale);
    return rb_scaled_error(verdict->type, verdict->value, rb_load_bits(verdict->type, &value, 0),
                           scale) < 1e-5;
}

static uint64_t bits_in_row(const rb_problem *problem, int64_t row, int64_t j) {
    return rb_problem_scalar(problem, rb_shape_element(&problem->shape, (rb_position){row, j}));
}

static bool flushes_to_zero(rb_type type, uint64_t bits) {
    return (bits & (rb_sign_bit(type) - 1)) >> (rb_precision(type) - 1) == 0;
}

/* To comparisons that flush, subnormals tie with zero. So the first of them wins, though it is not
 * the extreme, and it may be stored with its own bits. */
static bool compares_flushed(const rb_stage *stage, const rb_verdict *verdict) {
    const rb_problem *problem = &stage->problem;
    const rb_type type = verdict->type;
    if (!problem->operation->picks || !problem->operation->direction ||
        !(stage->holds & RB_HOLDS_SUBNORMAL) || !flushes_to_zero(type, verdict->value) ||
        !flushes_to_zero(type, verdict->expected)) {
        return false;
    }
    if (!rb_gives_index(problem)) {
        return true;
    }
    int64_t first = 0;
    while (first < verdict->expected_index &&
           !flushes_to_zero(type, bits_in_row(problem, verdict->output, first))) {
        first++;
    }
    return verdict->index == first;
}

static const char *cause_in_index(const rb_problem *problem, const rb_verdict *verdict) {
    if (verdict->expected_index == -1) {
        return "no elements must give index -1";
    }
    const int64_t length = rb_shape_row_length(&problem->shape, verdict->output);
    const bool is_tie =
        verdict->index >= 0 && verdict->index < length &&
        rb_scaled_error(verdict->type, bits_in_row(problem, verdict->output, verdict->index),
                        verdict->expected, 0) == 0;
    if (!is_tie) {
        return NULL;
    }
    return isnan(rb_real_of(verdict->type, verdict->expected))
               ? "NaNs tie whatever their signs and payloads, and a tie must go to the lowest index"
               : "a tie must go to the lowest index";
}

static const char *cause_in_memory(const rb_result *result) {
    switch (result->verdict.fault) {
    case RB_CHANGED_INPUT: return "it reduces in place; work in scratch or shared memory instead";
    case RB_OVERRAN_OUTPUT: return "a store uses too wide a type, or has no bounds check";
    case RB_OVERRAN_SCRATCH: return "`plan` asks for less scratch than `run` uses";
    case RB_NOT_DETERMINISTIC: return "the order of addition depends on timing, as with atomics";
    case RB_NOT_EXACT: return "it rounds somewhere before the end";
    default: return NULL;
    }
}

static double value_of_bytes(rb_type type, int byte) {
    return rb_real_of(type, UINT64_MAX / 0xff * (uint64_t)byte);
}

/* A strategy that loses plain elements would lose a NaN or a subnormal in their place. */
static const char *cause_in_values(const rb_stage *stage, const rb_verdict *verdict,
                                   bool loses_elements) {
    const rb_problem *problem = &stage->problem;
    const rb_type type = verdict->type;
    const double got = rb_real_of(type, verdict->value);
    const double expected = rb_real_of(type, verdict->expected);
    const double poison = value_of_bytes(type, RB_POISON);
    const rb_operation *operation = problem->operation;
    const bool is_sum = operation->adds;
    const bool beats_every_element =
        operation->picks && (got - expected) * operation->direction > 0;
    /* One more element could not make a result less extreme. */
    const bool falls_short =
        operation->picks && (operation->direction < 0 ? got > expected : got < expected);
    const double outside = value_of_bytes(problem->recipe.type, rb_input_poison(problem));
    /* bool, and the input of an unsigned min, are surrounded by values that other faults give. */
    const bool outside_is_common = outside == 0 || outside == 1;
    if (got == poison || (is_sum && got == poison + expected)) {
        return never_written;
    }
    const char *own =
        operation->likely_cause && !loses_elements
            ? operation->likely_cause(problem, stage->holds, verdict->field, got, expected)
            : NULL;
    if (own || (!operation->picks && operation->data && operation->rounding == RB_NEVER_ROUNDS &&
                problem->shape.n > 0)) {
        return own; /* a truth or a count shows nothing more */
    }
    if (got == outside && !outside_is_common && !falls_short) {
        return "it reads outside its input, which that value surrounds";
    }
    if (got == outside && (beats_every_element || problem->shape.n == 0)) {
        return "a wrong identity, or it reads outside its input, which that value surrounds";
    }
    if (isnan(got) && !(stage->holds & (RB_HOLDS_NAN | RB_HOLDS_INFINITY))) {
        return "it reads outside its input, or scratch that it has not written: both hold NaN";
    }
    if (problem->shape.n == 0) {
        return "a wrong identity: no elements give 0 for sums, and the type's limit or infinity "
               "for min and max, and true for all";
    }
    if ((stage->holds & RB_HOLDS_NAN) && isnan(expected) && !loses_elements) {
        return is_sum || verdict->expected == rb_bits_of(type, NAN)
                   ? "NaN is dropped: a comparison, fmin or fmax ignores it"
                   : "NaN is dropped, at least with this sign and payload: test for it with isnan, "
                     "before comparing or narrowing its bits";
    }
    if ((stage->holds & RB_HOLDS_SUBNORMAL) && got == 0 && !loses_elements) {
        return flushes;
    }
    if (beats_every_element && (got == 0 || isinf(expected))) {
        return "a wrong identity: it starts from zero or a finite limit, or idle lanes hold zero";
    }
    if (operation->op == RB_SUM && (stage->holds & RB_HOLDS_NEGATIVE) &&
        is_sum_of_magnitudes(*problem, verdict)) {
        return "it adds absolute values: asum is a sum only for data with no negatives";
    }
    return NULL;
}

/* Whether a plain loop over a user's operator is off too, by more than any rounding. */
static bool operator_is_at_fault(const rb_problem *problem, const rb_verdict *verdict) {
    if (!problem->operation->user || verdict->fault != RB_WRONG_VALUE ||
        (!problem->operation->data && !problem->operation->user->has_reference)) {
        return false;
    }
    rb_problem itself = *problem;
    rb_user_op plain = *problem->operation->user;
    plain.meaning = RB_USER_OP;
    const rb_operation by_its_hooks = rb_operation_of_user(&plain, false);
    itself.operation = &by_its_hooks;
    const rb_position end = rb_shape_output_end(&problem->shape, verdict->output);
    rb_fold fold;
    rb_fold_start(&fold, &itself);
    rb_fold_stretch(&fold, (rb_position){end.row, 0}, end.j, true);
    rb_value value;
    double scales[RB_MAX_FIELDS];
    rb_fold_result(&fold, &value, scales);
    const uint64_t bits = rb_load_field(&problem->operation->user->result,
                                        (const char *)value.bytes, NULL, 0, verdict->field);
    const double expected = fabs(rb_real_of(verdict->type, verdict->expected));
    return rb_scaled_error(verdict->type, bits, verdict->expected, expected) > 1e-2;
}

static const char *cause_in_positions(const rb_problem *problem, const rb_evidence *found) {
    if (problem->shape.bins) {
        return NULL; /* other keys would have put each needle elsewhere */
    }
    if (found->takes_other_elements && !rb_shape_is_contiguous(&problem->shape)) {
        return "it takes the wrong elements: look for a stride that is assumed, or is another "
               "axis's";
    }
    if (found->loses_first && found->loses_last) {
        return "neither end counts: the head or the tail is dropped, or an old total is stored "
               "back";
    }
    if (problem->shape.n == 2 && found->loses_elements) {
        return "an update is lost: threads race on the result, or the tail is dropped";
    }
    if (found->loses_last) {
        return "the last element is lost: the tail is dropped, or a block's result is read before "
               "it is written";
    }
    return found->loses_elements ? "elements are lost: look where the input is split, or for a race"
                                 : NULL;
}

static const char *cause_in_keys(const rb_problem *problem, const rb_verdict *verdict,
                                 const rb_evidence *found) {
    const int64_t length = rb_shape_row_length(&problem->shape, verdict->output);
    if (length == 0) {
        return "that bin is empty: it starts from the wrong value, or takes another key's elements";
    }
    /* Narrow sums and counters are right for distinct keys too, but in so short a bin they are
     * never this far off. */
    return found->needs_equal_keys && length <= INT8_MAX && verdict->rel_error > 0x1p-7
               ? "it is right when no two keys are equal: updates of one bin overwrite each other, "
                 "as with a plain `bins[key] += x`"
               : NULL;
}

static const char *cause_in_formula(const rb_stage *stage, const rb_verdict *verdict,
                                    const rb_evidence *found) {
    const rb_operation *operation = stage->problem.operation;
    const double got = rb_real_of(verdict->type, verdict->value);
    if (got == value_of_bytes(verdict->type, RB_POISON)) {
        return never_written;
    }
    if (found->needs_needle) {
        return "it is wrong where one element decides a sum or a maximum, so terms may be lost: "
               "look at the ends, and where the work is split";
    }
    return found->needs_values && operation->likely_cause
               ? operation->likely_cause(&stage->problem, stage->holds, verdict->field, got,
                                         rb_real_of(verdict->type, verdict->expected))
               : NULL;
}

static bool has_wrapped(const rb_verdict *verdict) {
    return !rb_is_float(verdict->type) && rb_width(verdict->type) == 64 &&
           verdict->value != verdict->expected &&
           (uint32_t)verdict->value == (uint32_t)verdict->expected;
}

static const char *cause_in_calls(const rb_result *result, const rb_evidence *found) {
    if (!found->repeats) {
        return "it is right when tried again: its first call on a shape differs, as when an "
               "autotuner's trials add to the output; or threads race";
    }
    if (result->call > 0 && !result->in_audit) {
        return "an earlier call was right: state is left over from it, or threads race";
    }
    if (found->needs_size) {
        return narrow_index;
    }
    if (found->needs_outside_key) {
        return outside_key;
    }
    return found->needs_offset ? assumes_alignment : NULL;
}

static const char *cause_in_results(const rb_stage *stage, const rb_verdict *verdict,
                                    const rb_evidence *found) {
    if (stage->problem.operation->adds && has_wrapped(verdict)) {
        return "a total has only 32 bits";
    }
    if (compares_flushed(stage, verdict) && !found->loses_elements) {
        return flushes;
    }
    const char *cause = verdict->fault == RB_WRONG_INDEX
                            ? cause_in_index(&stage->problem, verdict)
                            : cause_in_values(stage, verdict, found->loses_elements);
    return cause || !stage->problem.shape.bins ? cause
                                               : cause_in_keys(&stage->problem, verdict, found);
}

const char *rb_likely_cause(rb_examiner *examiner, const rb_verify_case *one,
                            const rb_result *result) {
    const rb_stage *stage = &examiner->stage;
    const rb_verdict *verdict = &result->verdict;
    if (verdict->fault == RB_OVERRAN_OUTPUT && (stage->holds & RB_HOLDS_OUTSIDE_KEY) &&
        rb_probe(examiner, one).needs_outside_key) {
        return outside_key;
    }
    if (cause_in_memory(result)) {
        return cause_in_memory(result);
    }
    if (!result->in_audit && operator_is_at_fault(&stage->problem, verdict)) {
        return "the operator, not the strategy: a plain loop over it is wrong too";
    }
    const rb_evidence found = rb_probe(examiner, one);
    rb_stage_case(examiner, one);
    const char *cause = cause_in_calls(result, &found);
    /* An audit's input is no longer there. */
    if (!cause && !result->in_audit) {
        cause = one->operation->formula ? cause_in_formula(stage, verdict, &found)
                                        : cause_in_results(stage, verdict, &found);
    }
    const int32_t block = one->input.launch.block;
    if (!cause && found.needs_launch && (block & (block - 1))) {
        return "it assumes that a block is a power of two, or made of whole warps";
    }
    cause = cause ? cause : cause_in_positions(&stage->problem, &found);
    if (cause || found.fails_needles) {
        return cause;
    }
    const bool rounds = stage->problem.operation->rounding != RB_NEVER_ROUNDS;
    /* No narrower float is further off than this, and a kept term is nearly always further. */
    if (found.loses_bits || (result->in_audit && rounds && verdict->rel_error <= 0x1p-8)) {
        return rounds ? "terms or partial sums are rounded to a narrower type"
                      : "elements are compared in a narrower type, or by only some of their bits";
    }
    return result->in_audit
               ? "the input changed between calls: work is kept from an earlier call or from "
                 "`prepare`, or is left on another stream or thread"
               : NULL;
}

const char *rb_likely_cause_of_crash(const rb_request *request, const rb_verify_input *input,
                                     const char *message) {
    if (strstr(message, "misaligned")) {
        return assumes_alignment;
    }
    if (rb_input_size(input) == 0 &&
        (strstr(message, "invalid configuration") || strstr(message, "invalid argument") ||
         strstr(message, strsignal(SIGFPE)))) {
        return "no elements make a grid of no blocks, or a division by zero";
    }
    const bool smaller_sizes_passed = !rb_shapes_are_given(&request->given);
    return rb_input_size(input) > INT32_MAX && smaller_sizes_passed ? narrow_index : NULL;
}
