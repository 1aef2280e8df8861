#include "verify/verify.h"

#include "cases/resolve.h"
#include "cli/commands.h"
#include "cli/request_options.h"
#include "cli/suites.h"
#include "options/lists.h"
#include "process/supervisor.h"
#include "support/clock.h"
#include "support/progress.h"
#include "verify/patterns.h"

static const char usage[] =
    "Usage: reducebench verify [OPTIONS]\n\n"
    "Puts strategies through awkward sizes, alignments, launch shapes and values, and shrinks a\n"
    "failure to a small case. With --plugin and no --strategies, only the plug-ins are verified.\n"
    "An option that is given replaces the battery's own choices.";

static void tick(void *context, double done) {
    if (done < 0) {
        rb_progress_clear(context);
    } else {
        rb_progress_show(context, done, "verifying");
    }
}

rb_exit rb_verify_command(int argc, char **argv) {
    rb_request_options given = {0};
    rb_verification verification = {.report = stdout};
    const char *suite = NULL;
    const rb_option options[] = {
        {"suite", "NAME", "default, or quick for fewer large inputs and none past 2^31",
         .text = &suite},
        RB_REQUEST_OPTIONS(given),
        {"data", "LIST", "patterns: those of `run`, proof, nan-last and more", .text = &given.data},
        {"bare", NULL, "no guard zones or poison, for compute-sanitizer",
         .flag = &verification.bare},
        {0}};
    rb_parse_request_options(argc, argv, usage, options, &given);
    suite = rb_choose_suite(suite, &given.texts)->name;
    verification.quick = strcmp(suite, "quick") == 0 || strcmp(suite, "ci") == 0;
    const char *patterns[RB_PATTERN_COUNT];
    for (int pattern = 0; pattern < RB_PATTERN_COUNT; pattern++) {
        patterns[pattern] = rb_pattern_name(pattern);
    }
    verification.data = given.data;
    verification.patterns = rb_parse_names("data", given.data, patterns, RB_PATTERN_COUNT);

    const rb_request_defaults defaults = {.types = "all",
                                          .ops = "all",
                                          .sizes =
                                              given.texts.keys ? "0,1,2,1031,70001,1200007" : NULL,
                                          .blocks = "auto"};
    const rb_request request = rb_resolve_request(&given.texts, &defaults);
    verification.request = &request;
    rb_announce_target(&request.target);
    rb_compile_for_battery(&verification);
    rb_defer_interruption();
    rb_progress progress = rb_progress_start();
    const rb_verify_totals totals = rb_verify(&verification, tick, &progress);
    if (totals.passed + totals.failed == 0) {
        rb_fail(RB_EXIT_USAGE, "nothing was verified: no chosen strategy took any of these cases");
    }
    printf("%zu passed", totals.passed);
    if (totals.partial) {
        printf(" (%zu in part)", totals.partial);
    }
    printf(" and %zu failed on %s, in %.1f s\n", totals.failed, request.target.info.name,
           rb_seconds() - progress.start);
    return totals.failed ? RB_EXIT_FINDING : RB_EXIT_OK;
}
