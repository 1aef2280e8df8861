/* The measuring commands, as the program has them: it loads the driver and runs them there. So the
 * kernels are in one file, which Python loads too, and the analysis commands start without them. */
#include "cli/commands.h"
#include "cli/hosted.h"
#include "support/memory.h"
#include "support/paths.h"

#include <dlfcn.h>

static rb_exit run_in_driver(int argc, char **argv) {
    /* Global, as a program's libraries are: a plug-in may count on OpenMP's and C++'s. */
    void *driver = dlopen(rb_driver_path(), RTLD_LAZY | RTLD_GLOBAL);
    rb_hosted_entry *hosted_main = NULL;
    *(void **)&hosted_main = driver ? dlsym(driver, "rb_hosted_main") : NULL;
    if (!hosted_main) {
        rb_fail(RB_EXIT_MACHINE, "can't load the driver, which must move with the program: %s",
                dlerror());
    }
    rb_strings words = {0};
    RB_APPEND(&words, rb_program_path());
    for (int i = 0; i <= argc; i++) {
        RB_APPEND(&words, argv[i]);
    }
    return (rb_exit)hosted_main(argc + 1, (char **)rb_keep((void *)words.items), NULL);
}

#define IN_DRIVER __attribute__((alias("run_in_driver")))
IN_DRIVER rb_command rb_list_command, rb_run_command, rb_verify_command, rb_explain_command;
