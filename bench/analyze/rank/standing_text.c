/* A standing in words, and as a table. */
#include "analyze/rank/standing.h"

#include "support/text.h"

enum { SCREENFUL = 24, LEAST_LINES = 3 };

static const char *const verbs[RB_RESULT_COUNT] = {"wins",  "ties",         "loses",
                                                   "fails", "has no rival", "sits out"};

const char *rb_scope_text(const rb_standing *standing) {
    return rb_group_name(standing->items->input->first, ~standing->columns);
}

const char *rb_speeds_text(rb_reals speeds, const char *rival) {
    if (speeds.count == 0) {
        return "";
    }
    const rb_short_text median = rb_unit_text(rb_median(speeds.items, speeds.count), "×");
    return rb_text("%s the speed of %s%s",
                   rb_unit_text(rb_geometric_mean(speeds.items, speeds.count), "×").text, rival,
                   speeds.count > 1 ? rb_text(" (geometric mean; median %s)", median.text) : "");
}

const char *rb_tally_text(const rb_standing *standing) {
    size_t counts[RB_RESULT_COUNT] = {0};
    rb_reals speeds = {0};
    RB_EACH_AT(match, *standing) {
        counts[match->result]++;
        rb_add_if_number(&speeds, rb_match_speed(match));
    }
    rb_strings parts = {0};
    for (int result = 0; result < RB_RESULT_COUNT; result++) {
        if (counts[result]) {
            RB_ADD(&parts, rb_text("%s%s %zu", verbs[result], result == RB_UNOPPOSED ? " in" : "",
                                   counts[result]));
        }
    }
    return rb_text("%s of %s%s", rb_list_text(parts, " and ", parts.count),
                   rb_plural_text(standing->count, "case").text,
                   rb_wrapped(", at ", rb_speeds_text(speeds, "the fastest rival"), ""));
}

void rb_write_tally(FILE *stream, const rb_standing *standing) {
    rb_write_line(stream, "%s %s.", RB_JOIN(": ", rb_scope_text(standing), standing->strategy),
                  rb_tally_text(standing));
}

/* Marks the worst and the best, two to one. A failure is the worst. */
static const bool *choose(const rb_standing *standing, size_t most) {
    rb_scores decided = {0};
    for (size_t i = 0; i < standing->count; i++) {
        if (standing->items[i].result <= RB_FAILS) {
            RB_ADD(&decided, (rb_score){i, fmax(0, rb_match_speed(&standing->items[i]))});
        }
    }
    RB_SORT(decided, rb_lowest_score_first);
    bool *chosen = rb_arena_allocate(standing->count, sizeof *chosen);
    for (size_t i = 0; i < decided.count; i++) {
        chosen[decided.items[i].index] = i < most - most / 3 || i + most / 3 >= decided.count;
    }
    return chosen;
}

static double share_of(const rb_match *match) {
    return match->own ? rb_ceiling_share(match->input->group, match->own) : NAN;
}

static const char *settings_of(const rb_match *match) {
    return match->own && rb_tuning_level(match->own) > 0 ? rb_settings_name(match->own) : "";
}

static rb_short_text time_of(const rb_row *row) {
    return rb_unit_text(row ? row->time_us : NAN, " µs");
}

rb_grid rb_match_grid(const rb_standing *standing, size_t most) {
    bool with_settings = false, with_share = false;
    RB_EACH_AT(match, *standing) {
        with_settings = with_settings || *settings_of(match);
        with_share = with_share || !isnan(share_of(match));
    }
    rb_grid grid = {rb_text("t%sntnn%sw", with_settings ? "t" : "", with_share ? "n" : "")};
    RB_GRID_ADD(&grid, "case", with_settings ? "settings" : NULL, "time", "fastest rival",
                "its time", "speed", with_share ? "ceiling" : NULL, "result");
    const bool *chosen = choose(standing, most);
    for (size_t i = 0; i < standing->count; i++) {
        const rb_match *match = &standing->items[i];
        if (standing->count <= most || chosen[i]) {
            RB_GRID_ADD(&grid, rb_input_name(match->input->first, standing->columns),
                        with_settings ? settings_of(match) : NULL, time_of(match->own).text,
                        match->rival ? match->rival->strategy : "", time_of(match->rival).text,
                        rb_unit_text(rb_match_speed(match), "×").text,
                        with_share ? rb_percent_text(share_of(match)).text : NULL,
                        RB_JOIN(": ", verbs[match->result], match->state));
        }
    }
    return grid;
}

void rb_write_standings(FILE *stream, rb_standings standings) {
    for (size_t i = 0; i < standings.count; i++) {
        const size_t share = SCREENFUL / standings.count;
        const size_t most = share > LEAST_LINES ? share : LEAST_LINES;
        const rb_grid grid = rb_match_grid(&standings.items[i], most);
        rb_write_tally(stream, &standings.items[i]);
        rb_write_grid_text(stream, &grid);
        fputs(standings.items[i].count > most
                  ? "  These are its worst and best. `reducebench standing` lists them all.\n\n"
                  : "\n",
              stream);
    }
}
