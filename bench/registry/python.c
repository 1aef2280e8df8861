#include "registry/python.h"

#include "registry/baselines.h"
#include "support/paths.h"
#include "support/program.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static rb_python_loader *loader;

void rb_set_python_loader(rb_python_loader *load) {
    loader = load;
}

const rb_strategy *const *rb_import_python(const char *path, bool lists_parts) {
    return loader(path, lists_parts);
}

bool rb_is_python(const char *path) {
    const char *extension = strrchr(rb_file_name(path), '.');
    return extension && strcmp(extension, ".py") == 0;
}

/* Any other program might ignore its arguments and exit with 0, which would look like a pass. */
static void require_python(const char *python, rb_exit status) {
    const char *const probe[] = {
        python, "-c", "import sys, ctypes; print(sys.version_info >= (3, 9) and 6 * 7)", NULL};
    const char *answer = rb_keep(rb_program_output(probe, NULL));
    if (!answer) {
        rb_fail(status, "can't start %s: %s; --python names an interpreter", python,
                strerror(errno));
    }
    if (!strstr(answer, "42\n")) {
        rb_fail(status, "%s is not Python 3.9 or later with ctypes; --python names another",
                python);
    }
}

/* In a build with AddressSanitizer, which must be the first library that a process loads. Python
 * frees little as it ends. */
static void pass_on_sanitizer(void) {
#ifdef __SANITIZE_ADDRESS__
    Dl_info runtime = {0};
    dladdr(dlsym(RTLD_DEFAULT, "__asan_init"), &runtime);
    setenv("LD_PRELOAD", runtime.dli_fname, true);
    setenv("LSAN_OPTIONS", "detect_leaks=0", true);
#endif
}

static bool needs_python(const rb_strings *plugins, const char *strategies) {
    for (size_t i = 0; i < plugins->count; i++) {
        if (rb_is_python(plugins->items[i])) {
            return true;
        }
    }
    return strategies && rb_find_baselines(strategies).count > 0;
}

void rb_move_into_python(const char *python, const rb_strings *plugins, const char *strategies,
                         int argc, char **argv) {
    if (loader || !needs_python(plugins, strategies)) {
        return;
    }
    const char *usual = getenv("REDUCEBENCH_PYTHON");
    const char *program = python ? python : usual && *usual ? usual : "python3";
    require_python(program, python ? RB_EXIT_USAGE : RB_EXIT_MACHINE);
    rb_strings command = {0};
    RB_ADD_STRINGS(&command, program, rb_keep(rb_resource_path("share/reducebench/python/host.py")),
                   rb_driver_path(), rb_program_path());
    for (int i = 0; i <= argc; i++) {
        RB_APPEND(&command, argv[i]);
    }
    pass_on_sanitizer();
    fflush(NULL);
    /* NOLINTNEXTLINE(clang-analyzer-optin.taint.GenericTaint): the user chooses the program */
    execvp(program, (char *const *)rb_keep((void *)command.items));
    rb_fail(RB_EXIT_MACHINE, "can't start %s: %s", program, strerror(errno));
}
