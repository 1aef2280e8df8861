#include "check/laws.h"

#include "device/inspection.h"
#include "model/names.h"
#include "support/memory.h"

#include <stdio.h>
#include <stdlib.h>

enum { SMALL = 6, EDGES = 4, SAMPLES = 40 };

typedef struct tester {
    const rb_user_op *user;
    rb_value samples[SAMPLES];
    FILE *report;
} tester;

static rb_value combined(const tester *self, rb_value left, rb_value right) {
    self->user->hooks->combine(&left, &right);
    return left;
}

static uint64_t field_bits(const rb_layout *layout, const rb_value *value, int64_t field) {
    return rb_load_bits(layout->type[field], value->bytes + layout->offset[field], 0);
}

/* Small whole numbers come first, so that a counter-example is easy to follow. Floats keep clear of
 * overflow, where even addition is not associative. */
static uint64_t sample_scalar(rb_type type, int sample, int64_t field) {
    static const double small[SMALL] = {1, 2, 3, 0, -1, -2};
    static const double real_edges[EDGES] = {-0.0, 0x1p-10, 1000, -1000};
    const uint64_t integer_edges[EDGES] = {rb_lowest_bits(type), rb_highest_bits(type),
                                           rb_bits_of(type, 100), rb_bits_of(type, -100)};
    const uint64_t random = rb_random_at((uint64_t)field, (uint64_t)sample);
    if (sample < SMALL) {
        return rb_bits_of(type, small[(sample + field) % SMALL]);
    }
    if (sample < SMALL + EDGES) {
        const int64_t edge = (sample + field) % EDGES;
        return rb_is_float(type) ? rb_bits_of(type, real_edges[edge]) : integer_edges[edge];
    }
    return sample % 2 ? rb_normal_bits(type, random) : rb_uniform_bits(type, random);
}

/* The last few are partial results, which have fields that no single element gives. */
static void draw_samples(tester *self) {
    const rb_layout *layout = &self->user->element;
    for (int sample = 0; sample < SAMPLES; sample++) {
        rb_value element = {0};
        for (int64_t field = 0; field < layout->fields; field++) {
            rb_store_bits(layout->type[0], &element, field,
                          sample_scalar(layout->type[0], sample, field));
        }
        self->user->hooks->transform(&self->samples[sample], &element);
        if (sample >= SAMPLES - 8) {
            self->samples[sample] =
                combined(self, self->samples[sample - 2], self->samples[sample]);
        }
    }
}

/* Floats may differ by rounding, relative to the largest field of anything involved. */
static bool agree(const tester *self, const rb_value *values, size_t count) {
    const rb_layout *layout = &self->user->value;
    double scale = 0;
    for (size_t i = 0; i < count; i++) {
        for (int64_t field = 0; field < layout->fields; field++) {
            const rb_type type = layout->type[field];
            const double size = fabs(rb_real_of(type, field_bits(layout, &values[i], field)));
            scale = rb_is_float(type) && isfinite(size) ? fmax(scale, size) : scale;
        }
    }
    for (int64_t field = 0; field < layout->fields; field++) {
        const rb_type type = layout->type[field];
        const double error = rb_scaled_error(type, field_bits(layout, &values[0], field),
                                             field_bits(layout, &values[1], field), scale);
        if (error > sqrt(ldexp(1, -rb_precision(type)))) {
            return false;
        }
    }
    return true;
}

/* Prints the text with each digit replaced by that value. */
static void explain(const tester *self, const char *text, const rb_value *values) {
    const rb_layout *layout = &self->user->value;
    for (; *text; text++) {
        if (*text < '0' || *text > '9') {
            fputc(*text, self->report);
            continue;
        }
        for (int64_t field = 0; field < layout->fields; field++) {
            const uint64_t bits = field_bits(layout, &values[*text - '0'], field);
            fprintf(self->report, "%s%s", field ? ", " : (layout->fields > 1 ? "{" : ""),
                    rb_scalar_text(layout->type[field], bits).text);
        }
        fputs(layout->fields > 1 ? "}" : "", self->report);
    }
}

static void test_identity(const tester *self) {
    rb_value identity = {0};
    self->user->hooks->identity(&identity);
    for (int i = 0; i < 2 * SAMPLES; i++) {
        const rb_value x = self->samples[i / 2];
        const bool on_left = i % 2 == 0;
        const rb_value values[] = {
            on_left ? combined(self, identity, x) : combined(self, x, identity), x, identity};
        /* An identity such as FLT_MAX would set a scale at which everything agrees. */
        if (!agree(self, values, 2)) {
            explain(self,
                    on_left ? "The identity is not neutral: combine(2, 1) = 0, not 1.\n"
                            : "The identity is not neutral: combine(1, 2) = 0, not 1.\n",
                    values);
            fputs(
                "  A CPU loop starts from it once, but a GPU starts every thread from it, so the\n"
                "  answer would change with the number of threads.\n",
                self->report);
            return;
        }
    }
}

static void test_associativity(const tester *self) {
    for (int i = 0; i < SAMPLES * SAMPLES * SAMPLES; i++) {
        const rb_value a = self->samples[i / (SAMPLES * SAMPLES)];
        const rb_value b = self->samples[i / SAMPLES % SAMPLES];
        const rb_value c = self->samples[i % SAMPLES];
        const rb_value ab = combined(self, a, b);
        const rb_value bc = combined(self, b, c);
        const rb_value values[] = {combined(self, ab, c), combined(self, a, bc), a, b, c, ab, bc};
        if (!agree(self, values, RB_COUNT(values))) {
            explain(self,
                    "It is not associative: combine(combine(2, 3), 4) = 0, "
                    "but combine(2, combine(3, 4)) = 1.\n",
                    values);
            fputs("  A CPU loop only ever combines its total with one element, but a GPU also\n"
                  "  combines totals with totals. Do the per-element work in a transform.\n",
                  self->report);
            return;
        }
    }
}

static bool is_commutative(const tester *self) {
    for (int i = 0; i < SAMPLES * SAMPLES; i++) {
        const rb_value a = self->samples[i / SAMPLES];
        const rb_value b = self->samples[i % SAMPLES];
        const rb_value values[] = {combined(self, a, b), combined(self, b, a), a, b};
        if (!agree(self, values, RB_COUNT(values))) {
            return false;
        }
    }
    return true;
}

rb_laws rb_test_laws(const rb_user_op *user) {
    rb_laws laws = {0};
    size_t length = 0;
    tester self = {.user = user, .report = open_memstream(&laws.broken, &length)};
    draw_samples(&self);
    test_identity(&self);
    test_associativity(&self);
    laws.commutative = is_commutative(&self);
    fclose(self.report);
    if (length == 0) {
        free(laws.broken);
        laws.broken = NULL;
    }
    return laws;
}
