#include "table/matches.h"

#include "support/median.h"
#include "support/memory.h"
#include "support/text.h"
#include "support/units.h"

#include <math.h>
#include <stdlib.h>

enum { SCREENFUL = 24, LEAST_LINES = 3 };

static const char *const verbs[RB_RESULT_COUNT] = {"wins",  "ties",         "loses",
                                                   "fails", "has no rival", "sits out"};

rb_match rb_empty_match(char *input) {
    return (rb_match){input,
                      .time_us = NAN,
                      .rival_us = NAN,
                      .share = NAN,
                      .ulp_error = NAN,
                      .scratch_bytes = NAN,
                      .input_bytes = NAN};
}

void rb_standing_free(rb_standing *standing) {
    for (size_t i = 0; i < standing->count; i++) {
        free(standing->items[i].input);
        free(standing->items[i].settings);
    }
    free(standing->items);
    free(standing->scope);
}

void rb_standings_free(rb_standings standings) {
    for (size_t i = 0; i < standings.count; i++) {
        rb_standing_free(&standings.items[i]);
    }
    free(standings.items);
}

bool rb_met_rival_or_failed(const rb_standing *standing) {
    for (size_t i = 0; i < standing->count; i++) {
        if (standing->items[i].result <= RB_FAILS) {
            return true;
        }
    }
    return false;
}

char *rb_speeds_text(const double *speeds, size_t count, const char *rival) {
    const rb_short_text mean = rb_unit_text(rb_geometric_mean(speeds, count), "×");
    return count > 1 ? rb_format("%s the speed of %s (geometric mean; median %s)", mean.text, rival,
                                 rb_unit_text(rb_median(speeds, count), "×").text)
                     : rb_format("%s the speed of %s", mean.text, rival);
}

char *rb_tally_text(const rb_standing *standing) {
    size_t counts[RB_RESULT_COUNT] = {0}, kinds = 0, opposed = 0, size = 0;
    double *speeds = rb_allocate(standing->count, sizeof *speeds);
    for (const rb_match *match = standing->items; match < standing->items + standing->count;
         match++) {
        kinds += counts[match->result]++ == 0;
        if (match->result <= RB_LOSES) {
            speeds[opposed++] = rb_match_speed(match);
        }
    }
    char *text = NULL;
    FILE *stream = rb_open_in_memory(&text, &size);
    for (int result = 0; result < RB_RESULT_COUNT; result++) {
        if (counts[result]) {
            kinds--;
            fprintf(stream, "%s%s %zu%s", verbs[result], result == RB_UNOPPOSED ? " in" : "",
                    counts[result],
                    kinds > 1 ? ", "
                    : kinds   ? " and "
                              : " of ");
        }
    }
    fputs(rb_plural_text(standing->count, "case").text, stream);
    if (opposed) {
        char *speed = rb_speeds_text(speeds, opposed, "the fastest rival");
        fprintf(stream, ", at %s", speed);
        free(speed);
    }
    free(speeds);
    fclose(stream);
    return text;
}

void rb_write_tally(FILE *stream, const rb_standing *standing) {
    char *tally = rb_tally_text(standing);
    char *line = rb_format("%s%s%s %s", standing->scope, *standing->scope ? ": " : "",
                           standing->strategy, tally);
    rb_write_plain(stream, line);
    fputs(".\n", stream);
    free(line);
    free(tally);
}

/* Failures come first, and matches without a speed last. */
static double merit(const rb_match *match) {
    return match->result == RB_FAILS  ? 0
           : match->result > RB_FAILS ? INFINITY
                                      : rb_match_speed(match);
}

static int worst_first(const void *first, const void *second) {
    const rb_match *a = *(const rb_match *const *)first, *b = *(const rb_match *const *)second;
    return merit(a) != merit(b) ? (merit(a) > merit(b)) - (merit(a) < merit(b)) : (a > b) - (a < b);
}

/* Marks the worst and the best, two to one. The caller frees the result. */
static bool *choose(const rb_standing *standing, size_t most) {
    bool *chosen = rb_allocate(standing->count, sizeof *chosen);
    const rb_match **sorted = (const rb_match **)rb_allocate(standing->count, sizeof *sorted);
    size_t decided = 0;
    for (size_t i = 0; i < standing->count; i++) {
        sorted[i] = &standing->items[i];
        decided += sorted[i]->result <= RB_FAILS;
    }
    qsort((void *)sorted, standing->count, sizeof *sorted, worst_first);
    for (size_t i = 0; i < standing->count; i++) {
        const bool is_extreme = i < most - most / 3 || i + most / 3 >= decided;
        chosen[sorted[i] - standing->items] =
            standing->count <= most || (i < decided && is_extreme);
    }
    free((void *)sorted);
    return chosen;
}

static void add_line(rb_grid *grid, const rb_match *match, bool with_settings, bool with_share) {
    rb_grid_add(grid, match->input);
    if (with_settings) {
        rb_grid_add(grid, match->settings ? match->settings : "");
    }
    rb_grid_add(grid, rb_unit_text(match->time_us, " µs").text);
    rb_grid_add(grid, match->rival ? match->rival : "");
    rb_grid_add(grid, rb_unit_text(match->rival_us, " µs").text);
    rb_grid_add(grid, rb_unit_text(rb_match_speed(match), "×").text);
    if (with_share) {
        rb_grid_add(grid, rb_percent_text(match->share).text);
    }
    RB_APPEND(grid, rb_format("%s%s%s", verbs[match->result], match->state ? ": " : "",
                              match->state ? match->state : ""));
}

rb_grid rb_match_grid(const rb_standing *standing, size_t most) {
    bool with_settings = false, with_share = false;
    for (size_t i = 0; i < standing->count; i++) {
        with_settings |= standing->items[i].settings != NULL;
        with_share |= !isnan(standing->items[i].share);
    }
    static const char *const kinds[2][2] = {{"tntnnw", "tntnnnw"}, {"ttntnnw", "ttntnnnw"}};
    const char *const heading[] = {
        "case",  with_settings ? "settings" : NULL, "time",  "fastest rival", "its time",
        "speed", with_share ? "ceiling" : NULL,     "result"};
    rb_grid grid = {kinds[with_settings][with_share]};
    for (size_t i = 0; i < RB_COUNT(heading); i++) {
        if (heading[i]) {
            rb_grid_add(&grid, heading[i]);
        }
    }
    bool *chosen = choose(standing, most);
    for (size_t i = 0; i < standing->count; i++) {
        if (chosen[i]) {
            add_line(&grid, &standing->items[i], with_settings, with_share);
        }
    }
    free(chosen);
    return grid;
}

bool rb_write_standings(FILE *stream, rb_standings standings) {
    bool written = false;
    for (size_t i = 0; i < standings.count; i++) {
        const rb_standing *standing = &standings.items[i];
        const size_t share = SCREENFUL / standings.count;
        const size_t most = share > LEAST_LINES ? share : LEAST_LINES;
        if (rb_met_rival_or_failed(standing)) {
            rb_write_tally(stream, standing);
            rb_grid grid = rb_match_grid(standing, most);
            rb_write_grid_text(stream, &grid);
            rb_grid_free(&grid);
            fputs(standing->count > most
                      ? "  These are its worst and best. `reducebench standing` lists them all.\n\n"
                      : "\n",
                  stream);
            written = true;
        }
    }
    return written;
}
