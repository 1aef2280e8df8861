#include "cli/analysis/selection.h"

#include "analyze/cases/doubt.h"
#include "analyze/cases/timestamp.h"
#include "cli/analysis/arguments.h"
#include "table/read/shape_cells.h"

#include <stdlib.h>

/* `ends` has the end of each file's rows, before and after. */
static void keep_rows(rb_table *table, const bool *kept, size_t *ends, size_t files) {
    table->count = 0;
    for (size_t file = 0, read = 0; file < files; file++) {
        for (; read < ends[file]; read++) {
            if (kept[read]) {
                table->items[table->count++] = table->items[read];
            }
        }
        ends[file] = table->count;
    }
}

void rb_select_rows(rb_table *table, rb_conditions conditions, const char *path) {
    size_t end = table->count;
    keep_rows(table, rb_match_rows(table, conditions, path), &end, 1);
}

rb_table rb_read_selection(rb_strings paths, const rb_filter *filter, size_t *ends) {
    if (paths.count == 0) {
        rb_fail(RB_EXIT_USAGE, "name a results file, as `reducebench run` writes them");
    }
    const rb_conditions conditions = rb_parse_filter(filter);
    rb_table table = {0};
    ends = ends ? ends : rb_keep(rb_allocate(paths.count, sizeof *ends));
    for (size_t i = 0; i < paths.count; i++) {
        rb_read_results(&table, paths.items[i]);
        ends[i] = table.count;
    }
    if (table.count == 0) {
        rb_fail(RB_EXIT_USAGE, "%s has a header but no rows", paths.items[0]);
    }
    rb_infer_strides(table.items, table.count, table.items, table.count);
    /* Before the filter, which may drop the row that shows a failure. */
    rb_share_doubts(table.items, table.count);
    const char *source = paths.count == 1 ? paths.items[0] : "the files";
    keep_rows(&table, rb_match_rows(&table, conditions, source), ends, paths.count);
    rb_error error;
    if (!rb_check_timestamps(table.items, table.count, &error)) {
        rb_fail(RB_EXIT_USAGE, "%s", error.message);
    }
    return table;
}
