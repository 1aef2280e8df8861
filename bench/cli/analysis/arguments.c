#include "cli/analysis/arguments.h"

#include "analyze/cases/doubt.h"
#include "analyze/cases/timestamp.h"
#include "report/figures/strategy_styles.h"
#include "table/read/shape_cells.h"

#include <string.h>
#include <strings.h>

rb_strings rb_parse_arguments(int argc, char **argv, const char *usage, const rb_option *options,
                              rb_filter *filter) {
    const rb_strings paths =
        rb_parse_options(argc, argv, usage, filter ? rb_with_filter(options, filter) : options);
    rb_keep((void *)paths.items);
    if (filter) {
        rb_parse_filter(filter);
    }
    if (paths.count == 0) {
        rb_fail(RB_EXIT_USAGE, "name a results file, as `reducebench run` writes them");
    }
    return paths;
}

double rb_threshold_option(const char *text, double fallback) {
    if (!text) {
        return fallback;
    }
    const size_t length = strlen(text);
    const char *number = rb_text("%.*s", (int)length - (length && text[length - 1] == '%'), text);
    const double percent = rb_real_option("threshold", number, 0, 0, 1000);
    if (percent < 0.1) {
        rb_fail(RB_EXIT_USAGE, "--threshold is in percent, and at least 0.1: write 2 for 2%%");
    }
    return percent / 100;
}

size_t rb_format_option(const char *text, rb_strings names) {
    for (size_t i = 0; i < names.count; i++) {
        if (!text || strcasecmp(text, names.items[i]) == 0) {
            return i;
        }
    }
    rb_fail(RB_EXIT_USAGE, "--format: '%s' is not one of %s", text, rb_join(", ", names));
}

rb_files rb_read_files(rb_strings paths) {
    rb_table *table = rb_arena_allocate(1, sizeof *table);
    rb_files files = {0};
    RB_EACH(path, paths) {
        const size_t before = table->count;
        rb_error error;
        if (!rb_table_read(table, path, &error)) {
            rb_fail(RB_EXIT_USAGE, "%s", error.message);
        }
        RB_ADD(&files, (rb_file){path, {NULL, table->count - before}});
    }
    /* The rows move while the table grows. */
    files.all = (rb_rows){table->items, table->count};
    for (size_t i = 0, first = 0; i < files.count && first < table->count;
         first += files.items[i++].rows.count) {
        files.items[i].rows.items = &table->items[first];
    }
    return files;
}

rb_files rb_read_results(rb_strings paths) {
    const rb_files files = rb_read_files(paths);
    /* Older files lack the column `plugin`. An unknown name without a hash may be either. */
    RB_EACH_AT(row, files.all) {
        if (row->plugin == RB_UNKNOWN) {
            row->plugin = rb_has_fixed_style(row->strategy) ? RB_NO
                          : *row->build                     ? RB_YES
                                                            : RB_UNKNOWN;
        }
    }
    RB_EACH_AT(file, files) {
        rb_fill_in_ceilings(file->rows);
        if (rb_any_partial(file->rows)) {
            rb_notice("the run in %s " RB_PARTIAL_TEXT, file->path);
        }
    }
    return files;
}

rb_files rb_read_selection(rb_strings paths, const rb_filter *filter) {
    rb_files files = rb_read_results(paths);
    if (files.all.count == 0) {
        rb_fail(RB_EXIT_USAGE, "%s has a header but no rows", paths.items[0]);
    }
    rb_infer_strides(files.all.items, files.all.count, files.all.items, files.all.count);
    /* Before the filter, which may drop the row that shows a failure. */
    rb_share_doubts(files.all);
    rb_apply_filter(filter, &files);
    rb_error error;
    if (!rb_check_timestamps(files.all, &error)) {
        rb_fail(RB_EXIT_USAGE, "%s", error.message);
    }
    return files;
}
