/* Softmax, the norms and cross-entropy: a thread takes a row, and then a weight's gradient. */
#include <reducebench/cpu/parallel.h>
#include <reducebench/cpu/team.h>
#include <reducebench/textbook/norms.h>

static void do_row(void *job, int64_t row) {
    rb_do_norm_row(job, row);
}

static void do_weight(void *job, int64_t weight) {
    rb_do_weight(job, weight);
}

static const char *plan(const rb_case *what, rb_plan *chosen) {
    (void)what;
    (void)chosen;
    return NULL;
}

static const char *run(const rb_call *call) {
    const rb_case *what = call->what;
    rb_norm_job job = rb_norm_job_of(call);
    rb_parallel_for(what->rows > 1 ? rb_threads_for(what) : 1, what->n ? what->rows : 0, do_row,
                    &job);
    if (job.dweight) {
        rb_parallel_for(rb_threads_for(what), what->output_counts[1], do_weight, &job);
    }
    return NULL;
}

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "cpu-norms",
    .summary = "a thread reads each row once for each of its sums",
    .backend = RB_CPU,
    .flags = RB_DETERMINISTIC | RB_OPTIONAL_OUTPUTS,
    .types = RB_FLOATS,
    .shapes = RB_ALL_SCANS | RB_ALL_REDUCTIONS,
    .plan = plan,
    .run = run,
    .operations = RB_NORM_OPERATIONS,
};
