/* Checks a call's outputs against the right answers, and that its input and the guard zones are
 * intact. This runs on the device, because a scan has too many outputs to copy to the host. */
#pragma once

#include "device/own_precision.h"
#include "model/layout.h"

enum { RB_MAX_GUARDS = 6, RB_POSITION_BITS = 40 };

typedef struct rb_guard {
    const unsigned char *start;
    int64_t bytes;
    unsigned char byte;
} rb_guard;

typedef struct rb_inspection {
    rb_layout layout;
    int64_t outputs;
    const char *values, *expected;
    const char *second_values; /* NULL unless each of two fields has an array of its own */
    const int64_t *indices, *expected_indices; /* NULL unless the operator gives an index */
    const double *scales; /* what each field's error is relative to; NULL where none is allowed */
    const float *slacks;  /* see rb_is_excused(); NULL for none */
    double wrong_error;   /* errors above this tie, so that the first of them is the worst */
    rb_own_precision own_precision;
    const uint64_t *input;
    int64_t input_words;
    rb_guard guards[RB_MAX_GUARDS];
} rb_inspection;

typedef struct rb_findings {
    uint64_t worst; /* the largest error in its high bits; see rb_worst_position() */
    uint64_t output_digest, input_digest;
    uint64_t broken_guards; /* a bit for each */
} rb_findings;

/* Of any value that is not the right one. */
#define RB_LEAST_ERROR 1e-30

/* How far a value is from the right one, as a share of `scale`. Infinite when no share of it would
 * do, and never NaN, which a comparison with a tolerance could let through. */
RB_SHARED double rb_scaled_error(rb_type type, uint64_t bits, uint64_t expected, double scale) {
    if (!rb_is_float(type)) {
        return rb_extended(type, bits) == rb_extended(type, expected) ? 0 : INFINITY;
    }
    const double got = rb_real_of(type, bits);
    const double want = rb_real_of(type, expected);
    if (got == want || (isnan(got) && isnan(want))) {
        return 0;
    }
    const double error = fabs(got - want) / scale;
    return isnan(error) ? INFINITY : fmax(error, RB_LEAST_ERROR);
}

/* Which field, counted through all the outputs, is the first with the largest error. */
RB_SHARED int64_t rb_worst_position(uint64_t worst) {
    return (int64_t)(~worst & (((uint64_t)1 << RB_POSITION_BITS) - 1));
}

RB_SHARED bool rb_all_equal(uint64_t worst) {
    return worst >> RB_POSITION_BITS == 0;
}

RB_SHARED void rb_inspect_output(const rb_inspection *what, int64_t output, rb_findings *found) {
    const rb_layout *layout = &what->layout;
    for (int64_t field = 0; field < layout->fields; field++) {
        const rb_type type = layout->type[field];
        const int64_t at = output * layout->size + layout->offset[field];
        const int64_t position = output * layout->fields + field;
        const uint64_t bits =
            rb_load_field(layout, what->values, what->second_values, output, field);
        const uint64_t expected = rb_load_bits(type, what->expected + at, 0);
        double error = 0;
        if (bits != expected) {
            const double scale = what->scales ? what->scales[position] : 0;
            const double slack = what->slacks ? what->slacks[position] : 0;
            error = rb_is_near_enough(&what->own_precision, type, bits, expected, scale) ||
                            rb_is_excused(type, bits, expected, scale, slack)
                        ? RB_LEAST_ERROR
                        : rb_scaled_error(type, bits, expected, scale);
        }
        found->output_digest += rb_random_at(bits, (uint64_t)position);
        if (what->indices) {
            found->output_digest +=
                rb_random_at((uint64_t)what->indices[output], ~(uint64_t)output);
            error = what->indices[output] == what->expected_indices[output] ? error : INFINITY;
        }
        const uint64_t rank = rb_bits_of(RB_F32, error > what->wrong_error ? INFINITY : error) >> 7;
        const uint64_t worst =
            rank << RB_POSITION_BITS | (uint64_t)rb_worst_position((uint64_t)position);
        found->worst = worst > found->worst ? worst : found->worst;
    }
}
