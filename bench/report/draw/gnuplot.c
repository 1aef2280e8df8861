#include "report/draw/gnuplot.h"

#include "report/draw/text.h"
#include "support/memory.h"
#include "support/output_file.h"
#include "support/paths.h"
#include "support/program.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const formats[] = {"svg", "png", "pdf"};

void rb_refuse_inputs_as_figures(const char *folder) {
    DIR *listing = opendir(folder);
    if (!listing) {
        rb_fail(rb_exit_for_errno(errno), "can't write in %s: %s", folder, strerror(errno));
    }
    for (const struct dirent *entry; (entry = readdir(listing));) {
        const char *dot = strrchr(entry->d_name, '.');
        for (size_t i = 0; dot && i < RB_COUNT(formats); i++) {
            if (strcmp(dot + 1, formats[i]) == 0) {
                char *path = rb_format("%s/%s", folder, entry->d_name);
                rb_refuse_if_input(path);
                free(path);
            }
        }
    }
    closedir(listing);
}

/* gnuplot works in a folder of its own, so it never sees a name that the user chose. */
static bool draw_in(const char *scratch, int height, size_t format_count, rb_error *error) {
    char *script = rb_resource_path("share/reducebench/gnuplot/figure.gp");
    const rb_phrase across = rb_phrase_of("%d", RB_CANVAS_WIDTH), down = rb_phrase_of("%d", height);
    pid_t programs[RB_COUNT(formats)];
    bool drawn = true;
    for (size_t i = 0; i < format_count; i++) {
        const char *argv[] = {"gnuplot",  "-d",        "-c",      script,
                              formats[i], across.text, down.text, NULL};
        programs[i] = rb_program_start(argv, scratch);
        if (programs[i] < 0) {
            drawn = rb_error_set(error,
                                 "the page has no figures: can't run gnuplot (%s); "
                                 "install gnuplot-nox",
                                 strerror(errno));
        }
    }
    for (size_t i = 0; i < format_count; i++) {
        const int status = programs[i] < 0 ? 0 : rb_program_wait(programs[i]);
        if (status != 0) {
            drawn = rb_error_set(error,
                                 "the page lacks figures: gnuplot ended with status %d on "
                                 "the %s; it needs version 5.4 or later, with cairo",
                                 status, formats[i]);
        }
    }
    free(script);
    return drawn;
}

bool rb_run_gnuplot(rb_canvas *canvas, int height, const char *stem, bool pdf, rb_error *error) {
    char *scratch = rb_format("%s.XXXXXX", stem);
    if (!mkdtemp(scratch)) {
        rb_fail(rb_exit_for_errno(errno), "can't write %s.svg: %s", stem, strerror(errno));
    }
    char *layers = rb_format("%s/layers.tsv", scratch);
    rb_output_file file = rb_output_open(layers);
    rb_canvas_write(canvas, file.stream);
    rb_output_commit(&file);

    const size_t format_count = pdf ? 3 : 2;
    bool drawn = draw_in(scratch, height, format_count, error);
    for (size_t i = 0; i < format_count; i++) {
        char *made = rb_format("%s/figure.%s", scratch, formats[i]);
        char *wanted = rb_format("%s.%s", stem, formats[i]);
        if (drawn && rename(made, wanted) != 0) {
            drawn = rb_error_set(error, "can't write %s: %s", wanted, strerror(errno));
        }
        unlink(made);
        free(made);
        free(wanted);
    }
    unlink(layers);
    rmdir(scratch);
    free(layers);
    free(scratch);
    return drawn;
}
