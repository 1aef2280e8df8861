#include "analyze/rank/standing.h"
#include "cli/analysis/arguments.h"
#include "options/lists.h"

#include <fnmatch.h>

static const char usage[] =
    "Usage: reducebench standing [OPTIONS] RESULTS.csv...\n\n"
    "Sets one strategy against the fastest of its rivals on each case: where it wins, where it\n"
    "loses, by how much and to whom.";

enum { TEXT, MARKDOWN };

static const char *only_plug_in(rb_inputs inputs) {
    const rb_strings names = rb_plug_in_names(inputs);
    if (names.count != 1) {
        rb_fail(RB_EXIT_USAGE, "the results have %s plug-in, so name a strategy with --of",
                names.count ? "more than one" : "no");
    }
    return names.items[0];
}

static bool has_strategy(rb_rows rows, const char *name, bool is_glob) {
    RB_EACH_AT(row, rows) {
        const char *strategy = row->strategy;
        if (is_glob ? fnmatch(name, strategy, 0) == 0 : strcmp(name, strategy) == 0) {
            return true;
        }
    }
    return false;
}

static void write_cases(FILE *stream, const rb_standing *standing, bool only_losses,
                        size_t format) {
    rb_standing listed = {standing->strategy, standing->columns};
    RB_EACH_AT(match, *standing) {
        const rb_result result = match->result;
        if (!only_losses || (result >= RB_LOSES && result != RB_UNOPPOSED)) {
            RB_ADD(&listed, *match);
        }
    }
    if (format == TEXT) {
        rb_write_tally(stream, standing);
    }
    const rb_grid grid = rb_match_grid(&listed, listed.count);
    if (listed.count > 0) {
        (format == TEXT ? rb_write_grid_text : rb_write_grid_markdown)(stream, &grid);
    }
}

rb_exit rb_standing_command(int argc, char **argv) {
    rb_best_options settings = RB_BEST_DEFAULTS;
    rb_filter filter = {0};
    const char *strategy = NULL, *against = NULL, *threshold = NULL, *figure = NULL;
    const char *format_name = NULL, *output = "-";
    bool only_losses = false;
    const rb_option options[] = {
        {"of", "NAME", "the strategy (default: the plug-in)", .text = &strategy},
        {"against", "LIST", "its rivals, as names or globs (default: all)", .text = &against},
        {"deterministic", NULL, "only strategies that promise the same bits every time",
         .flag = &settings.deterministic},
        {"repeatable", NULL, "only those that gave the same bits, promised or not",
         .flag = &settings.repeatable},
        {"allow-inaccurate", NULL, "count a rival's time even if its result was inaccurate",
         .flag = &settings.allow_inaccurate},
        {"own-launch", NULL, "only each strategy's own launch shape and parameters",
         .flag = &settings.own_launch},
        {"threshold", "PERCENT", "times this near are a tie (default 1)", .text = &threshold},
        {"strict", NULL, "nothing else is a tie, even within the noise", .flag = &settings.strict},
        {"losses", NULL, "list only the cases that it loses, fails or sits out",
         .flag = &only_losses},
        {"figure", "NAME", "print one number, such as mean-speed or least-share", .text = &figure},
        {"format", "NAME", "text (default) or markdown", .text = &format_name},
        RB_OUTPUT_OPTION(output),
        {0},
    };
    const rb_strings paths = rb_parse_arguments(argc, argv, usage, options, &filter);
    const size_t format = rb_format_option(format_name, RB_STRINGS("text", "markdown"));
    settings.rivals = rb_split_list("against", against);
    settings.threshold = rb_threshold_option(threshold, settings.threshold);
    if (figure && !rb_statistic_text(&(rb_standing){0}, figure)) {
        rb_fail(
            RB_EXIT_USAGE,
            "--figure: '%.60s' is not cases, losses, or such as mean-speed: one of mean, median, "
            "least, most and range, and then one of time, speed, cost, share, error, "
            "scratch, scratch-share and skew",
            figure);
    }

    const rb_rows rows = rb_read_selection(paths, &filter).all;
    const rb_inputs all = rb_list_inputs(rb_group_rows(rows));
    strategy = strategy ? strategy : only_plug_in(all);
    if (!has_strategy(rows, strategy, false)) {
        rb_fail(RB_EXIT_USAGE, "--of: no row is of '%s'", strategy);
    }
    /* A rival that is quietly absent would flatter the strategy. */
    RB_EACH(rival, settings.rivals) {
        if (!has_strategy(rows, rival, true)) {
            rb_notice("--against: no row is of '%s'", rival);
        }
    }
    /* A mean over several modes would describe no program. */
    const char *mode = all.items[0]->first->mode;
    for (size_t i = 1; i < all.count; i++) {
        mode =
            rb_name_order(all.items[i]->first->mode, mode) < 0 ? all.items[i]->first->mode : mode;
    }
    const rb_inputs inputs = filter.names_modes ? all : rb_inputs_in_mode(all, mode);
    if (inputs.count < all.count) {
        rb_notice("this is for %s mode; --modes chooses others", mode);
    }
    const rb_standing standing = rb_standing_of(inputs, strategy, settings);
    rb_output_file file = rb_output_open(output);
    if (figure) {
        fprintf(file.stream, "%s\n", rb_statistic_text(&standing, figure));
    } else {
        write_cases(file.stream, &standing, only_losses, format);
    }
    rb_output_commit(&file);
    return RB_EXIT_OK;
}
