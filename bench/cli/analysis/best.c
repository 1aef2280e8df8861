#include "analyze/rank/best.h"
#include "cli/analysis/arguments.h"

#include <float.h>

static const char usage[] =
    "Usage: reducebench best [OPTIONS] RESULTS.csv...\n\n"
    "Names the best strategy and settings for each size range and each tensor.";

static int by_lookup_key(const void *first, const void *second) {
    rb_row a = *((const rb_group *)first)->first, b = *((const rb_group *)second)->first;
    a.data = b.data;
    a.offset = b.offset;
    return rb_group_order(&a, &b);
}

/* The header's lookup takes no device, kind of data or offset. */
static void refuse_ambiguous_header(rb_groups groups) {
    rb_group *sorted = rb_arena_allocate(groups.count, sizeof *sorted);
    memcpy(sorted, groups.items, groups.count * sizeof *sorted);
    qsort(sorted, groups.count, sizeof *sorted, by_lookup_key);
    unsigned columns = 0;
    for (size_t i = 1; i < groups.count; i++) {
        const unsigned differing = rb_differing_columns(sorted[i - 1].first, sorted[i].first);
        columns |= by_lookup_key(&sorted[i - 1], &sorted[i]) ? differing & RB_BY_DEVICE : differing;
    }
    if (columns) {
        rb_fail(RB_EXIT_USAGE, "a header holds one answer for each reduction: choose one with --%s",
                columns & RB_BY_DEVICE ? "device"
                : columns & RB_BY_DATA ? "data"
                                       : "offsets");
    }
}

rb_exit rb_best_command(int argc, char **argv) {
    rb_best_options settings = RB_BEST_DEFAULTS;
    rb_filter filter = {0};
    const char *max_error = NULL, *max_ulp = NULL, *threshold = NULL, *format = NULL, *output = "-";
    const rb_option options[] = {
        {"deterministic", NULL, "only strategies that give the same bits every time",
         .flag = &settings.deterministic},
        {"max-error", "X", "only results with at most this relative error", .text = &max_error},
        {"max-ulp", "N", "only results at most so many ULP off", .text = &max_ulp},
        {"own-launch", NULL, "only each strategy's own launch shape and parameters",
         .flag = &settings.own_launch},
        {"threshold", "PERCENT", "times this near are a tie (default 1)", .text = &threshold},
        {"format", "NAME", "text (default), or header for C", .text = &format},
        RB_OUTPUT_OPTION(output),
        {0},
    };
    const rb_strings paths = rb_parse_arguments(argc, argv, usage, options, &filter);
    settings.max_rel_error = rb_real_option("max-error", max_error, INFINITY, 0, DBL_MAX);
    settings.max_ulp_error = rb_real_option("max-ulp", max_ulp, INFINITY, 0, DBL_MAX);
    settings.threshold = rb_threshold_option(threshold, settings.threshold);
    const bool header = rb_format_option(format, RB_STRINGS("text", "header")) == 1;

    const rb_groups groups = rb_group_rows(rb_read_selection(paths, &filter).all);
    if (header) {
        refuse_ambiguous_header(groups);
    }
    rb_output_file file = rb_output_open(output);
    const bool found =
        (header ? rb_write_best_header : rb_write_best_text)(file.stream, groups, settings);
    if (found) {
        rb_output_commit(&file);
    } else {
        rb_output_abandon(&file);
        rb_notice("no strategy qualifies at any size");
    }
    return found ? RB_EXIT_OK : RB_EXIT_FINDING;
}
