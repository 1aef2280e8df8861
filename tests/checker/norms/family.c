/* Kernels for softmax, the norms and cross-entropy, right and wrong: see faults.h. TYPE and
 * OPERATION choose what they are for. A wrong one declines the cases off its path. */
#include "kernel.h"

#include <reducebench/textbook/norms.h>

/* A row's inputs and outputs, as doubles. */
typedef struct work {
    row row;
    rb_norm_row at;
    double *x, *other, *out;
    double *dweight, *dbias; /* for each weight */
} work;

static void gather(const work *self, const void *array, double *to) {
    for (int64_t j = 0; array && j < self->row.length; j++) {
        to[j] = rb_element_at(&self->at, array, j);
    }
}

static void do_logits(const work *self) {
    const rb_norm_job *job = self->at.job;
    const fault wrong = self->row.is.fault;
    const exponentials sum = traits_of(self->row.is.method) & EXPONENTIALS
                                 ? sum_exponentials(&self->row, self->x)
                                 : (exponentials){rb_saved(&self->at, job->saved_lse)};
    int64_t target = job->has_targets ? job->targets[self->at.number] : 0;
    target = target < 0 && wrong == IGNORES_NO_TARGET ? 0 : target;
    const double dy = job->dy && wrong != NO_DY ? rb_saved(&self->at, job->dy) : 1;
    for (int64_t j = 0; j < self->row.length; j++) {
        const double logarithm = real(real(self->x[j] - sum.top) - sum.log_sum);
        const double kept = job->has_targets ? stored(&self->row, logarithm) : logarithm;
        const bool hits = job->has_targets && j == target;
        const double hit = hits && !(wrong == MISSES_LAST_TARGET && j == self->row.length - 1);
        const double out = job->is_logarithm ? logarithm : real(real(exp(kept)) - hit) * dy;
        self->out[j] = target < 0 || (wrong == SMALL_ARE_ZERO && fabs(out) < 1e-3) ? 0 : out;
        if (hits || (target < 0 && j == 0)) {
            rb_give_statistic(&self->at, job->loss, hits ? -logarithm : 0);
        }
    }
}

static void do_softmax_backward(const work *self) {
    const bool is_logarithm = self->at.job->is_logarithm;
    const double *dy = self->other;
    double *y = self->x;
    gather(self, self->at.job->y, y);
    for (int64_t j = 0; j < self->row.length; j++) {
        self->row.terms[j] = is_logarithm ? dy[j] : stored(&self->row, dy[j] * y[j]);
    }
    const double sum = sum_terms(&self->row);
    for (int64_t j = 0; j < self->row.length; j++) {
        self->out[j] = self->row.terms[j] - real((is_logarithm ? real(exp(y[j])) : y[j]) * sum);
    }
}

static double weight_at(const work *self, int64_t j) {
    const fault wrong = self->row.is.fault;
    const double weight =
        rb_weight_at(&self->at, self->at.job->weight, wrong == WEIGHTS_WRAP ? j % TILE : j);
    return wrong == WEIGHT_IS_POSITIVE ? fabs(weight) : weight;
}

/* Leaves the normalized elements in `x`, and returns rstd. */
static double normalize(const work *self) {
    const rb_norm_job *job = self->at.job;
    const member is = self->row.is;
    statistics of = traits_of(is.method) & STATISTICS
                        ? take_statistics(&self->row, self->x, job->eps)
                        : (statistics){rb_saved(&self->at, job->saved_mean),
                                       rb_saved(&self->at, job->saved_rstd)};
    of.mean = is.fault == NARROW_MEAN ? rounded_to(RB_BF16, of.mean) : of.mean;
    of.rstd = is.fault == NARROW_RSTD ? rounded_to(RB_BF16, of.rstd) : of.rstd;
    for (int64_t j = 0; j < self->row.length; j++) {
        /* Batch norm's kernels fold the mean into a scale and a shift. */
        self->x[j] = is.method == RECOMPUTES
                         ? real(real(self->x[j] * of.rstd) - real(of.mean * of.rstd))
                         : real(real(self->x[j] - of.mean) * of.rstd);
    }
    return of.rstd;
}

static void do_norm(const work *self) {
    normalize(self);
    for (int64_t j = 0; j < self->row.length; j++) {
        self->out[j] = stored(&self->row, stored(&self->row, self->x[j]) * weight_at(self, j)) +
                       rb_weight_at(&self->at, self->at.job->bias, j);
    }
}

static void add_to_weights(const work *self) {
    const rb_norm_job *job = self->at.job;
    const fault wrong = self->row.is.fault;
    const int64_t number = self->at.number, rows = job->read.rows;
    const bool misses = (wrong == DWEIGHT_MISSES_LAST_ROW && number == rows - 1) ||
                        (wrong == DWEIGHT_MISSES_MIDDLE && number == rows / 2);
    const int64_t first = number % job->groups * (self->row.length / job->sharing);
    for (int64_t j = 0; j < self->row.length; j++) {
        const double hat = job->weight_type == TYPE ? stored(&self->row, self->x[j]) : self->x[j];
        self->dweight[first + j / job->sharing] += misses ? 0 : real(self->other[j] * hat);
        self->dbias[first + j / job->sharing] +=
            wrong == DBIAS_MISSES_FIRST_ROW && number == 0 ? 0 : self->other[j];
    }
}

static void do_norm_backward(const work *self) {
    const double rstd = normalize(self), n = (double)self->row.length;
    add_to_weights(self);
    double *g = self->other;
    for (int64_t j = 0; j < self->row.length; j++) {
        self->row.terms[j] = g[j] = stored(&self->row, g[j] * weight_at(self, j));
    }
    const bool centres = self->at.job->is_centred && self->row.is.fault != DX_LACKS_MEAN;
    const double mean = centres ? real(sum_terms(&self->row) / n) : 0;
    for (int64_t j = 0; j < self->row.length; j++) {
        self->row.terms[j] = real(g[j] * self->x[j]);
    }
    const double along = real(sum_terms(&self->row) / n);
    for (int64_t j = 0; j < self->row.length; j++) {
        self->out[j] = real(real(g[j] - mean) - real(self->x[j] * along)) * rstd;
    }
}

static void do_row(work *self, const rb_norm_job *job, int64_t number) {
    self->at = rb_row_of_job(job, number);
    gather(self, job->x, self->x);
    gather(self, job->has_targets ? NULL : job->dy, self->other);
    if (job->has_weights) {
        (job->is_backward ? do_norm_backward : do_norm)(self);
    } else {
        (job->is_backward && !job->has_targets ? do_softmax_backward : do_logits)(self);
    }
    const int64_t n = self->row.length;
    const int64_t written = self->row.is.fault == TAIL_UNWRITTEN ? n / VECTOR * VECTOR : n;
    for (int64_t j = 0; job->out && j < written; j++) {
        rb_give_element(&self->at, j, self->out[j]);
    }
}

static member member_of(const rb_case *what) {
    return member_numbered((uint64_t)rb_parameter(what->parameters, "MEMBER"));
}

static bool is_on_path(const rb_case *what, path which) {
    const int64_t n = what->rows ? what->n / what->rows : 0;
    switch (which) {
    case TO_32: return n <= 32;
    case TO_1024: return n > 32 && n <= 1024;
    case TO_16384: return n > 1024 && n <= 16384;
    case PAST_16384: return n > 16384;
    case ODD: return n % 2;
    case ROUND: return n % 256 == 0;
    case STRIDED: return what->shape == RB_AXES || what->shape == RB_AXIS_SCAN;
    case MANY_ROWS: return what->rows > 4096;
    case MISALIGNED: return what->offset > 0;
    default: return true;
    }
}

static const char *plan(const rb_case *what, rb_plan *chosen) {
    if (!what->tensor || !is_on_path(what, member_of(what).path)) {
        return "it is off this member's path";
    }
    const int64_t length = what->rows ? what->n / what->rows : 0;
    const int64_t weights = traits_of(0) & SUMS_WEIGHTS ? what->output_counts[1] : 0;
    chosen->scratch_bytes = (size_t)(4 * length + 2 * weights) * sizeof(double);
    return NULL;
}

static const char *run(const rb_call *call) {
    const rb_case *what = call->what;
    const member is = member_of(what);
    rb_norm_job job = rb_norm_job_of(call);
    if (is.fault == WRITES_C_ORDER) {
        rb_tensor dense = *what->written;
        for (int64_t axis = dense.rank - 1, stride = 1; axis >= 0;
             stride *= dense.extents[axis--]) {
            dense.strides[axis] = stride;
        }
        job.written = rb_indexing_in(call, &dense);
    }
    const int64_t n = what->rows ? what->n / what->rows : 0;
    const int64_t weights = job.dweight ? what->output_counts[1] : 0;
    double *room = call->scratch;
    work self = {{is, n, room},         {0}, room + n, room + 2 * n, room + 3 * n, room + 4 * n,
                 room + 4 * n + weights};
    memset(self.dweight, 0, 2 * (size_t)weights * sizeof(double));
    for (int64_t number = 0; n && number < what->rows - (is.fault == LAST_ROW_UNWRITTEN);
         number++) {
        do_row(&self, &job, number);
    }
    for (int64_t k = 0; k < weights; k++) {
        const double old =
            is.fault == DWEIGHT_ADDS_TO_OLD ? rb_load_real(job.weight_type, job.dweight, k) : 0;
        rb_store_real(job.weight_type, job.dweight, k, old + self.dweight[k]);
        if (job.dbias) {
            rb_store_real(job.weight_type, job.dbias, k, self.dbias[k]);
        }
    }
    return NULL;
}

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "family",
    .backend = RB_CPU,
    .flags = RB_DETERMINISTIC,
    .types = RB_BIT(TYPE),
    .shapes = RB_ALL_SCANS | RB_ALL_REDUCTIONS,
    .plan = plan,
    .run = run,
    .parameters = "MEMBER=0",
    .operations = OPERATION,
};
