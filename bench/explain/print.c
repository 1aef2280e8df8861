#include "explain/print.h"

#include "explain/causes.h"
#include "support/grid.h"
#include "support/memory.h"
#include "support/text.h"
#include "table/writer.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* In characters. More subjects than fit go on in another table. */
enum { PAGE_WIDTH = 100, LABEL_WIDTH = 28, VALUE_WIDTH = 13, MOST_COLUMNS = 4 };
enum { MOST_LAUNCHES_SHOWN = 8 };

static size_t subjects_that_fit(const rb_subject *subjects, size_t count) {
    size_t fit = 0;
    for (size_t width = LABEL_WIDTH; fit < count && fit < MOST_COLUMNS; fit++) {
        const size_t title = rb_character_count(subjects[fit].title);
        width += 2 + (title > VALUE_WIDTH ? title : VALUE_WIDTH);
        if (fit && width > PAGE_WIDTH) {
            break;
        }
    }
    return fit;
}

static void print_table(FILE *stream, const rb_subject *subjects, size_t count) {
    char kinds[MOST_COLUMNS + 2] = "w";
    rb_case_figures figures[MOST_COLUMNS];
    rb_grid grid = {.kinds = kinds};
    RB_GRID_ADD(&grid, "");
    for (size_t i = 0; i < count; i++) {
        kinds[i + 1] = 'n';
        figures[i] = rb_figures_of(&subjects[i]);
        RB_GRID_ADD(&grid, subjects[i].title);
    }
    const char *heading = NULL;
    for (int figure = 0; figure < RB_FIGURE_COUNT; figure++) {
        const rb_figure_info *info = &rb_figure_table[figure];
        heading = info->heading ? info->heading : heading;
        bool is_known = false;
        for (size_t i = 0; i < count; i++) {
            is_known |= !isnan(figures[i].of[figure]);
        }
        if (!is_known) {
            continue;
        }
        for (size_t i = 0; heading && i <= count; i++) {
            RB_GRID_ADD(&grid, i ? "" : heading);
        }
        heading = NULL;
        RB_GRID_ADD(&grid, rb_text("  %s", info->label));
        for (size_t i = 0; i < count; i++) {
            RB_GRID_ADD(&grid, rb_figure_text(&figures[i], (rb_figure)figure).text);
        }
    }
    fputc('\n', stream);
    rb_write_grid_text(stream, &grid);
}

static void print_launches(FILE *stream, const rb_subject *subject) {
    const size_t count = subject->launches.count;
    rb_grid grid = {.kinds = "nt"};
    for (size_t i = 0; i < count && i < MOST_LAUNCHES_SHOWN; i++) {
        const rb_launch_record *launch = &subject->launches.items[i];
        const rb_activity *what = &launch->what;
        RB_GRID_ADD(&grid, rb_time_text(launch->time_us).text);
        RB_GRID_ADD(&grid, what->is_kernel ? rb_text("%s<<<%" PRId64 ", %" PRId64 ">>>", what->name,
                                                     what->grid, what->block)
                                           : what->name);
    }
    rb_write_grid_text(stream, &grid);
    if (count > MOST_LAUNCHES_SHOWN) {
        fprintf(stream, "  and %zu more, which --format csv lists\n", count - MOST_LAUNCHES_SHOWN);
    }
}

static void print_cause(FILE *stream, size_t number, const char *text) {
    const int indent = fprintf(stream, "  %zu. ", number);
    const size_t room = PAGE_WIDTH - (size_t)indent;
    while (strlen(text) > room) {
        const char *space = memrchr(text, ' ', room + 1);
        fprintf(stream, "%.*s\n%*s", (int)(space - text), text, indent, "");
        text = space + 1;
    }
    fprintf(stream, "%s\n", text);
}

void rb_print_explanation(FILE *stream, const rb_subjects *subjects) {
    for (size_t first = 0, count = 0; first < subjects->count; first += count) {
        count = subjects_that_fit(subjects->items + first, subjects->count - first);
        print_table(stream, subjects->items + first, count);
    }
    for (size_t i = 0; i < subjects->count; i++) {
        const rb_subject *subject = &subjects->items[i];
        const rb_case_figures figures = rb_figures_of(subject);
        const rb_causes causes = rb_find_causes(&figures);
        fputc('\n', stream);
        rb_write_plain(stream, subject->title);
        fputc('\n', stream);
        print_launches(stream, subject);
        for (size_t cause = 0; cause < causes.count; cause++) {
            print_cause(stream, cause + 1, causes.items[cause].text);
        }
        if (!causes.count) {
            fputs("  No figure here points to a cause.\n", stream);
        }
    }
}

/* All but the last cell. */
static void start_row(FILE *stream, const rb_subject *subject, const char *kind, const char *name) {
    rb_write_text_cell(stream, subject->title);
    fprintf(stream, ",%s,", kind);
    rb_write_text_cell(stream, name);
    fputc(',', stream);
}

static void write_figure(FILE *stream, const rb_case_figures *figures, rb_figure figure) {
    const rb_unit unit = rb_figure_table[figure].unit;
    if (unit == RB_UNIT_LIMITER || unit == RB_UNIT_STALL) {
        fputs(rb_figure_text(figures, figure).text, stream);
    } else if (unit == RB_UNIT_COUNT || unit == RB_UNIT_BYTES) {
        fprintf(stream, "%.0f", figures->of[figure]);
    } else {
        rb_write_real_cell(stream, figures->of[figure]);
    }
}

void rb_write_explanation_csv(FILE *stream, const rb_subjects *subjects) {
    fputs("strategy,kind,name,value\n", stream);
    for (size_t number = 0; number < subjects->count; number++) {
        const rb_subject *subject = &subjects->items[number];
        const rb_case_figures figures = rb_figures_of(subject);
        const rb_causes causes = rb_find_causes(&figures);
        for (int figure = 0; figure < RB_FIGURE_COUNT; figure++) {
            if (!isnan(figures.of[figure])) {
                start_row(stream, subject, "figure", rb_figure_table[figure].name);
                write_figure(stream, &figures, (rb_figure)figure);
                fputc('\n', stream);
            }
        }
        for (size_t i = 0; i < subject->launches.count; i++) {
            start_row(stream, subject, "launch", subject->launches.items[i].what.name);
            rb_write_real_cell(stream, subject->launches.items[i].time_us);
            fputc('\n', stream);
        }
        for (size_t i = 0; i < causes.count; i++) {
            start_row(stream, subject, "cause", causes.items[i].name);
            rb_write_text_cell(stream, causes.items[i].text);
            fputc('\n', stream);
        }
    }
}

static const char *why_untraced(const rb_subject *subject) {
    return subject->untraced.message;
}

static const char *why_uncounted(const rb_subject *subject) {
    return subject->uncounted.message;
}

static void print_gap(FILE *stream, const rb_subjects *subjects, const char *part,
                      const char *(*why)(const rb_subject *)) {
    bool is_common = true;
    for (size_t i = 1; i < subjects->count; i++) {
        is_common &= strcmp(why(&subjects->items[i]), why(subjects->items)) == 0;
    }
    for (size_t i = 0; i < subjects->count && !(i && is_common); i++) {
        const rb_subject *subject = &subjects->items[i];
        if (*why(subject)) {
            char *line = rb_format("No %s%s%s: %s", part, is_common ? "" : " for ",
                                   is_common ? "" : subject->title, why(subject));
            rb_write_plain(stream, line);
            fputc('\n', stream);
            free(line);
        }
    }
}

void rb_print_gaps(FILE *stream, const rb_subjects *subjects) {
    print_gap(stream, subjects, "launches", why_untraced);
    print_gap(stream, subjects, "counters", why_uncounted);
}
