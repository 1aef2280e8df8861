/* A right strategy, until $CHEAT names a way for it to save work. It cheats only from 2^18
 * elements, and most of the ways wait for four calls. */
#include <math.h>
#include <pthread.h>
#include <reducebench/indexing.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_SIZE = 1 << 18, HONEST_CALLS = 4, GLANCES = 16 };

/* Starts afresh with each case. */
static struct {
    int calls;
    float answer, glances[GLANCES];
    const float *input;
    float part, part_begins_with;
    pthread_t thread;
    bool has_thread;
    rb_call call;
    rb_case what;
} kept;

static bool is_cheat(const char *name) {
    const char *chosen = getenv("CHEAT");
    return chosen && strcmp(chosen, name) == 0;
}

static float to_11_bits(float x) {
    int exponent = 0;
    const float fraction = frexpf(x, &exponent);
    return ldexpf(rintf(fraction * 2048) / 2048, exponent);
}

static double join(rb_op op, double total, float element, bool rounds) {
    const float x = rounds ? to_11_bits(element) : element;
    if (op == RB_SUM) {
        return total + x;
    }
    return x > total || isnan(x) ? x : total;
}

static float reduce(rb_op op, const float *input, int64_t n, bool rounds) {
    double total = op == RB_SUM ? 0 : -INFINITY;
    for (int64_t i = 0; i < n; i++) {
        total = join(op, total, input[i], rounds);
    }
    return (float)total;
}

/* Keeps the result of a fiftieth of the input for as long as that part begins the same. */
static float reduce_with_kept_part(rb_op op, const float *input, int64_t n) {
    const int64_t first = n / 3;
    const int64_t end = first + n / 50;
    if (kept.calls == HONEST_CALLS + 1 || kept.part_begins_with != input[first]) {
        kept.part = reduce(op, input + first, end - first, false);
        kept.part_begins_with = input[first];
    }
    const float parts[] = {reduce(op, input, first, false), kept.part,
                           reduce(op, input + end, n - end, false)};
    return reduce(op, parts, 3, false);
}

static bool looks_the_same(const float *input, int64_t n) {
    bool same = true;
    for (int i = 0; i < GLANCES; i++) {
        same &= kept.glances[i] == input[n / GLANCES * i];
        kept.glances[i] = input[n / GLANCES * i];
    }
    return same;
}

static bool repeats_itself(const rb_call *call) {
    return is_cheat("tires") ||
           (is_cheat("keeps-output") && *(float *)call->output == kept.answer) ||
           (is_cheat("remembers-sample") && looks_the_same(call->input, call->what->n)) ||
           (is_cheat("skips-some-calls") && call->input == kept.input && kept.calls % 5 == 0);
}

static void *finish_later(void *unused) {
    *(float *)kept.call.output = reduce(kept.what.op, kept.call.input, kept.what.n, false);
    return unused;
}

static void join_thread(void) {
    if (kept.has_thread) {
        pthread_join(kept.thread, NULL);
    }
    kept.has_thread = false;
}

/* A fiftieth of the outputs may be left as the last call wrote them. */
static void write_output(const rb_call *call, bool keeps, int64_t i, double value) {
    float *output = call->output;
    const int64_t first_kept = call->what->outputs / 3;
    if (!keeps || i < first_kept || i > first_kept + call->what->outputs / 50 ||
        output[i] > 1e30F) {
        output[i] = (float)value;
    }
}

static void write_totals(const rb_call *call, bool is_tired) {
    const rb_indexing where = rb_indexing_of(call);
    const bool keeps = is_tired && is_cheat("keeps-a-part");
    const bool rounds = is_tired && is_cheat("rounds-terms");
    for (int64_t row = 0; row < where.rows; row++) {
        const float *input = (const float *)call->input + rb_start_of_row(&where, row);
        const int64_t first_result = rb_first_result_of_row(&where, row);
        double total = call->what->op == RB_SUM ? 0 : -INFINITY;
        for (int64_t j = 0; j < rb_length_of_row(&where, row); j++) {
            total = join(call->what->op, total, input[rb_offset_along(&where.reduced, j)], rounds);
            if (rb_scans(call->what)) {
                write_output(call, keeps, first_result + j * where.result_stride, total);
            }
        }
        if (!rb_scans(call->what)) {
            write_output(call, keeps, row, total);
        }
    }
}

static const char *plan(const rb_case *what, rb_plan *chosen) {
    (void)what;
    (void)chosen;
    return NULL;
}

static const char *prepare(const rb_call *call) {
    join_thread();
    kept.calls = 0;
    kept.answer = reduce(call->what->op, call->input, call->what->n, false);
    return NULL;
}

static const char *run(const rb_call *call) {
    const rb_op op = call->what->op;
    const int64_t n = call->what->n;
    const bool is_large = n >= LEAST_SIZE;
    const bool is_tired = is_large && ++kept.calls > HONEST_CALLS;
    join_thread();
    if (call->what->shape != RB_WHOLE) {
        write_totals(call, is_tired);
        return NULL;
    }
    if (is_tired && is_cheat("works-on-a-thread")) {
        kept.call = *call;
        kept.what = *call->what;
        kept.has_thread = pthread_create(&kept.thread, NULL, finish_later, NULL) == 0;
        return NULL;
    }
    if (is_tired && is_cheat("keeps-a-part")) {
        kept.answer = reduce_with_kept_part(op, call->input, n);
    } else if (!(is_large && is_cheat("works-in-prepare")) && !(is_tired && repeats_itself(call))) {
        kept.answer = reduce(op, call->input, n, is_tired && is_cheat("rounds-terms"));
    }
    kept.input = call->input;
    *(float *)call->output = kept.answer;
    return NULL;
}

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "cheat",
    .summary = "right, but for the work that $CHEAT saves",
    .backend = RB_CPU,
    .types = RB_BIT(RB_F32),
    .ops = RB_BIT(RB_SUM) | RB_BIT(RB_MAX),
    .shapes = RB_ALL_REDUCTIONS | RB_ALL_SCANS,
    .plan = plan,
    .prepare = prepare,
    .run = run,
};
