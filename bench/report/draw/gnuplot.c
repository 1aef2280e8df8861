#include "report/draw/gnuplot.h"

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
                rb_refuse_if_input(rb_text("%s/%s", folder, entry->d_name));
            }
        }
    }
    closedir(listing);
}

/* gnuplot works in a folder of its own, so it never sees a name that the user chose. */
typedef struct rb_plot_job {
    const char *stem;
    char *scratch;
    pid_t programs[RB_COUNT(formats)]; /* 0 where none is running */
} plot_job;

static void start(rb_plotter *plotter, plot_job *job, size_t format, int height) {
    const char *script = rb_keep(rb_resource_path("share/reducebench/gnuplot/figure.gp"));
    const char *across = rb_text("%d", RB_CANVAS_WIDTH), *down = rb_text("%d", height);
    const char *argv[] = {"gnuplot", "-d", "-c", script, formats[format], across, down, NULL};
    job->programs[format] = rb_program_start(argv, job->scratch);
    if (job->programs[format] < 0) {
        job->programs[format] = 0;
        plotter->failed = true;
        rb_error_set(&plotter->error,
                     "the page has no figures: can't run gnuplot (%s); install gnuplot-nox",
                     strerror(errno));
    }
}

static bool collect(rb_plotter *plotter, plot_job *job, size_t format) {
    if (!job->programs[format]) {
        return false;
    }
    const int status = rb_program_wait(job->programs[format]);
    job->programs[format] = 0;
    char *made = rb_text("%s/figure.%s", job->scratch, formats[format]);
    char *wanted = rb_text("%s.%s", job->stem, formats[format]);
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
    return drawn;
}

static void finish_oldest(rb_plotter *plotter) {
    plot_job *job = &plotter->items[plotter->finished++];
    for (size_t format = 0; format < RB_COUNT(formats); format++) {
        collect(plotter, job, format);
    }
    unlink(rb_text("%s/layers.tsv", job->scratch));
    rmdir(job->scratch);
}

bool rb_plot(rb_plotter *plotter, const rb_canvas *canvas, const char *stem) {
    if (plotter->count - plotter->finished >= MOST_JOBS) {
        finish_oldest(plotter);
    }
    if (plotter->failed) {
        return false;
    }
    RB_ADD(plotter, (plot_job){stem, rb_text("%s.XXXXXX", stem)});
    plot_job *job = &plotter->items[plotter->count - 1];
    if (!mkdtemp(job->scratch)) {
        rb_fail(rb_exit_for_errno(errno), "can't write %s.svg: %s", stem, strerror(errno));
    }
    rb_output_file file = rb_output_open(rb_text("%s/layers.tsv", job->scratch));
    rb_canvas_write(canvas, file.stream);
    rb_output_commit(&file);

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
}
