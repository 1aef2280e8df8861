#include "cli/analysis/arguments.h"

#include "analyze/cases/doubt.h"
#include "analyze/gate/compare.h"
#include "cli/options.h"
#include "report/figures/strategy_styles.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

double rb_threshold_option(const char *text) {
    if (!text) {
        return RB_DEFAULT_THRESHOLD;
    }
    const size_t length = strlen(text);
    char *number = rb_format("%.*s", (int)length - (length && text[length - 1] == '%'), text);
    const double percent = rb_real_option("threshold", number, 0, 0, 1000);
    free(number);
    if (percent < 0.1) {
        rb_fail(RB_EXIT_USAGE, "--threshold is in percent, and at least 0.1: write 2 for 2%%");
    }
    return percent / 100;
}

size_t rb_format_option(const char *text, const char *const *names, size_t count) {
    char list[128] = "";
    for (size_t i = 0; i < count; i++) {
        if (!text || strcasecmp(text, names[i]) == 0) {
            return i;
        }
        snprintf(list + strlen(list), sizeof list - strlen(list), "%s%s", i ? ", " : "", names[i]);
    }
    rb_fail(RB_EXIT_USAGE, "--format: '%s' is not one of %s", text, list);
}

void rb_read_rows(rb_table *table, const char *path) {
    rb_error error;
    if (!rb_table_read(table, path, &error)) {
        rb_fail(RB_EXIT_USAGE, "%s", error.message);
    }
}

/* Older files lack the column `plugin`. An unknown name without a hash may be either. */
static void fill_in_origins(rb_row *rows, size_t count) {
    for (rb_row *row = rows; row < rows + count; row++) {
        if (row->plugin == RB_UNKNOWN) {
            row->plugin = rb_has_fixed_style(row->strategy) ? RB_NO
                          : *row->build                     ? RB_YES
                                                            : RB_UNKNOWN;
        }
    }
}

void rb_read_results(rb_table *table, const char *path) {
    const size_t start = table->count;
    rb_read_rows(table, path);
    if (table->count == start) {
        return;
    }
    fill_in_origins(table->items + start, table->count - start);
    rb_fill_in_ceilings(table->items + start, table->count - start);
    if (rb_any_partial(table->items + start, table->count - start)) {
        rb_notice("the run in %s " RB_PARTIAL_TEXT, path);
    }
}
