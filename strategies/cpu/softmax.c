/* A thread takes a row, wherever its elements lie, and reads it three times: for the largest
 * element, for the sum of the exponentials, and to write their shares. It works in doubles. */
#include <reducebench/cpu/elements.h>
#include <reducebench/cpu/parallel.h>
#include <reducebench/indexing.h>

typedef struct job {
    const rb_call *call;
    rb_indexing where;
} job;

static double element_at(const job *work, int64_t start, int64_t j) {
    const void *input = work->call->input;
    const int64_t i = start + rb_offset_along(&work->where.reduced, j);
    switch (work->call->what->type) {
    case RB_F16: return rb_widen_f16(((const uint16_t *)input)[i]);
    case RB_BF16: return rb_widen_bf16(((const uint16_t *)input)[i]);
    case RB_F32: return ((const float *)input)[i];
    default: return ((const double *)input)[i];
    }
}

/* Narrowing cuts bits off, so about half a step is added first. */
static void store(const rb_call *call, int64_t i, double y) {
    switch (call->what->type) {
    case RB_F16: ((uint16_t *)call->output)[i] = rb_narrow_f16((float)(y + y * 0x1.8p-12)); break;
    case RB_BF16: ((uint16_t *)call->output)[i] = rb_narrow_bf16((float)(y + y * 0x1.8p-9)); break;
    case RB_F32: ((float *)call->output)[i] = (float)y; break;
    default: ((double *)call->output)[i] = y;
    }
}

static void do_row(void *context, int64_t row) {
    const job *work = context;
    const int64_t start = rb_start_of_row(&work->where, row);
    const int64_t length = rb_length_of_row(&work->where, row);
    const int64_t first = rb_first_result_of_row(&work->where, row);
    double top = -INFINITY;
    for (int64_t j = 0; j < length; j++) {
        top = fmax(top, element_at(work, start, j));
    }
    long double sum = 0;
    for (int64_t j = 0; j < length; j++) {
        sum += exp(element_at(work, start, j) - top);
    }
    for (int64_t j = 0; j < length; j++) {
        const double y = exp(element_at(work, start, j) - top) / (double)sum;
        store(work->call, first + j * work->where.result_stride, y);
    }
}

static const char *plan(const rb_case *what, rb_plan *chosen) {
    (void)what;
    (void)chosen;
    return NULL;
}

static const char *run(const rb_call *call) {
    const rb_case *what = call->what;
    job work = {call, rb_indexing_of(call)};
    if (what->n > 0) {
        rb_parallel_for(what->rows > 1 ? rb_threads_for(what) : 1, what->rows, do_row, &work);
    }
    return NULL;
}

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "cpu-softmax",
    .summary = "a thread reads each row three times",
    .backend = RB_CPU,
    .flags = RB_DETERMINISTIC,
    .types = RB_FLOATS,
    .shapes = RB_ALL_SCANS,
    .plan = plan,
    .run = run,
    .operations = "softmax",
};
