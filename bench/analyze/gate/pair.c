#include "analyze/gate/pair.h"

static const rb_row *chosen_row(rb_row_list size, const char *strategy) {
    RB_EACH(row, size) {
        if (rb_status_is_finding(row->status) && strcmp(row->strategy, strategy) == 0) {
            return row;
        }
    }
    return rb_strategy_row(size, strategy);
}

static bool take_rows(const rb_group *group, rb_row_list rows, const char *strategy, const char *as,
                      rb_rows *side) {
    bool found = false;
    const rb_row *chosen = NULL;
    for (size_t i = 0; i < rows.count; i++) {
        rb_row row = *rows.items[i];
        if (i == 0 || row.n != rows.items[i - 1]->n) {
            chosen = chosen_row(rb_rows_of_size(group, row.n), strategy);
        }
        if (row.status == RB_LIMIT) {
            RB_ADD(side, row);
        } else if (chosen && rb_strategy_order(chosen, &row) == 0) {
            row.strategy = as;
            row.block = row.grid = row.items = row.params = "";
            RB_ADD(side, row);
            found = true;
        }
    }
    return found;
}

bool rb_take_side(rb_groups groups, const char *strategy, const char *as, rb_rows *side) {
    bool found = false;
    RB_EACH_AT(group, groups) {
        found |= take_rows(group, group->rows, strategy, as, side);
        take_rows(group, group->replaced, strategy, as, side);
    }
    return found;
}
