/* One file a command. Each takes its own name as argv[0] and returns the exit status. */
#pragma once

#include "support/error.h"

typedef rb_exit rb_command(int argc, char **argv);

rb_command rb_list_command, rb_run_command, rb_verify_command, rb_explain_command;

/* Weak, because the driver lacks them, and a build without jansson leaves cli/analysis out. */
__attribute__((weak)) rb_command rb_compile_command, rb_compare_command, rb_history_command,
    rb_export_command, rb_best_command, rb_standing_command, rb_merge_command, rb_report_command;
