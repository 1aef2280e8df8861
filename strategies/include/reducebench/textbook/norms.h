/* Softmax, the norms and cross-entropy as they are defined, for host and device code alike. A team
 * of threads takes a row, wherever its elements lie, and reads it once for each sum. It works in
 * doubles. Include a team first: cpu/team.h or textbook/block_team.cuh. */
#pragma once

#include <math.h>
#include <reducebench/indexing.h>
#include <string.h>

typedef struct rb_norm_job {
    rb_indexing read, written;
    rb_type type, real, weight_type; /* of elements, of statistics, and of weights and biases */
    int is_backward, is_logarithm, is_centred, has_targets, has_weights;
    double eps;
    int64_t groups, sharing;
    const void *x, *y, *dy, *weight, *bias;
    const int64_t *targets;
    const void *saved_mean, *saved_rstd, *saved_lse;
    void *out; /* y or dx */
    void *loss, *lse, *mean, *rstd, *dweight, *dbias;
} rb_norm_job;

static inline rb_norm_job rb_norm_job_of(const rb_call *call) {
    const rb_case *what = call->what;
    const void *const *in = call->inputs;
    void *const *out = call->outputs;
    const int last = call->input_count - 1;
    rb_norm_job job = {rb_indexing_of(call), rb_indexing_in(call, what->written), what->type,
                       rb_type_info_of(what->type).sum};
    job.is_backward = strstr(what->operation, "backward") != NULL;
    job.is_logarithm = strstr(what->operation, "log-") != NULL;
    job.has_targets = strstr(what->operation, "entropy") != NULL;
    job.has_weights = strstr(what->operation, "norm") != NULL;
    job.is_centred = job.has_weights && !strstr(what->operation, "rms");
    job.weight_type = what->input_types[job.is_backward + 1];
    job.eps = what->eps;
    job.groups = what->groups;
    job.sharing = what->sharing;
    job.dy = job.is_backward ? in[0] : NULL;
    job.x = in[job.is_backward];
    job.out = out[0];
    if (job.has_targets) {
        job.targets = (const int64_t *)in[job.is_backward + 1];
        job.saved_lse = job.is_backward ? in[last] : NULL;
        if (!job.is_backward) {
            job.loss = out[0];
            job.out = rb_scans(what) ? out[1] : NULL;
            job.lse = rb_scans(what) ? NULL : out[1];
        }
    } else if (!job.has_weights) {
        job.y = in[last];
    } else if (job.is_backward) {
        job.weight = in[2];
        job.saved_mean = job.is_centred ? in[last - 1] : NULL;
        job.saved_rstd = in[last];
        job.dweight = out[1];
        job.dbias = job.is_centred ? out[2] : NULL;
    } else {
        job.weight = in[1];
        job.bias = job.is_centred ? in[2] : NULL;
        job.mean = job.is_centred ? out[1] : NULL;
        job.rstd = out[1 + job.is_centred];
    }
    return job;
}

typedef struct rb_norm_row {
    const rb_norm_job *job;
    int64_t number, length, read, written;
} rb_norm_row;

RB_TEAM rb_norm_row rb_row_of_job(const rb_norm_job *job, int64_t number) {
    const rb_norm_row row = {job, number, rb_length_of_row(&job->read, number),
                             rb_start_of_row(&job->read, number),
                             rb_start_of_row(&job->written, number)};
    return row;
}

RB_TEAM double rb_element_at(const rb_norm_row *row, const void *array, int64_t j) {
    return rb_load_real(row->job->type, array,
                        row->read + rb_offset_along(&row->job->read.reduced, j));
}

RB_TEAM double rb_weight_at(const rb_norm_row *row, const void *array, int64_t j) {
    const rb_norm_job *job = row->job;
    const int64_t at = row->number % job->groups * (row->length / job->sharing) + j / job->sharing;
    return array ? rb_load_real(job->weight_type, array, at) : 0;
}

RB_TEAM void rb_give_element(const rb_norm_row *row, int64_t j, double value) {
    const rb_norm_job *job = row->job;
    rb_store_real(job->type, job->out, row->written + rb_offset_along(&job->written.reduced, j),
                  value);
}

RB_TEAM void rb_give_statistic(const rb_norm_row *row, void *array, double value) {
    if (array && rb_team_rank() == 0) {
        rb_store_real(row->job->real, array, row->number, value);
    }
}

RB_TEAM double rb_saved(const rb_norm_row *row, const void *array) {
    return array ? rb_load_real(row->job->real, array, row->number) : 0;
}

/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares `j` */
#define RB_FOR_OWN(j, count) for (int64_t j = rb_team_rank(); j < (count); j += rb_team_size())

RB_TEAM void rb_softmax_row(const rb_norm_row *row) {
    const rb_norm_job *job = row->job;
    double top = -HUGE_VAL, log_sum = 0;
    if (job->saved_lse) {
        top = rb_saved(row, job->saved_lse);
    } else {
        RB_FOR_OWN(j, row->length) {
            top = fmax(top, rb_element_at(row, job->x, j));
        }
        top = rb_team_max(top);
        rb_sum sum = 0;
        RB_FOR_OWN(j, row->length) {
            sum += exp(rb_element_at(row, job->x, j) - top);
        }
        log_sum = log(rb_team_sum(sum));
    }
    const int64_t target = job->has_targets ? job->targets[row->number] : 0;
    if (job->loss) {
        rb_give_statistic(row, job->loss,
                          target < 0 ? 0 : top - rb_element_at(row, job->x, target) + log_sum);
        rb_give_statistic(row, job->lse, top + log_sum);
    }
    const double dy = job->dy ? rb_saved(row, job->dy) : 1;
    RB_FOR_OWN(j, job->out ? row->length : 0) {
        const double logarithm = rb_element_at(row, job->x, j) - top - log_sum;
        const double hit = job->has_targets && j == target;
        rb_give_element(
            row, j, job->is_logarithm ? logarithm : (target < 0 ? 0 : (exp(logarithm) - hit) * dy));
    }
}

RB_TEAM void rb_softmax_backward_row(const rb_norm_row *row) {
    const rb_norm_job *job = row->job;
    rb_sum own = 0;
    RB_FOR_OWN(j, row->length) {
        own += rb_element_at(row, job->dy, j) *
               (job->is_logarithm ? 1 : rb_element_at(row, job->y, j));
    }
    const double sum = rb_team_sum(own);
    RB_FOR_OWN(j, row->length) {
        const double dy = rb_element_at(row, job->dy, j), y = rb_element_at(row, job->y, j);
        rb_give_element(row, j, job->is_logarithm ? dy - exp(y) * sum : y * (dy - sum));
    }
}

RB_TEAM void rb_norm_forward_row(const rb_norm_row *row) {
    const rb_norm_job *job = row->job;
    const double count = (double)row->length;
    /* Taking the first element from each keeps a large mean from rounding the sum. */
    const double first = job->is_centred ? rb_element_at(row, job->x, 0) : 0;
    rb_sum sum = 0, squares = 0;
    RB_FOR_OWN(j, job->is_centred ? row->length : 0) {
        sum += rb_element_at(row, job->x, j) - first;
    }
    const double mean = first + rb_team_sum(sum) / count;
    RB_FOR_OWN(j, row->length) {
        const double deviation = rb_element_at(row, job->x, j) - mean;
        squares += deviation * deviation;
    }
    const double rstd = 1 / sqrt(rb_team_sum(squares) / count + job->eps);
    rb_give_statistic(row, job->mean, mean);
    rb_give_statistic(row, job->rstd, rstd);
    RB_FOR_OWN(j, row->length) {
        const double hat = (rb_element_at(row, job->x, j) - mean) * rstd;
        rb_give_element(row, j,
                        hat * rb_weight_at(row, job->weight, j) + rb_weight_at(row, job->bias, j));
    }
}

RB_TEAM double rb_normalized(const rb_norm_row *row, int64_t j) {
    const rb_norm_job *job = row->job;
    return (rb_element_at(row, job->x, j) - rb_saved(row, job->saved_mean)) *
           rb_saved(row, job->saved_rstd);
}

RB_TEAM void rb_norm_backward_row(const rb_norm_row *row) {
    const rb_norm_job *job = row->job;
    rb_sum plain = 0, weighted = 0;
    RB_FOR_OWN(j, row->length) {
        const double g = rb_element_at(row, job->dy, j) * rb_weight_at(row, job->weight, j);
        plain += job->is_centred ? g : 0;
        weighted += g * rb_normalized(row, j);
    }
    const double mean = rb_team_sum(plain) / (double)row->length;
    const double along = rb_team_sum(weighted) / (double)row->length;
    RB_FOR_OWN(j, row->length) {
        const double g = rb_element_at(row, job->dy, j) * rb_weight_at(row, job->weight, j);
        rb_give_element(
            row, j, (g - mean - rb_normalized(row, j) * along) * rb_saved(row, job->saved_rstd));
    }
}

RB_TEAM void rb_do_norm_row(const rb_norm_job *job, int64_t number) {
    const rb_norm_row row = rb_row_of_job(job, number);
    if (job->has_weights && job->is_backward) {
        rb_norm_backward_row(&row);
    } else if (job->has_weights) {
        rb_norm_forward_row(&row);
    } else if (job->is_backward && !job->has_targets) {
        rb_softmax_backward_row(&row);
    } else {
        rb_softmax_row(&row);
    }
}

/* The gradients of one weight and its bias, from all the elements that share them. */
RB_TEAM void rb_do_weight(const rb_norm_job *job, int64_t weight) {
    const int64_t each = job->read.length / job->sharing;
    rb_sum dweight = 0, dbias = 0;
    RB_FOR_OWN(term, job->read.rows / job->groups * job->sharing) {
        const rb_norm_row row =
            rb_row_of_job(job, term / job->sharing * job->groups + weight / each);
        const int64_t j = weight % each * job->sharing + term % job->sharing;
        const double dy = rb_element_at(&row, job->dy, j);
        dweight += dy * rb_normalized(&row, j);
        dbias += dy;
    }
    const double totals[] = {rb_team_sum(dweight), rb_team_sum(dbias)};
    if (rb_team_rank() == 0) {
        rb_store_real(job->weight_type, job->dweight, weight, totals[0]);
    }
    if (rb_team_rank() == 0 && job->dbias) {
        rb_store_real(job->weight_type, job->dbias, weight, totals[1]);
    }
}
