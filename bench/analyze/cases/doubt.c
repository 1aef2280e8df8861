#include "analyze/cases/doubt.h"

#include "analyze/cases/group.h"
#include "table/read/rounds.h"

static int input_order(const rb_row *a, const rb_row *b) {
    int order = RB_ORDER(a->n, b->n);
    RB_THEN(order, rb_group_order(a, b));
    return order ? order : rb_run_order(a, b);
}

/* The rows are one run's, of one input and mode. */
static void fill_in_ceiling(rb_row **rows, size_t count) {
    double quickest_built_in_us = INFINITY;
    for (size_t i = 0; i < count; i++) {
        if (rb_row_is_result(rows[i]) && rows[i]->time_us < quickest_built_in_us &&
            !*rows[i]->build && !rb_row_doubt(rows[i]) && rows[i]->plugin == RB_NO) {
            quickest_built_in_us = rows[i]->time_us;
        }
    }
    double ceiling_us = NAN;
    for (size_t i = 0; i < count; i++) {
        rb_row *row = rows[i];
        if (row->status != RB_LIMIT || strcmp(row->strategy, rb_ceiling_name(row)) != 0 ||
            rb_row_is_disturbed(row)) {
            continue;
        }
        /* Other work only ever adds time, so the fastest round raises the fewest false doubts. */
        const double least_us = rb_range_of_rounds(row).least;
        if (!rb_is_far_beyond(fmin(quickest_built_in_us, least_us), row->time_us)) {
            ceiling_us = fmin(ceiling_us, least_us);
        } else if (rb_row_has_own_launch(row)) {
            row->note = "disturbed: a built-in strategy, or one of its own rounds, was far quicker";
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (rb_row_has_time(rows[i]) && isnan(rows[i]->ceiling_us)) {
            rows[i]->ceiling_us = ceiling_us;
        }
    }
}

void rb_fill_in_ceilings(rb_rows rows) {
    rb_row_list rest = rb_sorted_rows(rows, input_order), same;
    while ((same = rb_take_equal_rows(&rest, input_order)).count) {
        fill_in_ceiling((rb_row **)same.items, same.count);
    }
}

/* A built-in strategy has no hash, and goes by the program's commit. */
static int build_order(const rb_row *a, const rb_row *b) {
    int order = strcmp(a->strategy, b->strategy);
    RB_THEN(order, strcmp(a->build, b->build));
    order = order || *a->build ? order : strcmp(a->commit, b->commit);
    RB_THEN(order, strcmp(a->backend, b->backend));
    return order ? order : strcmp(a->device, b->device);
}

bool rb_inherits_failure(const rb_row *row, const rb_row *other) {
    return !*row->battery && rb_row_failed_battery(other) && build_order(row, other) == 0;
}

static int build_and_params_order(const rb_row *a, const rb_row *b) {
    const int order = build_order(a, b);
    return order ? order : strcmp(a->params, b->params);
}

static int build_group_and_run_order(const rb_row *a, const rb_row *b) {
    int order = build_order(a, b);
    RB_THEN(order, rb_group_order(a, b));
    return order ? order : rb_run_order(a, b);
}

void rb_share_doubts(rb_rows rows) {
    rb_row_list failed = {0}, too_fast = {0};
    RB_EACH_AT(row, rows) {
        rb_row_list *list = rb_row_failed_battery(row) ? &failed : &too_fast;
        if (rb_row_doubt(row)) {
            RB_ADD(list, row);
        }
    }
    rb_sort_rows(failed, build_and_params_order);
    rb_sort_rows(too_fast, build_group_and_run_order);
    RB_EACH_AT(row, rows) {
        /* A race can pass the battery by luck, so a pass does not clear a hashed build. It does
         * clear one without a hash, whose source may have been mended since; and it clears a
         * variant of its siblings' failures. */
        const bool is_cleared = !*row->build && *row->battery;
        if (!is_cleared &&
            rb_find_row(failed, row, *row->battery ? build_and_params_order : build_order)) {
            row->shared_doubt = "failed the battery in another run";
        } else if (rb_find_row(too_fast, row, build_group_and_run_order)) {
            row->shared_doubt = "far beyond the ceiling in another case";
        }
    }
}

const char *rb_row_state(const rb_row *row) {
    return rb_row_is_doubted(row) ? rb_row_doubt(row) : rb_status_names[row->status];
}

bool rb_any_partial(rb_rows rows) {
    RB_EACH_AT(row, rows) {
        if (row->partial == RB_YES) {
            return true;
        }
    }
    return false;
}
