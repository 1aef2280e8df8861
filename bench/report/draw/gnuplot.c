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

enum { MOST_JOBS = 8 };

enum { SVG, PNG, PDF };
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
typedef struct rb_plot_job {
    char *stem, *scratch;
    pid_t programs[RB_COUNT(formats)]; /* 0 where none is running */
} plot_job;

static void start(rb_plotter *plotter, plot_job *job, size_t format, int height) {
    char *script = rb_resource_path("share/reducebench/gnuplot/figure.gp");
    const rb_phrase across = rb_phrase_of("%d", RB_CANVAS_WIDTH), down = rb_phrase_of("%d", height);
    const char *argv[] = {"gnuplot",       "-d",        "-c",      script,
                          formats[format], across.text, down.text, NULL};
    job->programs[format] = rb_program_start(argv, job->scratch);
    if (job->programs[format] < 0) {
        job->programs[format] = 0;
        plotter->failed = true;
        rb_error_set(&plotter->error,
                     "the page has no figures: can't run gnuplot (%s); install gnuplot-nox",
                     strerror(errno));
    }
    free(script);
}

static bool collect(rb_plotter *plotter, plot_job *job, size_t format) {
    if (!job->programs[format]) {
        return false;
    }
    const int status = rb_program_wait(job->programs[format]);
    job->programs[format] = 0;
    char *made = rb_format("%s/figure.%s", job->scratch, formats[format]);
    char *wanted = rb_format("%s.%s", job->stem, formats[format]);
    bool drawn = true;
    if (status != 0) {
        drawn = rb_error_set(&plotter->error,
                             "figures are missing: gnuplot ended with status %d on the %s; it "
                             "needs version 5.4 or later, with cairo",
                             status, formats[format]);
    } else if (rename(made, wanted) != 0) {
        drawn = rb_error_set(&plotter->error, "can't write %s: %s", wanted, strerror(errno));
    }
    plotter->failed |= !drawn;
    unlink(made);
    free(made);
    free(wanted);
    return drawn;
}

static void finish_oldest(rb_plotter *plotter) {
    plot_job *job = &plotter->items[plotter->finished++];
    for (size_t format = 0; format < RB_COUNT(formats); format++) {
        collect(plotter, job, format);
    }
    char *layers = rb_format("%s/layers.tsv", job->scratch);
    unlink(layers);
    rmdir(job->scratch);
    free(layers);
    free(job->scratch);
    free(job->stem);
}

bool rb_plot(rb_plotter *plotter, rb_canvas *canvas, const char *stem) {
    if (plotter->count - plotter->finished >= MOST_JOBS) {
        finish_oldest(plotter);
    }
    if (plotter->failed) {
        return false;
    }
    RB_APPEND(plotter, (plot_job){rb_format("%s", stem), rb_format("%s.XXXXXX", stem)});
    plot_job *job = &plotter->items[plotter->count - 1];
    if (!mkdtemp(job->scratch)) {
        rb_fail(rb_exit_for_errno(errno), "can't write %s.svg: %s", stem, strerror(errno));
    }
    char *layers = rb_format("%s/layers.tsv", job->scratch);
    rb_output_file file = rb_output_open(layers);
    rb_canvas_write(canvas, file.stream);
    rb_output_commit(&file);
    free(layers);

    start(plotter, job, SVG, canvas->height);
    const bool drawn = collect(plotter, job, SVG);
    for (size_t format = PNG; drawn && format <= (plotter->pdf ? PDF : PNG); format++) {
        start(plotter, job, format, canvas->height);
    }
    return drawn;
}

void rb_finish_plots(rb_plotter *plotter) {
    while (plotter->finished < plotter->count) {
        finish_oldest(plotter);
    }
    free(plotter->items);
    plotter->items = NULL;
    plotter->count = plotter->finished = 0;
}
