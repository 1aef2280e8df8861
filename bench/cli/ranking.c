#include "cli/ranking.h"

#include "model/names.h"
#include "run/results.h"
#include "run/titles.h"
#include "support/text.h"
#include "support/units.h"
#include "table/matches.h"
#include "table/modes.h"

#include <stdlib.h>

enum { MOST_FINDINGS_SHOWN = 20, MOST_VARIANTS_SHOWN = 4 };

typedef struct line {
    const rb_sweep_case *best;
    double time_us;
    const char *doubt; /* why it can't win, or NULL */
} line;

static rb_mode ranking_mode(const rb_sweep *sweep) {
    rb_mode chosen = (rb_mode)sweep->modes.items[0];
    for (size_t i = 1; i < sweep->modes.count; i++) {
        const rb_mode mode = (rb_mode)sweep->modes.items[i];
        if (rb_mode_preference(rb_mode_names[mode]) > rb_mode_preference(rb_mode_names[chosen])) {
            chosen = mode;
        }
    }
    return chosen;
}

/* In the order in which they are listed. */
typedef enum category { RIGHT, INACCURATE, DOUBTED, YARDSTICK, FAILED, SKIPPED } category;

static category category_of(const line *self) {
    switch (self->best->outcome.status) {
    case RB_OK: return self->doubt ? DOUBTED : RIGHT;
    case RB_INACCURATE: return self->doubt ? DOUBTED : INACCURATE;
    case RB_LIMIT: return YARDSTICK;
    case RB_SKIPPED: return SKIPPED;
    default: return FAILED;
    }
}

static int ranks_before(const void *left, const void *right) {
    const line *a = left;
    const line *b = right;
    const int by_category = (int)category_of(a) - (int)category_of(b);
    return by_category ? by_category : (a->time_us > b->time_us) - (a->time_us < b->time_us);
}

static double time_in(const rb_sweep_case *one, rb_mode mode, const rb_ceiling *ceilings) {
    return rb_case_time_us(rb_timed_as(one, &ceilings[mode]), mode);
}

/* A line shows every mode's time, so a doubt in any of them marks it. */
static line line_for(const rb_sweep *sweep, const rb_sweep_case *one, const rb_ceiling *ceilings) {
    return (line){one, time_in(one, ranking_mode(sweep), ceilings),
                  rb_case_doubt_in_any_mode(sweep, one, ceilings)};
}

static size_t best_of_each_strategy(const rb_sweep *sweep, const rb_sweep_input *input,
                                    const rb_ceiling *ceilings, line *lines) {
    size_t count = 0;
    for (size_t number = input->first_case; number < input->end_case; number++) {
        const rb_sweep_case *one = &sweep->cases.items[number];
        if (!rb_case_is_reportable(one)) {
            continue;
        }
        line next = line_for(sweep, one, ceilings);
        if (count == 0 || lines[count - 1].best->lead != one->lead) {
            lines[count++] = next;
            continue;
        }
        /* A doubt in one launch shape is a doubt in the strategy. */
        line *known = &lines[count - 1];
        next.doubt = known->doubt = known->doubt ? known->doubt : next.doubt;
        if (ranks_before(&next, known) < 0) {
            *known = next;
        }
    }
    qsort(lines, count, sizeof *lines, ranks_before);
    return count;
}

static double gb_per_s(const line *of) {
    const int64_t bytes = of->best->outcome.bytes;
    return bytes > 0 ? (double)bytes / of->time_us / 1e3 : NAN;
}

static const line *find(const line *lines, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++) {
        if (strcmp(lines[i].best->entry->strategy.name, name) == 0) {
            return &lines[i];
        }
    }
    return NULL;
}

static void print_number(FILE *stream, int width, double number, int decimals, const char *unit) {
    if (isnan(number)) {
        fprintf(stream, " %*s", width, "-");
    } else {
        fprintf(stream, " %*.*f%s", width - (int)strlen(unit), decimals, number, unit);
    }
}

static void print_time(FILE *stream, double time_us) {
    const rb_short_text time = isnan(time_us) ? (rb_short_text){"-"} : rb_time_text(time_us);
    fprintf(stream, " %*s", strstr(time.text, "µ") ? 10 : 9, time.text); /* µ is two bytes */
}

static void print_line(FILE *stream, const rb_sweep *sweep, const line *self,
                       const rb_ceiling *ceilings, const line *baseline) {
    const rb_sweep_case *best = self->best;
    const rb_outcome *outcome = &best->outcome;
    const char *parameters = best->entry->strategy.parameters;
    fprintf(stream, "  %-20s", best->entry->strategy.name);
    if (!rb_status_is_timed(outcome->status)) {
        fprintf(stream, " %s%s%s: %s\n", parameters, *parameters ? " " : "",
                rb_status_names[outcome->status], outcome->note);
        return;
    }
    for (size_t i = 0; i < sweep->modes.count; i++) {
        print_time(stream, time_in(best, (rb_mode)sweep->modes.items[i], ceilings));
    }
    print_number(stream, 8, gb_per_s(self), 1, "");
    print_number(stream, 8, 100 * gb_per_s(self) / ceilings[ranking_mode(sweep)].gb_per_s, 0, "%");
    const bool comparable = baseline && outcome->bytes > 0;
    print_number(stream, 9, comparable ? baseline->time_us / self->time_us : NAN, 2, "x");
    if (!(best->entry->strategy.flags & RB_TAKES_BLOCK)) {
        fprintf(stream, " %6s", "-");
    } else if (best->launch.block) {
        fprintf(stream, " %6d", best->launch.block);
    } else {
        fprintf(stream, " %6s", "auto");
    }
    if (outcome->status == RB_LIMIT) {
        fprintf(stream, "  %s\n", "(yardstick)");
    } else {
        fprintf(stream, "  %.2g%s%s%s%s%s\n", outcome->worst.rel_error,
                outcome->status == RB_INACCURATE ? " inaccurate" : "", *parameters ? "  " : "",
                parameters, self->doubt ? "  NOT RANKED: " : "", self->doubt ? self->doubt : "");
    }
}

/* The top line reads as the winner, so this says when it is none. */
static void print_missing_winner(FILE *stream, const line *lines, size_t count) {
    const char *first = lines[0].best->entry->strategy.name;
    bool has_rival = false;
    for (size_t i = 0; i < count; i++) {
        has_rival |= category_of(&lines[i]) != YARDSTICK && category_of(&lines[i]) != SKIPPED &&
                     strcmp(lines[i].best->entry->strategy.name, first) != 0;
    }
    if (category_of(&lines[0]) == RIGHT && !has_rival) {
        fprintf(stream, "  no winner: %s had no rival\n", first);
    } else if (category_of(&lines[0]) == INACCURATE || category_of(&lines[0]) == DOUBTED) {
        fputs("  no winner: no time is both accurate and beyond doubt\n", stream);
    }
}

/* The share is the ranking mode's, but a mode without a ceiling goes unchecked. */
static void print_disturbances(FILE *stream, const rb_sweep *sweep, const rb_ceiling *ceilings) {
    for (size_t i = 0; i < sweep->modes.count; i++) {
        const rb_ceiling *ceiling = &ceilings[sweep->modes.items[i]];
        if (*ceiling->disturbance) {
            fprintf(stream, "  %s in %s mode was %s\n", ceiling->yardstick->entry->strategy.name,
                    rb_mode_names[sweep->modes.items[i]], ceiling->disturbance);
        }
    }
}

typedef struct tally {
    const char *name;
    size_t shown[SKIPPED + 1], left_out;
} tally;

/* Of a strategy with many variants, the first few of each category. */
static void print_lines(FILE *stream, const rb_sweep *sweep, const rb_ceiling *ceilings,
                        const line *lines, size_t count) {
    const rb_row row = {.backend = rb_backend_names[sweep->axes->target.backend]};
    const line *baseline = find(lines, count, rb_baseline_name(&row));
    tally *tallies = rb_allocate(count, sizeof *tallies);
    for (size_t i = 0; i < count; i++) {
        const char *name = lines[i].best->entry->strategy.name;
        tally *own = &tallies[find(lines, count, name) - lines];
        own->name = name;
        if (own->shown[category_of(&lines[i])]++ < MOST_VARIANTS_SHOWN) {
            print_line(stream, sweep, &lines[i], ceilings, baseline);
        } else {
            own->left_out++;
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (tallies[i].left_out) {
            fprintf(stream, "  and %s of %s, which -o records\n",
                    rb_plural_text(tallies[i].left_out, "more variant").text, tallies[i].name);
        }
    }
    free(tallies);
}

static void print_input(FILE *stream, const rb_sweep *sweep, const rb_sweep_input *input,
                        const rb_ceiling *ceilings, const line *lines, size_t count) {
    char *title = rb_input_title(input);
    fprintf(stream, "\n%s, ranked by %s time\n  %-20s", title, rb_mode_names[ranking_mode(sweep)],
            "strategy");
    free(title);
    for (size_t i = 0; i < sweep->modes.count; i++) {
        fprintf(stream, " %9s", rb_mode_names[sweep->modes.items[i]]);
    }
    fprintf(stream, " %8s %8s %9s %6s  %s\n", "GB/s", "ceiling",
            sweep->axes->target.backend == RB_CUDA ? "vs CUB" : "vs serial", "block", "error");
    print_lines(stream, sweep, ceilings, lines, count);
    print_missing_winner(stream, lines, count);
    print_disturbances(stream, sweep, ceilings);
}

static rb_match match_of(const rb_sweep_input *input, const line *own, const line *lines,
                         size_t count) {
    const rb_sweep_case *best = own->best;
    rb_match match = rb_empty_match(rb_input_title(input));
    if (category_of(own) != RIGHT) {
        match.result = category_of(own) == SKIPPED ? RB_ABSTAINS : RB_FAILS;
        match.state = own->doubt ? own->doubt : rb_status_names[best->outcome.status];
        return match;
    }
    const char *parameters = best->entry->strategy.parameters;
    match.settings = *parameters ? rb_settings_title(parameters, best->launch) : NULL;
    match.time_us = own->time_us;
    match.result = RB_UNOPPOSED;
    for (const line *other = lines; other < lines + count && !match.rival; other++) {
        const char *name = other->best->entry->strategy.name;
        if (category_of(other) == RIGHT && strcmp(name, best->entry->strategy.name) != 0) {
            match.rival = name;
            match.rival_us = other->time_us;
            const bool ties = rb_within_threshold(own->time_us, other->time_us, RB_DEFAULT_TIE);
            match.result = ties ? RB_TIES : own->time_us < other->time_us ? RB_WINS : RB_LOSES;
        }
    }
    return match;
}

static rb_standing *standing_for(rb_standings *standings, const rb_sweep *sweep, const char *name) {
    for (size_t i = 0; i < standings->count; i++) {
        if (strcmp(standings->items[i].strategy, name) == 0) {
            return &standings->items[i];
        }
    }
    const char *mode = rb_mode_names[ranking_mode(sweep)];
    RB_APPEND(standings, (rb_standing){name, rb_format("%s", mode), mode});
    return &standings->items[standings->count - 1];
}

/* A plug-in with several variants stands on its best. */
static void add_matches(rb_standings *standings, const rb_sweep *sweep, const rb_sweep_input *input,
                        const line *lines, size_t count) {
    for (const line *own = lines; own < lines + count; own++) {
        const char *name = own->best->entry->strategy.name;
        if (rb_entry_is_plug_in(own->best->entry) && category_of(own) != YARDSTICK &&
            find(lines, count, name) == own) {
            rb_standing *found = standing_for(standings, sweep, name);
            RB_APPEND(found, match_of(input, own, lines, count));
        }
    }
}

void rb_print_ranking(FILE *stream, const rb_sweep *sweep) {
    char *tables = NULL;
    size_t size = 0;
    FILE *held_back = rb_open_in_memory(&tables, &size);
    rb_standings standings = {0};
    for (size_t i = 0; i < sweep->inputs.count; i++) {
        const rb_sweep_input *input = &sweep->inputs.items[i];
        line *lines = rb_allocate(input->end_case - input->first_case, sizeof *lines);
        rb_ceiling ceilings[RB_MODE_COUNT];
        rb_find_ceilings(sweep, input, ceilings);
        const size_t count = best_of_each_strategy(sweep, input, ceilings, lines);
        if (count) {
            print_input(held_back, sweep, input, ceilings, lines, count);
            add_matches(&standings, sweep, input, lines, count);
        }
        free(lines);
    }
    fclose(held_back);
    const bool leads = rb_write_standings(stream, standings);
    fputs(tables + leads, stream); /* whose first line is blank */
    /* Again, as the tables may have pushed it off the screen. */
    for (size_t i = 0; leads && sweep->inputs.count > 1 && i < standings.count; i++) {
        fputs(i ? "" : "\n", stream);
        rb_write_tally(stream, &standings.items[i]);
    }
    rb_standings_free(standings);
    free(tables);
}

size_t rb_print_findings(FILE *stream, const rb_sweep *sweep) {
    size_t findings = 0;
    for (size_t number = 0; number < sweep->cases.count; number++) {
        const rb_sweep_case *one = &sweep->cases.items[number];
        if (!one->is_hidden && rb_status_is_finding(one->outcome.status) &&
            findings++ < MOST_FINDINGS_SHOWN) {
            char *strategy = rb_launch_title(&one->entry->strategy, one->launch);
            char *input = rb_input_title(&sweep->inputs.items[one->input]);
            fprintf(stream, "%s%s: %s on %s: %s\n", findings == 1 ? "\n" : "",
                    rb_status_names[one->outcome.status], strategy, input, one->outcome.note);
            free(strategy);
            free(input);
        }
    }
    if (findings) {
        fprintf(stream,
                "%zu case(s) failed. `reducebench verify` looks for a small one and a cause.\n",
                findings);
    }
    return findings;
}
