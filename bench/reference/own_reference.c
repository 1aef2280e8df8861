#include "reference/own_reference.h"

#include "support/float_state.h"
#include "support/memory.h"

#include <stdlib.h>

enum { WORTH_THREADS = 1 << 13 };

static void answer_row(const rb_problem *problem, rb_position end, char *value, double *scales) {
    const rb_user_op *user = problem->operation->user;
    char *elements = rb_allocate((size_t)end.j, (size_t)user->element.size);
    for (int64_t j = 0; j < end.j; j++) {
        rb_read_element(problem, rb_shape_element(&problem->shape, (rb_position){end.row, j}),
                        elements + j * user->element.size);
    }
    user->hooks->oracle->reference(value, elements, end.j);
    free(elements);
    for (int64_t field = 0; field < user->result.fields; field++) {
        const uint64_t bits = rb_load_field(&user->result, value, NULL, 0, field);
        const double magnitude = fabs(rb_real_of(user->result.type[field], bits));
        scales[field] = isfinite(magnitude) ? fmax(scales[field], magnitude) : scales[field];
    }
}

void rb_apply_own_reference(const rb_problem *problem, const rb_answers *answers) {
    const rb_layout *layout = &problem->operation->user->result;
#pragma omp parallel if (problem->shape.n > WORTH_THREADS)
    {
        rb_reset_thread_floats();
#pragma omp for
        for (int64_t at = 0; at < answers->count; at++) {
            const rb_position end = rb_shape_output_end(&problem->shape, answers->first + at);
            if ((end.j & (end.j - 1)) == 0 ||
                end.j == rb_shape_row_length(&problem->shape, end.row)) {
                answer_row(problem, end, answers->values + at * layout->size,
                           answers->scales + at * layout->fields);
            }
        }
    }
}
