#include "run/worker.h"

#include "cases/problems.h"
#include "check/contexts.h"
#include "process/supervisor.h"
#include "run/measuring.h"
#include "run/proving.h"

static void work_input(rb_worker *self, const rb_sweep_input *input, rb_row_storage *rows) {
    bool due = false;
    bool unproved = false;
    for (size_t number = input->first_case; number < input->end_case; number++) {
        due |= rb_case_is_due(self->sweep, &self->sweep->cases.items[number]);
        unproved |= rb_case_awaits_proof(self->sweep, &self->sweep->cases.items[number]);
    }
    rb_problem problem = input->problem;
    if (!due && !unproved) {
        return;
    }
    /* Ahead of anything that takes time or host memory in proportion to the size. */
    if (!rb_may_fit(&problem, self->stage.info->memory_bytes)) {
        rb_stage_or_skip(self, input, NULL, 0);
        return;
    }
    rb_worker_leave();
    rb_generate_rows(&problem, input->segment, &input->keys, rows);
    if (due) {
        rb_measure_input(self, input, &problem);
    }
    rb_prove_input(self, input, &problem);
}

void rb_work_round(rb_sweep *sweep) {
    rb_row_storage rows = {0};
    rb_worker self = {.sweep = sweep,
                      .stage = rb_open_stage(&sweep->request->target),
                      .shuffle =
                          rb_random_at(sweep->request->given.seed, (uint64_t)sweep->round + 1)};
    if (!sweep->profile) {
        rb_warm_up(self.stage.device);
    }
    for (size_t i = 0; i < sweep->inputs.count; i++) {
        work_input(&self, &sweep->inputs.items[i], &rows);
    }
    rb_worker_resume();
    rb_close_contexts(self.stage.device);
    rb_worker_leave();
    rb_watch_free(&self.timed);
    rb_watch_free(&self.audited);
    rb_stage_free(&self.stage);
    rb_free_rows(&rows);
}
