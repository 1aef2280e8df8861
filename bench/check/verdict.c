#include "check/verdict.h"

#include "model/names.h"

#include <inttypes.h>
#include <stdio.h>

/* Places a value on a line where neighbours are 1 apart and the zeros coincide. */
static long double ordinal(rb_type type, uint64_t bits) {
    if (!rb_is_float(type)) {
        return (long double)rb_integer_order(type, bits);
    }
    const long double steps = (long double)(bits & (rb_sign_bit(type) - 1));
    return bits & rb_sign_bit(type) ? -steps : steps;
}

static void measure_errors(rb_verdict *verdict) {
    const rb_type type = verdict->type;
    if (rb_scaled_error(type, verdict->value, verdict->expected, 0) == 0) {
        return;
    }
    const double got = rb_real_of(type, verdict->value);
    const double want = rb_real_of(type, verdict->expected);
    const double steps =
        (double)fabsl(ordinal(type, verdict->value) - ordinal(type, verdict->expected));
    const double relative = (rb_is_float(type) ? fabs(got - want) : steps) / fabs(want);
    verdict->rel_error = isnan(relative) ? INFINITY : relative;
    verdict->ulp_error = isnan(got) || isnan(want) ? INFINITY : steps;
}

static const rb_bound *bound_of(const rb_problem *problem, int field) {
    return &problem->operation->outputs[field].bound;
}

/* What no order of work exceeds. A formula's values are never a sixteenth of their scale off. */
static double most_roundings(const rb_problem *problem, int field) {
    double n = (double)rb_shape_longest_row(&problem->shape);
    const rb_operand *output = &problem->operation->outputs[field];
    if (output->is_summed) {
        n += (double)problem->shape.n / (double)rb_output_count(problem, field);
    }
    const double most =
        output->bound.each_element * n + output->bound.each_pair * n * n + RB_TOLERATED_ROUNDINGS;
    return problem->operation->formula ? fmin(most, 0x1p-4 / rb_rounding_of(problem)) : most;
}

static bool may_overflow(const rb_problem *problem, const rb_verdict *verdict, double scale) {
    const rb_bound *bound = bound_of(problem, verdict->field);
    if (bound->may_leave_range) {
        return isinf(scale);
    }
    if (problem->operation->formula) {
        return false;
    }
    const double undivided =
        scale * pow((double)rb_shape_longest_row(&problem->shape), bound->divisions);
    const rb_type type = rb_accumulator_type(problem);
    return undivided > rb_real_of(type, rb_highest_bits(type)) / 2 &&
           !(rb_problem_holds(problem) & (RB_HOLDS_NAN | RB_HOLDS_INFINITY));
}

/* The fault in a float that differs from the right one, where rounding is allowed. */
static rb_fault rounding_fault(const rb_standard *standard, const rb_verdict *verdict,
                               double scale) {
    const rb_problem *problem = standard->problem;
    const double error = rb_scaled_error(verdict->type, verdict->value, verdict->expected, scale);
    if (!problem->operation->data) {
        /* Its reference rounds too, and there is no proof to tell logic by. */
        if (error <= sqrt(ldexp(1, -rb_precision(verdict->type)))) {
            return RB_NO_FAULT;
        }
        return error <= 1e-2 ? RB_TOO_MUCH_ROUNDING : RB_WRONG_VALUE;
    }
    if (standard->claims_exact && problem->operation->adds) {
        return RB_NOT_EXACT;
    }
    if (problem->is_proof) {
        return error <= 1 ? RB_NO_FAULT : RB_WRONG_VALUE;
    }
    const double rounding = rb_rounding_of(problem);
    const bool is_tolerated = isfinite(scale) && error <= rounding * RB_TOLERATED_ROUNDINGS;
    if (!is_tolerated && may_overflow(problem, verdict, scale)) {
        return RB_TOO_MUCH_ROUNDING; /* some orders overflow on the way */
    }
    /* No order of addition rounds a small count, or rounds more often than there are terms. */
    if ((standard->is_count && scale * rounding <= 1) ||
        error > rounding * most_roundings(problem, verdict->field)) {
        return RB_WRONG_VALUE;
    }
    return error > rounding * RB_TOLERATED_ROUNDINGS || standard->is_count ? RB_TOO_MUCH_ROUNDING
                                                                           : RB_NO_FAULT;
}

static double roundings_of(const rb_problem *problem, const rb_verdict *verdict, double scale) {
    if (verdict->ulp_error == 0 || !problem->operation->data || problem->is_proof ||
        !rb_may_round(problem) || may_overflow(problem, verdict, scale)) {
        return 0;
    }
    return rb_scaled_error(verdict->type, verdict->value, verdict->expected, scale) /
           rb_rounding_of(problem);
}

void rb_judge_value(const rb_standard *standard, double scale, double slack, rb_verdict *verdict) {
    if (scale < 0) {
        verdict->expected = verdict->value; /* any will do */
    }
    measure_errors(verdict);
    verdict->roundings = roundings_of(standard->problem, verdict, scale);
    if (verdict->ulp_error == 0) {
        verdict->fault = verdict->index == verdict->expected_index ? RB_NO_FAULT : RB_WRONG_INDEX;
    } else if (rb_is_excused(verdict->type, verdict->value, verdict->expected, scale, slack)) {
        verdict->fault = RB_NO_FAULT;
        verdict->roundings = 0;
    } else if (!standard->claims_exact &&
               rb_is_near_enough(&standard->own_precision, verdict->type, verdict->value,
                                 verdict->expected, scale)) {
        verdict->fault = RB_NO_FAULT;
    } else if (rb_may_round(standard->problem) && rb_is_float(verdict->type)) {
        verdict->fault = rounding_fault(standard, verdict, scale);
    } else {
        verdict->fault = RB_WRONG_VALUE;
    }
}

static uint64_t fetch(const rb_stage *stage, const rb_buffer *buffer, int64_t at, rb_type type) {
    rb_value scalar;
    stage->device->download(&scalar, buffer->start + at, rb_type_size(type));
    return rb_load_bits(type, &scalar, 0);
}

static uint64_t fetch_field(const rb_stage *stage, int set, const rb_layout *layout, int64_t output,
                            int64_t field) {
    const rb_type type = layout->type[field];
    if (rb_splits_fields(&stage->problem)) {
        return fetch(stage, &stage->outputs[field], output * (int64_t)rb_type_size(type), type);
    }
    return fetch(stage, &stage->outputs[set], output * layout->size + layout->offset[field], type);
}

static bool is_impossible(const rb_stage *stage, const rb_layout *layout,
                          const rb_verdict *verdict) {
    const rb_operation *operation = stage->problem.operation;
    double fields[RB_MAX_FIELDS];
    for (int64_t field = 0; operation->is_impossible && field < layout->fields; field++) {
        fields[field] =
            rb_real_of(layout->type[field], fetch_field(stage, 0, layout, verdict->output, field));
    }
    return operation->is_impossible &&
           operation->is_impossible(&stage->problem, verdict->field, fields,
                                    rb_real_of(verdict->type, verdict->expected));
}

static void judge_field(const rb_trial *trial, int set, int64_t position, rb_verdict *verdict) {
    const rb_stage *stage = trial->stage;
    const rb_expected *expected = &stage->expected[set];
    const rb_layout layout = rb_output_set_at(&stage->problem, set).layout;
    const int64_t field = position % layout.fields;
    const int64_t word = sizeof(int64_t);
    verdict->output = position / layout.fields;
    verdict->field = set + (int)field;
    verdict->type = layout.type[field];
    const int64_t at = verdict->output * layout.size + layout.offset[field];
    verdict->value = fetch_field(stage, set, &layout, verdict->output, field);
    verdict->expected = fetch(stage, &expected->values, at, verdict->type);
    if (rb_gives_index(&stage->problem)) {
        verdict->index = (int64_t)fetch(stage, &stage->outputs[1], position * word, RB_I64);
        verdict->expected_index =
            (int64_t)fetch(stage, &expected->indices, position * word, RB_I64);
    }
    const bool has_scale = expected->scales.bytes && verdict->value != verdict->expected;
    const uint64_t scale = has_scale ? fetch(stage, &expected->scales, position * word, RB_F64) : 0;
    const uint64_t slack =
        has_scale && (stage->giving.narrow & RB_BIT(set))
            ? fetch(stage, &expected->slacks, position * (int64_t)sizeof(float), RB_F32)
            : 0;
    const rb_standard standard = {.problem = &stage->problem,
                                  .claims_exact = trial->strategy->flags & RB_EXACT,
                                  .own_precision = stage->giving.own_precision,
                                  .is_count = stage->is_count};
    rb_judge_value(&standard, rb_real_of(RB_F64, scale), rb_real_of(RB_F32, slack), verdict);
    if (verdict->fault == RB_TOO_MUCH_ROUNDING && is_impossible(stage, &layout, verdict)) {
        verdict->fault = RB_WRONG_VALUE;
    }
}

/* Damage outranks any fault in the results. */
static void judge_damage(rb_stage *stage, const rb_findings *found, rb_verdict *verdict) {
    if (found->broken_guards) {
        verdict->fault =
            found->broken_guards & RB_SCRATCH_GUARDS ? RB_OVERRAN_SCRATCH : RB_OVERRAN_OUTPUT;
    }
    if (found->input_digest != stage->input_digest) {
        verdict->fault = RB_CHANGED_INPUT;
        const rb_problem problem = stage->problem;
        rb_stage_problem(stage, &problem, stage->copies);
    }
}

/* A tensor's verdict shows its first output, or the first that is wrong. A flat array's shows the
 * furthest off, or where all are exact the last, which is a scan's total. */
static bool shows_first_output(const rb_problem *problem) {
    return problem->shape.given.rank > 1;
}

/* `worst` gets each set's own, and the result has the rest for all of them. */
static rb_findings inspect(const rb_stage *stage, uint64_t worst[RB_MOST_OUTPUTS]) {
    const rb_problem *problem = &stage->problem;
    rb_findings all = {0};
    for (int set = 0; set < rb_output_set_count(problem); set++) {
        double wrong_error = 1e30;
        if (shows_first_output(problem) && problem->operation->data) {
            const int last = set + (int)rb_output_set_at(problem, set).layout.fields - 1;
            wrong_error =
                problem->is_proof ? 1 : most_roundings(problem, last) * rb_rounding_of(problem);
        }
        const rb_findings found = rb_stage_inspect(stage, set, wrong_error);
        worst[set] = found.worst;
        all.output_digest = 3 * all.output_digest + found.output_digest;
        all.input_digest += found.input_digest;
        all.broken_guards |= found.broken_guards;
    }
    return all;
}

/* The errors stay those of the worst output. */
static void show_instead(const rb_trial *trial, int set, int64_t position, rb_verdict *verdict) {
    const rb_verdict worst = *verdict;
    judge_field(trial, set, position, verdict);
    verdict->fault = worst.fault;
    verdict->rel_error = worst.rel_error;
    verdict->ulp_error = worst.ulp_error;
    verdict->roundings = worst.roundings;
}

rb_verdict rb_no_fault(void) {
    return (rb_verdict){.output = -1, .index = RB_ABSENT, .expected_index = RB_ABSENT};
}

bool rb_is_worse(const rb_verdict *verdict, const rb_verdict *than) {
    return verdict->fault != than->fault ? verdict->fault > than->fault
                                         : verdict->roundings > than->roundings;
}

rb_verdict rb_judge_damage(rb_stage *stage) {
    uint64_t worst[RB_MOST_OUTPUTS];
    const rb_findings found = inspect(stage, worst);
    rb_verdict verdict = rb_no_fault();
    judge_damage(stage, &found, &verdict);
    return verdict;
}

static rb_verdict judge_set(const rb_trial *trial, int number, uint64_t worst, bool brief) {
    const rb_problem *problem = &trial->stage->problem;
    const rb_output_set set = rb_output_set_at(problem, number);
    rb_verdict verdict = rb_no_fault();
    if (set.count == 0 || (brief && rb_all_equal(worst))) {
        return verdict;
    }
    const int64_t last = (set.count - 1) * set.layout.fields;
    judge_field(trial, number, rb_all_equal(worst) ? last : rb_worst_position(worst), &verdict);
    if (verdict.fault == RB_NO_FAULT && shows_first_output(problem)) {
        show_instead(trial, number, 0, &verdict);
    } else if (verdict.fault == RB_NO_FAULT && verdict.field > number && problem->operation->data) {
        show_instead(trial, number, verdict.output * set.layout.fields, &verdict);
    }
    return verdict;
}

rb_verdict rb_judge(rb_trial *trial, bool brief) {
    rb_stage *stage = trial->stage;
    rb_stage_answers(stage);
    uint64_t worst[RB_MOST_OUTPUTS] = {0};
    const rb_findings found = inspect(stage, worst);
    rb_verdict verdict = judge_set(trial, 0, worst[0], brief);
    for (int set = 1; set < rb_output_set_count(&stage->problem); set++) {
        const rb_verdict other = judge_set(trial, set, worst[set], true);
        verdict = other.fault > verdict.fault ? other : verdict;
    }
    verdict.digest = found.output_digest;
    judge_damage(stage, &found, &verdict);
    return verdict;
}

bool rb_same_as_judged(const rb_trial *trial, const rb_verdict *verdict) {
    uint64_t worst[RB_MOST_OUTPUTS];
    const rb_findings found = inspect(trial->stage, worst);
    return found.output_digest == verdict->digest && !found.broken_guards &&
           found.input_digest == trial->stage->input_digest;
}

rb_status rb_verdict_status(const rb_verdict *verdict) {
    switch (verdict->fault) {
    case RB_NO_FAULT: return RB_OK;
    case RB_TOO_MUCH_ROUNDING: return RB_INACCURATE;
    default: return RB_WRONG;
    }
}

static const char *fault_text(rb_fault fault) {
    switch (fault) {
    case RB_TOO_MUCH_ROUNDING: return "rounding is past the tolerance";
    case RB_WORSE_WHEN_TIMED: return "far worse than its untimed calls";
    case RB_KEEPS_WORK: return "keeps work from one call for the next";
    case RB_NOT_EXACT: return "claims to round correctly";
    case RB_NOT_DETERMINISTIC: return "claims to be deterministic, but its bits change";
    case RB_CHANGED_INPUT: return "wrote to or beside its input";
    case RB_OVERRAN_OUTPUT: return "wrote outside its output";
    case RB_OVERRAN_SCRATCH: return "wrote outside its scratch";
    default: return "";
    }
}

void rb_describe_verdict(const rb_verdict *verdict, const rb_problem *problem, char *text,
                         size_t size) {
    const rb_geometry *shape = &problem->shape;
    char place[48] = "";
    char at[2][40] = {"", ""};
    const rb_span span =
        problem->operation->outputs[problem->operation->formula ? verdict->field : 0].span;
    if (!rb_shape_is_whole(shape) || span != RB_EACH_ROW) {
        static const char *const spans[] = {"output", "prefix", "element", "column", "channel"};
        snprintf(place, sizeof place, " for %s %" PRId64,
                 shape->is_cut && span == RB_EACH_ROW ? "row" : spans[span], verdict->output);
    }
    if (verdict->expected_index != RB_ABSENT) {
        snprintf(at[0], sizeof at[0], " at index %" PRId64, verdict->expected_index);
        snprintf(at[1], sizeof at[1], " at index %" PRId64, verdict->index);
    }
    const rb_operand *outputs = problem->operation->outputs;
    const bool has_two = outputs[1].name && !outputs[1].is_index;
    const char *fault = fault_text(verdict->fault);
    if (verdict->output < 0 ||
        (verdict->ulp_error == 0 && verdict->index == verdict->expected_index)) {
        snprintf(text, size, "%s", fault);
        return;
    }
    snprintf(text, size, "%s%sexpected %s%s%s%s%s, got %s%s", fault, *fault ? ": " : "",
             has_two ? outputs[verdict->field].name : "", has_two ? " " : "",
             rb_scalar_text(verdict->type, verdict->expected).text, at[0], place,
             rb_scalar_text(verdict->type, verdict->value).text, at[1]);
}
