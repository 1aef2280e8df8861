#include "table/row.h"

#include "table/columns.h"

#include <math.h>
#include <string.h>

const char *const rb_status_names[RB_STATUS_COUNT] = {"ok",      "inaccurate", "skipped", "wrong",
                                                      "crashed", "timeout",    "limit"};

rb_row rb_empty_row(void) {
    rb_row row = {0};
    for (size_t i = 0; i < rb_column_count; i++) {
        void *cell = (char *)&row + rb_columns[i].offset;
        switch (rb_columns[i].kind) {
        case RB_CELL_TEXT:
        case RB_CELL_DECIMAL: *(const char **)cell = ""; break;
        case RB_CELL_INTEGER: *(int64_t *)cell = RB_ABSENT; break;
        case RB_CELL_REAL: *(double *)cell = NAN; break;
        default: break;
        }
    }
    return row;
}

static bool left_to_strategy(const char *axis) {
    return !*axis || strcmp(axis, "auto") == 0;
}

bool rb_row_has_own_launch(const rb_row *row) {
    return left_to_strategy(row->block) && left_to_strategy(row->grid) &&
           left_to_strategy(row->items);
}

const char *rb_baseline_name(const rb_row *row) {
    return strcmp(row->backend, "cpu") == 0 ? "cpu-serial" : "cub";
}

const char *rb_ceiling_name(const rb_row *row) {
    const char *suffix = strrchr(row->op, '-');
    const bool scan = strcmp(row->op, "cumsum") == 0 || (suffix && strcmp(suffix, "-scan") == 0);
    return scan ? "copy-ceiling" : "read-ceiling";
}
