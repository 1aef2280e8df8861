#include "cli/commands.h"
#include "support/memory.h"
#include "support/version.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

static const struct {
    const char *name;
    rb_command *run;
    const char *summary;
} commands[] = {
    {"list", rb_list_command, "show the strategies, what each supports, and the devices"},
    {"run", rb_run_command, "check and time every case, write a CSV and print a ranking"},
    {"verify", rb_verify_command, "run the correctness battery, without timing"},
    {"explain", rb_explain_command, "show where the time of one case goes, and what to change"},
    {"compile", rb_compile_command, "compile the kernels of Python's reducebench.ops ahead of use"},
    {"compare", rb_compare_command, "fail if a new run is slower or less right than a baseline"},
    {"history", rb_history_command, "find the commits at which times changed, and slow drift"},
    {"best", rb_best_command, "name the best strategy and launch shape for each size range"},
    {"standing", rb_standing_command, "set one strategy against its fastest rival on each case"},
    {"report", rb_report_command, "write an HTML page and figures"},
    {"export", rb_export_command, "convert results for CI dashboards"},
    {"merge", rb_merge_command, "join the shards of a sweep"},
};

static void print_usage(FILE *stream) {
    fputs("Usage: reducebench COMMAND [OPTIONS]\n\n"
          "Compares ways of reducing an array on a GPU, and checks every answer.\n\nCommands:\n",
          stream);
    for (size_t i = 0; i < RB_COUNT(commands); i++) {
        fprintf(stream, "  %-8s %s\n", commands[i].name, commands[i].summary);
    }
    fputs("\n`reducebench COMMAND --help` lists a command's options; --version names the build.\n"
          "Exit status: 0 fine; 1 a finding; 2 bad usage or input; 3 this machine can't do it.\n",
          stream);
}

static rb_exit dispatch(int argc, char **argv) {
    const char *name = argv[0];
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        print_usage(stdout);
        return RB_EXIT_OK;
    }
    if (strcmp(name, "--version") == 0) {
        printf("reducebench %s\ncommit %s\n%s", rb_version, rb_commit, rb_built_with);
        return RB_EXIT_OK;
    }
    for (size_t i = 0; i < RB_COUNT(commands); i++) {
        if (strcmp(name, commands[i].name) != 0) {
            continue;
        }
        if (!commands[i].run) {
            rb_fail(
                RB_EXIT_MACHINE,
                "this build has no `%s`: install libjansson-dev and gnuplot-nox, and build again",
                name);
        }
        return commands[i].run(argc, argv);
    }
    rb_fail(RB_EXIT_USAGE, "unknown command '%s' (see reducebench --help)", name);
}

int main(int argc, char **argv) {
    if (argc < 2) {
        print_usage(stderr);
        return RB_EXIT_USAGE;
    }
    signal(SIGXFSZ, SIG_IGN); /* so that a limit on file size is reported like a full disk */
    const rb_exit status = dispatch(argc - 1, argv + 1);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        rb_fail(RB_EXIT_MACHINE, "can't write to standard output: %s", strerror(errno));
    }
    return (int)status;
}
