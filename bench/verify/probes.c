#include "verify/probes.h"

#include "check/row_data.h"
#include "verify/patterns.h"

/* Needles are tried until they have cost this many elements, with a call's overhead as some. */
enum { NEEDLE_ELEMENTS = 1 << 23, CALL_ELEMENTS = 1 << 13, FEWEST_NEEDLES = 2 };
/* No byte offset of any type needs more than 31 bits here. */
enum { MODEST_SIZE = 1 << 27 };

static bool passes(rb_examiner *examiner, rb_verify_case one) {
    return rb_examine(examiner, &one).kind == RB_PASSED;
}

static rb_verify_case with_pattern(rb_verify_case one, int pattern, int64_t pass) {
    one.input.pattern = pattern;
    one.pass = pass;
    return one;
}

static void try_needles(rb_examiner *examiner, rb_verify_case one, rb_evidence *found) {
    const rb_problem plain = rb_case_problem(examiner, &one);
    const int64_t count = rb_needle_passes(&plain);
    const int64_t affordable = FEWEST_NEEDLES + NEEDLE_ELEMENTS / (plain.shape.n + CALL_ELEMENTS);
    for (int64_t pass = 0;
         pass < count && pass < affordable && (pass < FEWEST_NEEDLES || !found->loses_elements);
         pass++) {
        const rb_verify_case needle = with_pattern(one, RB_PATTERN_NEEDLE, pass);
        const rb_result result = rb_examine(examiner, &needle);
        if (result.kind == RB_FAILED) {
            const rb_recipe *background = &examiner->stage.problem.recipe;
            found->fails_needles = true;
            const bool is_lost = result.verdict.fault == RB_WRONG_VALUE &&
                                 rb_real_of(result.verdict.type, result.verdict.value) ==
                                     rb_real_of(background->type, background->fill);
            const int64_t place = plain.shape.rows == 1 && count == rb_place_count(plain.shape.n)
                                      ? rb_place_in_row(plain.shape.n, pass)
                                      : -1;
            found->loses_elements |= is_lost;
            found->loses_first |= is_lost && place == 0;
            found->loses_last |= is_lost && place == plain.shape.n - 1;
        }
    }
}

static bool loses_bits(rb_examiner *examiner, rb_verify_case one) {
    bool fails = false;
    one = with_pattern(one, RB_PATTERN_LAST_BIT, 0);
    for (const int64_t count = rb_case_passes(examiner, &one, true); one.pass < count; one.pass++) {
        const rb_result result = rb_examine(examiner, &one);
        /* No float has fewer than 3 bits, and a tie between the two values is that near too. */
        fails |= result.kind == RB_FAILED && result.verdict.rel_error <= 0x1p-2;
    }
    return fails;
}

static void try_values(rb_examiner *examiner, rb_verify_case one, rb_evidence *found) {
    try_needles(examiner, one, found);
    found->loses_bits = !found->fails_needles && loses_bits(examiner, one);
    if (!one.operation->adds || found->loses_bits ||
        !passes(examiner, with_pattern(one, RB_ONES, 0))) {
        return;
    }
    rb_verify_case dense = with_pattern(one, RB_PATTERN_PROOF, 0);
    const bool fails_proof = !passes(examiner, dense);
    dense.input.shape.tensor = rb_laid_out(dense.input.shape.tensor, RB_C_ORDER);
    found->takes_other_elements = found->fails_needles || (fails_proof && passes(examiner, dense));
}

static void try_other_values(rb_examiner *examiner, rb_verify_case one, rb_evidence *found) {
    const rb_verify_case large = with_pattern(one, RB_PATTERNS_FOR_FOLDS + RB_LARGE_VALUES, 0);
    found->needs_values = !rb_is_past_int32(&one.input) && !examiner->request->file &&
                          passes(examiner, with_pattern(one, RB_NORMAL, 0));
    found->needs_needle = found->needs_values && rb_pattern_has_needles(one.input.pattern) &&
                          (!rb_case_passes(examiner, &large, true) || passes(examiner, large));
}

static void try_keys(rb_examiner *examiner, rb_verify_case one, rb_evidence *found) {
    rb_key_source *keys = &one.input.shape.keys;
    const int64_t count = rb_case_problem(examiner, &one).shape.length;
    if (keys->kind == RB_OUTSIDE_KEYS) {
        keys->kind = RB_UNIFORM_KEYS;
        found->needs_outside_key = passes(examiner, one);
    }
    if (!keys->file && count > 1 && !*rb_attribute_value(one.input.shape.attributes, "bins").text) {
        *keys = (rb_key_source){RB_DISTINCT_KEYS, count > keys->range ? count : keys->range};
        found->needs_equal_keys = passes(examiner, one);
    }
}

/* By halving its longest axis. */
static rb_verify_case of_modest_size(rb_verify_case one) {
    rb_tensor *tensor = &one.input.shape.tensor;
    const rb_order order = rb_order_of(tensor);
    while (rb_input_size(&one.input) > MODEST_SIZE) {
        int64_t *longest = tensor->extents;
        for (int axis = 1; axis < tensor->rank; axis++) {
            longest = tensor->extents[axis] > *longest ? &tensor->extents[axis] : longest;
        }
        *longest = *longest / 2 | 1;
    }
    *tensor = rb_laid_out(*tensor, order);
    return one;
}

rb_evidence rb_probe(rb_examiner *examiner, const rb_verify_case *failing) {
    rb_evidence found = {.repeats = !passes(examiner, *failing)};
    rb_verify_case one = *failing;
    one.input.offset = 0;
    found.needs_offset = failing->input.offset && passes(examiner, one);
    one = *failing;
    one.input.launch = (rb_launch){0};
    found.needs_launch = failing->input.launch.block && passes(examiner, one);
    if (rb_is_past_int32(&failing->input)) {
        found.needs_size = passes(examiner, of_modest_size(*failing));
    } else if (failing->input.shape.keys.range) {
        try_keys(examiner, *failing, &found);
    }
    if (failing->operation->formula) {
        try_other_values(examiner, *failing, &found);
    } else if (!rb_is_past_int32(&failing->input) && !failing->operation->user &&
               rb_parts_of(failing->operation)) {
        /* Patterns take the place of a user's own array too. */
        const rb_request *request = examiner->request;
        rb_request generating = *request;
        generating.file = NULL;
        examiner->request = &generating;
        try_values(examiner, *failing, &found);
        examiner->request = request;
    }
    examiner->is_staged = false;
    return found;
}
