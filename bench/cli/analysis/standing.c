#include "analyze/rank/standing.h"
#include "analyze/rank/statistic.h"
#include "cli/analysis/arguments.h"
#include "cli/analysis/selection.h"
#include "cli/commands.h"
#include "options/lists.h"
#include "support/output_file.h"

#include <fnmatch.h>
#include <stdlib.h>

static const char usage[] =
    "Usage: reducebench standing [OPTIONS] RESULTS.csv...\n\n"
    "Sets one strategy against the fastest of its rivals on each case: where it wins, where it\n"
    "loses, by how much and to whom.";

enum { TEXT, MARKDOWN };
static const char *const format_names[] = {"text", "markdown"};

static const char *only_plug_in(const rb_groups *groups) {
    const rb_strings names = rb_plug_in_names(groups->items, groups->count);
    rb_keep((void *)names.items);
    if (names.count != 1) {
        rb_fail(RB_EXIT_USAGE, "the results have %s plug-in, so name a strategy with --of",
                names.count ? "more than one" : "no");
    }
    return names.items[0];
}

static bool has_strategy(const rb_table *table, const char *name, bool is_glob) {
    for (size_t i = 0; i < table->count; i++) {
        const char *strategy = table->items[i].strategy;
        if (is_glob ? fnmatch(name, strategy, 0) == 0 : strcmp(name, strategy) == 0) {
            return true;
        }
    }
    return false;
}

/* A rival that is quietly absent would flatter the strategy. */
static void note_absent_rivals(const rb_table *table, rb_strings patterns) {
    for (size_t i = 0; i < patterns.count; i++) {
        if (!has_strategy(table, patterns.items[i], true)) {
            rb_notice("--against: no row is of '%s'", patterns.items[i]);
        }
    }
}

/* Keeps those in the mode that ranks: a mean over several modes would describe no program. */
static void keep_ranking_mode(rb_inputs *inputs) {
    const char *mode = inputs->items->first->mode;
    for (size_t i = 1; i < inputs->count; i++) {
        const char *other = inputs->items[i].first->mode;
        mode = rb_name_order(other, mode) < 0 ? other : mode;
    }
    size_t kept = 0;
    for (size_t i = 0; i < inputs->count; i++) {
        if (strcmp(inputs->items[i].first->mode, mode) == 0) {
            inputs->items[kept++] = inputs->items[i];
        }
    }
    if (kept < inputs->count) {
        rb_notice("this is for %s mode; --modes chooses others", mode);
    }
    inputs->count = kept;
}

static void write_cases(FILE *stream, const rb_standing *standing, bool only_losses,
                        size_t format) {
    rb_standing listed = {0};
    for (size_t i = 0; i < standing->count; i++) {
        const rb_result result = standing->items[i].result;
        if (!only_losses || (result >= RB_LOSES && result != RB_UNOPPOSED)) {
            RB_APPEND(&listed, standing->items[i]);
        }
    }
    if (format == TEXT) {
        rb_write_tally(stream, standing);
    }
    rb_grid grid = rb_match_grid(&listed, listed.count);
    if (listed.count > 0) {
        (format == TEXT ? rb_write_grid_text : rb_write_grid_markdown)(stream, &grid);
    }
    rb_grid_free(&grid);
    free(listed.items);
}

rb_exit rb_standing_command(int argc, char **argv) {
    rb_rivals rivals = {.options = RB_BEST_DEFAULTS};
    rb_filter filter = {0};
    const char *strategy = NULL, *against = NULL, *threshold = NULL, *figure = NULL;
    const char *format_name = NULL, *output = "-";
    bool only_losses = false;
    const rb_option options[] = {
        {"of", "NAME", "the strategy (default: the plug-in)", .text = &strategy},
        {"against", "LIST", "its rivals, as names or globs (default: all)", .text = &against},
        {"allow-inaccurate", NULL, "count a rival's time even if its result was inaccurate",
         .flag = &rivals.options.allow_inaccurate},
        {"own-launch", NULL, "only each strategy's own launch shape and parameters",
         .flag = &rivals.options.own_launch},
        {"threshold", "PERCENT", "times this near are a tie (default 1)", .text = &threshold},
        {"strict", NULL, "nothing else is a tie, even within the noise",
         .flag = &rivals.options.strict},
        RB_FILTER_OPTIONS(filter),
        {"losses", NULL, "list only the cases that it loses, fails or sits out",
         .flag = &only_losses},
        {"figure", "NAME", "print one number, such as mean-speed or least-share", .text = &figure},
        {"format", "NAME", "text (default) or markdown", .text = &format_name},
        RB_OUTPUT_OPTION(output),
        {0},
    };
    const rb_strings paths = rb_parse_options(argc, argv, usage, options);
    const size_t format = rb_format_option(format_name, format_names, RB_COUNT(format_names));
    rivals.patterns = rb_split_list("against", against);
    rivals.options.threshold = threshold ? rb_threshold_option(threshold) : RB_DEFAULT_TIE;
    rb_statistic statistic = {0};
    rb_error error;
    if (figure && !rb_parse_statistic(figure, &statistic, &error)) {
        rb_fail(RB_EXIT_USAGE, "--figure: %s", error.message);
    }

    rb_table table = rb_read_selection(paths, &filter, NULL);
    rb_groups groups = rb_group_rows(table.items, table.count);
    strategy = strategy ? strategy : only_plug_in(&groups);
    if (!has_strategy(&table, strategy, false)) {
        rb_fail(RB_EXIT_USAGE, "--of: no row is of '%s'", strategy);
    }
    note_absent_rivals(&table, rivals.patterns);
    rb_inputs inputs = rb_list_inputs(groups.items, groups.count);
    if (!filter.modes) {
        keep_ranking_mode(&inputs);
    }
    rb_standing standing = rb_standing_of(inputs, strategy, rivals);
    rb_output_file file = rb_output_open(output);
    if (figure) {
        rb_write_statistic(file.stream, &standing, statistic);
    } else {
        write_cases(file.stream, &standing, only_losses, format);
    }
    rb_output_commit(&file);

    rb_standing_free(&standing);
    free(inputs.items);
    rb_groups_free(&groups);
    rb_table_free(&table);
    free((void *)paths.items);
    return RB_EXIT_OK;
}
