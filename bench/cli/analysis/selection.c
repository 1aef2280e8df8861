#include "cli/analysis/selection.h"

#include <sys/stat.h>

rb_table rb_read_selection(rb_strings paths, const rb_workload_filter *filter, size_t *ends) {
    if (paths.count == 0) {
        rb_fail(RB_EXIT_USAGE, "name a results file, as `reducebench run` writes them");
    }
    (void)rb_integer_option("offset", filter->offset, 0, 0, INT64_MAX);
    rb_table table = {0};
    size_t kept = 0, read = 0;
    for (size_t i = 0; i < paths.count; i++) {
        const size_t start = table.count;
        rb_error error;
        if (!rb_table_read(&table, paths.items[i], &error)) {
            rb_fail(RB_EXIT_USAGE, "%s", error.message);
        }
        for (size_t j = start; j < table.count; j++, read++) {
            if (rb_filter_keeps(filter, &table.items[j])) {
                table.items[kept++] = table.items[j];
            }
        }
        if (ends) {
            ends[i] = kept;
        }
    }
    if (read == 0) {
        rb_fail(RB_EXIT_USAGE, "%s has a header but no rows", paths.items[0]);
    }
    if (kept == 0) {
        rb_fail(RB_EXIT_USAGE, "none of the %zu rows matches the options given", read);
    }
    table.count = kept;
    return table;
}

void rb_refuse_overwriting(rb_strings paths, const char *output) {
    struct stat target, input;
    for (size_t i = 0; i < paths.count; i++) {
        if (stat(output, &target) == 0 && stat(paths.items[i], &input) == 0 &&
            S_ISREG(input.st_mode) && input.st_dev == target.st_dev &&
            input.st_ino == target.st_ino) {
            rb_fail(RB_EXIT_USAGE, "-o %s would replace the results themselves", output);
        }
    }
}
