#include "sweep/problems.h"

#include "check/names.h"
#include "check/rows.h"

#include <inttypes.h>
#include <stdlib.h>

rb_numbers rb_task_types(const rb_axes *axes, const rb_task *task) {
    static int64_t each_type[RB_TYPE_COUNT] = {RB_TYPE_TABLE(RB_TYPE_CONSTANT, )};
    return task->user ? (rb_numbers){&each_type[task->user->element.type[0]], 1} : axes->types;
}

size_t rb_launch_count(const rb_axes *axes, uint32_t flags) {
    return (flags & RB_TAKES_BLOCK ? axes->blocks.count : 1) *
           (flags & RB_TAKES_GRID ? axes->grids.count : 1) *
           (flags & RB_TAKES_ITEMS ? axes->items.count : 1);
}

static int32_t take_digit(const rb_numbers *axis, bool taken, size_t *number) {
    if (!taken) {
        return 0;
    }
    const int64_t value = axis->items[*number % axis->count];
    *number /= axis->count;
    return (int32_t)value;
}

rb_launch rb_launch_at(const rb_axes *axes, uint32_t flags, size_t number) {
    rb_launch launch;
    launch.items = take_digit(&axes->items, flags & RB_TAKES_ITEMS, &number);
    launch.grid = take_digit(&axes->grids, flags & RB_TAKES_GRID, &number);
    launch.block = take_digit(&axes->blocks, flags & RB_TAKES_BLOCK, &number);
    return launch;
}

static int64_t elements_in_file(const rb_axes *axes, const rb_task *task, rb_type type) {
    const int64_t fields = task->user ? task->user->element.fields : 1;
    if (axes->file->type != type || axes->file->count % fields != 0) {
        rb_fail(RB_EXIT_USAGE,
                "%s holds %" PRId64 " of %s, but an element of %s is %" PRId64 " of %s",
                axes->given.input, axes->file->count, rb_type_names[axes->file->type], task->name,
                fields, rb_type_names[type]);
    }
    return axes->file->count / fields;
}

rb_problem rb_make_problem(const rb_axes *axes, const rb_task *task, rb_type type, int64_t n,
                           const rb_segment *segment) {
    rb_problem problem = {.recipe = {.type = type, .seed = rb_random_at(axes->given.seed, 0)},
                          .file = axes->file,
                          .op = task->op,
                          .user = task->user,
                          .shape = task->is_scan ? RB_SCAN : RB_WHOLE};
    n = axes->file ? elements_in_file(axes, task, type) : n;
    if (segment) {
        problem.shape = segment->shape;
        problem.row_length = segment->length;
        problem.ragged = segment->listed;
    }
    if (problem.ragged) {
        const int64_t end = problem.ragged->offsets[problem.ragged->count];
        if (end != n && (axes->file || axes->given.sizes)) {
            rb_fail(RB_EXIT_USAGE,
                    "the offsets in %s end at %" PRId64 ", but there are %" PRId64 " elements",
                    segment->argument, end, n);
        }
        n = end;
    }
    rb_problem_resize(&problem, n);
    return problem;
}

void rb_generate_rows(rb_problem *problem, const rb_segment *segment, rb_rows *storage) {
    if (segment && segment->shape == RB_RAGGED && !segment->listed) {
        free(storage->offsets);
        *storage = rb_skewed_rows(problem->n, segment->length, problem->recipe.seed);
        problem->ragged = storage;
    }
}
