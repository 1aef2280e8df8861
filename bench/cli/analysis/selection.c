#include "cli/analysis/selection.h"

#include "analyze/doubt.h"
#include "cli/analysis/arguments.h"

#include <stdlib.h>
#include <string.h>

static bool allows(const char *wanted, const char *value) {
    return !wanted || strcmp(wanted, value) == 0;
}

static bool keeps(const rb_filter *filter, const rb_row *row) {
    return (!filter->device || strcasestr(row->device, filter->device)) &&
           allows(filter->type, row->type) && allows(filter->op, row->op) &&
           allows(filter->data, row->data) && allows(filter->segment, row->segment) &&
           allows(filter->mode, row->mode) &&
           (!filter->offset || strtoll(filter->offset, NULL, 10) == row->offset);
}

rb_table rb_read_selection(rb_strings paths, const rb_filter *filter, size_t *ends) {
    if (paths.count == 0) {
        rb_fail(RB_EXIT_USAGE, "name a results file, as `reducebench run` writes them");
    }
    (void)rb_integer_option("offset", filter->offset, 0, 0, INT64_MAX);
    rb_table table = {0};
    size_t *read_ends = rb_allocate(paths.count, sizeof *read_ends);
    for (size_t i = 0; i < paths.count; i++) {
        rb_read_results(&table, paths.items[i]);
        read_ends[i] = table.count;
    }
    /* Before the filter, which may drop the row that shows a failure. */
    rb_share_doubts(table.items, table.count);
    size_t kept = 0, read = 0;
    for (size_t i = 0; i < paths.count; i++) {
        for (; read < read_ends[i]; read++) {
            if (keeps(filter, &table.items[read])) {
                table.items[kept++] = table.items[read];
            }
        }
        if (ends) {
            ends[i] = kept;
        }
    }
    free(read_ends);
    if (read == 0) {
        rb_fail(RB_EXIT_USAGE, "%s has a header but no rows", paths.items[0]);
    }
    if (kept == 0) {
        rb_fail(RB_EXIT_USAGE, "none of the %zu rows matches the options given", read);
    }
    table.count = kept;
    return table;
}
