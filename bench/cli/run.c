#include "cases/own_cases.h"
#include "cases/resolve.h"
#include "cli/commands.h"
#include "cli/provenance.h"
#include "cli/ranking.h"
#include "cli/request_options.h"
#include "cli/suites.h"
#include "model/names.h"
#include "options/lists.h"
#include "run/plan.h"
#include "run/results.h"
#include "run/search.h"
#include "run/shards.h"
#include "support/clock.h"
#include "support/output_file.h"
#include "support/progress.h"
#include "verify/plug_ins.h"

#include <stdlib.h>

static const char usage[] =
    "Usage: reducebench run [OPTIONS] [-o OUT.csv]\n\n"
    "Checks and times every case, and prints a ranking for each size. Lists take commas, and\n"
    "replace the suite's own.";

typedef struct run {
    rb_sweep sweep;
    rb_row provenance;
    rb_progress progress;
    const char *output;
    const char *kept; /* where the file that was there before is, until the run is whole */
    bool has_saved, unsaved;
    double next_save;
} run;

static void parse_shard(const char *text, rb_sweep *sweep) {
    char *rest = NULL;
    const long shard = text ? strtol(text, &rest, 10) : 1;
    const long shards = text && *rest == '/' ? strtol(rest + 1, &rest, 10) : !text;
    if ((rest && *rest) || shard < 1 || shard > shards || shards > 100000) {
        rb_fail(RB_EXIT_USAGE, "--shard: '%s' is not I/N with I from 1 to N", text);
    }
    sweep->is_sharded = text != NULL;
    sweep->shard = (int)shard;
    sweep->shards = (int)shards;
}

static bool has_measured_rows(const rb_sweep *sweep) {
    for (size_t i = 0; i < sweep->cases.count; i++) {
        const rb_sweep_case *one = &sweep->cases.items[i];
        if (rb_case_is_reportable(one) && one->outcome.status != RB_SKIPPED) {
            return true;
        }
    }
    return false;
}

static size_t save(run *self, bool whole) {
    rb_output_file file = rb_output_open(self->output);
    self->provenance.partial = whole ? RB_NO : RB_YES;
    const size_t rows = rb_write_results(file.stream, &self->sweep, &self->provenance);
    if (whole) {
        rb_output_commit_dropping_kept(&file);
    } else if (self->has_saved) {
        rb_output_commit(&file);
    } else {
        self->kept = rb_keep(rb_output_commit_keeping_old(&file));
        /* Said now, as a SIGKILL leaves no time for it. */
        if (self->kept) {
            rb_progress_clear(&self->progress);
            rb_notice("until this run is whole, the old %s is kept as %s", self->output,
                      self->kept);
        }
    }
    self->has_saved = true;
    return rows;
}

/* The file is replaced as the run goes, so even a SIGKILL leaves whole rows. */
static void tick(void *context, double done, const char *activity, bool changed) {
    run *self = context;
    rb_progress_show(&self->progress, done, activity);
    self->unsaved |= changed;
    const double start = rb_seconds();
    if (self->output && self->unsaved && start >= self->next_save &&
        rb_output_is_replaceable(self->output) && has_measured_rows(&self->sweep)) {
        save(self, false);
        self->unsaved = false;
        /* Saving a large file must not disturb the measuring. */
        self->next_save = start + fmin(20 * (rb_seconds() - start), 10);
    }
}

static rb_exit finish(run *self, const rb_worker_end *end) {
    const bool whole = end->ending == RB_FINISHED;
    if (whole) {
        rb_blame_where_none_launches(&self->sweep);
    }
    const bool saves = self->output && (whole || has_measured_rows(&self->sweep));
    const bool csv_on_stdout = self->output && !rb_output_is_replaceable(self->output);
    FILE *stream = csv_on_stdout ? stderr : stdout;
    rb_progress_clear(&self->progress);
    /* Saved first, as a closed pipe would end the program while it prints. */
    const size_t rows = saves ? save(self, whole) : 0;
    if (!self->sweep.profile && (whole || has_measured_rows(&self->sweep))) {
        rb_print_ranking(stream, &self->sweep, &self->provenance);
    }
    if (whole && self->sweep.search_s > 0) {
        rb_print_search(stream, &self->sweep);
    }
    const size_t findings = rb_print_findings(stream, &self->sweep);
    fflush(stream);
    if (saves && whole) {
        rb_notice("wrote %zu rows to %s after %.1f s", rows, self->output,
                  rb_seconds() - self->progress.start);
    } else if (saves) {
        rb_notice("stopped early: %s is partial, with %zu rows%s%s", self->output, rows,
                  self->kept ? "; the old file is " : "", self->kept ? self->kept : "");
    } else if (!whole && has_measured_rows(&self->sweep)) {
        rb_notice("stopped early: these results are partial");
    }
    rb_sweep_free(&self->sweep);
    rb_finish_interruption();
    if (!whole) {
        rb_fail(end->status, "%s", end->cause.message);
    }
    return findings ? RB_EXIT_FINDING : RB_EXIT_OK;
}

/* A plug-in's headers are noted as it is compiled. */
static void protect_inputs(const rb_request *request) {
    for (size_t i = 0; i < request->given.plugins.count; i++) {
        rb_protect_input(request->given.plugins.items[i]);
    }
    if (request->given.input) {
        rb_protect_input(request->given.input);
    }
    if (request->given.cases) {
        rb_protect_input(request->given.cases);
    }
    for (size_t i = 0; i < request->segments.count; i++) {
        if (request->segments.items[i].listed) {
            rb_protect_input(request->segments.items[i].argument);
        }
    }
}

rb_exit rb_run_command(int argc, char **argv) {
    rb_request_options given = {0};
    run self = {0};
    struct {
        const char *suite, *modes, *rounds, *budget, *search, *shard, *label, *commit;
        bool no_verify;
    } text = {0};
    const rb_option options[] = {
        {"output", "FILE", "the CSV to write; - for standard output", .text = &self.output,
         .letter = 'o'},
        {"suite", "NAME", "quick, default, ci, full, tensor, keyed or norms", .text = &text.suite},
        RB_REQUEST_OPTIONS(given),
        {"data", "LIST", "uniform, signed, normal, ones, ramp, wide, cancel", .text = &given.data},
        {"modes", "LIST", "cold, chained, steady, hot, dirty, host", .text = &text.modes},
        {"rounds", "N", "fresh processes to measure each case in", .text = &text.rounds},
        {"budget", "SECONDS", "the most to sample one row for", .text = &text.budget},
        {"search-for", "SECONDS", "drop slow settings early, then measure the leaders afresh",
         .text = &text.search},
        {"shard", "I/N", "run only part I of N", .text = &text.shard},
        {"label", "TEXT", "recorded in every row", .text = &text.label},
        {"commit", "TEXT", "the commit under test, for `history`", .text = &text.commit},
        {"profile", NULL, "call each case once, untimed, for Nsight", .flag = &self.sweep.profile},
        {"no-verify", NULL, "don't put plug-ins through `verify` first", .flag = &text.no_verify},
        {0}};
    rb_parse_request_options(argc, argv, usage, options, &given);
    const rb_suite *suite = rb_choose_suite(text.suite, &given.texts);
    rb_sweep *sweep = &self.sweep;
    sweep->data =
        rb_parse_names("data", given.data ? given.data : "uniform", rb_data_names, RB_DATA_COUNT);
    sweep->modes = rb_parse_names("modes", text.modes ? text.modes : suite->modes, rb_mode_names,
                                  RB_MODE_COUNT);
    sweep->rounds = (int)rb_integer_option("rounds", text.rounds, suite->rounds, 1, 1000);
    sweep->rounds = sweep->profile ? 1 : sweep->rounds;
    sweep->budget_s = rb_real_option("budget", text.budget, suite->budget_s, 1e-4, 3600);
    sweep->search_s = rb_real_option("search-for", text.search, 0, 1e-3, 1e6);
    if (text.search && sweep->profile) {
        rb_fail(RB_EXIT_USAGE, "--profile times nothing, so --search-for can't go with it");
    }
    parse_shard(text.shard, sweep);

    rb_request request = rb_resolve_request(&given.texts, &suite->axes);
    if (suite->fits_plug_ins) {
        rb_fit_axes_to_plug_ins(&request);
    }
    protect_inputs(&request);
    if (self.output) {
        rb_output_try(self.output);
    }
    sweep->request = &request;
    rb_plan_sweep(sweep);
    rb_keep_own_shard(sweep);
    rb_announce_target(&request.target);
    rb_compile_for_sweep(sweep);
    self.provenance = rb_provenance(sweep, argc, argv, text.commit, text.label);

    /* Its report comes last, where the ranking can't push it off the screen. */
    char *battery = NULL;
    size_t length = 0;
    FILE *report = open_memstream(&battery, &length);
    const bool passed =
        text.no_verify || sweep->profile || rb_plug_ins_pass_battery(&request, report);
    fclose(report);
    rb_keep(battery);

    rb_defer_interruption();
    self.progress = rb_progress_start();
    const rb_observer observer = {tick, &self};
    const rb_worker_end end = text.search ? rb_search(sweep, sweep->search_s, &observer)
                                          : rb_run_rounds(sweep, sweep->rounds, &observer);
    const rb_exit status = finish(&self, &end);
    fputs(battery, stderr);
    return passed ? status : RB_EXIT_FINDING;
}
