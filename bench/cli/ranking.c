#include "cli/ranking.h"

#include "analyze/cases/doubt.h"
#include "analyze/rank/standing.h"
#include "model/names.h"
#include "run/results.h"
#include "run/titles.h"
#include "support/text.h"
#include "table/read/reader.h"

enum { MOST_FINDINGS_SHOWN = 20, MOST_VARIANTS_SHOWN = 4 };

/* One input's table. A case has a row for each of the sweep's modes, in their order, and its row in
 * the mode that ranks stands for it. */
typedef struct ranking {
    const rb_sweep *sweep;
    size_t ranks; /* that mode's place */
    rb_ceiling ceilings[RB_MODE_COUNT];
    const rb_row *baseline;
} ranking;

static const char *mode_name(const rb_sweep *sweep, size_t place) {
    return rb_mode_names[sweep->modes.items[place]];
}

/* The first of those given, unless `chained` or `steady` is among them. */
static size_t ranking_mode(const rb_sweep *sweep) {
    size_t chosen = 0;
    for (size_t i = 1; i < sweep->modes.count; i++) {
        chosen =
            rb_mode_preference(mode_name(sweep, i)) > rb_mode_preference(mode_name(sweep, chosen))
                ? i
                : chosen;
    }
    return chosen;
}

/* In the order in which they are listed. */
typedef enum category { RIGHT, INACCURATE, DOUBTED, YARDSTICK, FAILED, SKIPPED } category;

static category category_of(const rb_row *row) {
    switch (row->status) {
    case RB_OK: return rb_row_doubt(row) ? DOUBTED : RIGHT;
    case RB_INACCURATE: return rb_row_doubt(row) ? DOUBTED : INACCURATE;
    case RB_LIMIT: return YARDSTICK;
    case RB_SKIPPED: return SKIPPED;
    default: return FAILED;
    }
}

static int listing_order(const rb_row *a, const rb_row *b) {
    const int order = RB_ORDER(category_of(a), category_of(b));
    return order ? order : RB_ORDER(a->time_us, b->time_us);
}

static void print_number(FILE *stream, int width, double number, int decimals, const char *unit) {
    rb_write_right_aligned(stream, isnan(number) ? "-" : rb_text("%.*f%s", decimals, number, unit),
                           width);
}

static void print_line(FILE *stream, const ranking *table, const rb_row *row) {
    const rb_numbers modes = table->sweep->modes;
    const rb_row *in_mode = row - table->ranks, *timed = NULL;
    for (size_t i = 0; i < modes.count; i++) {
        timed = rb_row_has_time(&in_mode[i]) ? &in_mode[i] : timed;
    }
    fprintf(stream, "  %-20s", row->strategy);
    if (!timed) {
        rb_write_line(stream, " %s: %s", RB_JOIN(" ", row->params, rb_status_names[row->status]),
                      row->note);
        return;
    }
    for (size_t i = 0; i < modes.count; i++) {
        rb_write_right_aligned(
            stream, rb_row_has_time(&in_mode[i]) ? rb_time_text(in_mode[i].time_us).text : "-", 9);
    }
    print_number(stream, 8, row->gb_per_s, 1, "");
    print_number(stream, 8,
                 100 * row->gb_per_s / table->ceilings[modes.items[table->ranks]].gb_per_s, 0, "%");
    const bool comparable = table->baseline && row->bytes > 0;
    print_number(stream, 9, comparable ? table->baseline->time_us / row->time_us : NAN, 2, "x");
    const char *error =
        rb_text("%.2g%s", timed->rel_error, timed->status == RB_INACCURATE ? " inaccurate" : "");
    rb_write_line(
        stream, " %6s  %s", *row->block ? row->block : "-",
        timed->status == RB_LIMIT
            ? "(yardstick)"
            : RB_JOIN("  ", error, row->params, rb_wrapped("NOT RANKED: ", rb_row_doubt(row), "")));
}

/* Each variant's best launch shape, best first. */
static rb_row_list list_variants(const ranking *table, rb_rows rows) {
    rb_row_list cases = {0}, variants = {0};
    for (size_t i = table->ranks; i < rows.count; i += table->sweep->modes.count) {
        RB_ADD(&cases, &rows.items[i]);
    }
    rb_sort_rows(cases, rb_variant_order);
    while (cases.count > 0) {
        const rb_row_list launches = rb_take_equal_rows(&cases, rb_variant_order);
        rb_sort_rows(launches, listing_order);
        RB_ADD(&variants, launches.items[0]);
    }
    rb_sort_rows(variants, listing_order);
    return variants;
}

/* Of a strategy with many variants, the first few of each category. */
static void print_lines(FILE *stream, const ranking *table, rb_row_list lines) {
    struct {
        size_t shown[SKIPPED + 1], left_out;
    } *tallies = rb_arena_allocate(lines.count, sizeof *tallies);
    RB_EACH_AT(line, lines) {
        size_t first = 0;
        while (!rb_same_strategy(lines.items[first], *line)) {
            first++;
        }
        if (tallies[first].shown[category_of(*line)]++ < MOST_VARIANTS_SHOWN) {
            print_line(stream, table, *line);
        } else {
            tallies[first].left_out++;
        }
    }
    for (size_t i = 0; i < lines.count; i++) {
        if (tallies[i].left_out) {
            fprintf(stream, "  and %s of %s, which -o records\n",
                    rb_plural_text(tallies[i].left_out, "more variant").text,
                    lines.items[i]->strategy);
        }
    }
    /* The top line reads as the winner, so this says when it is none. */
    const category top = lines.count ? category_of(lines.items[0]) : SKIPPED;
    if (top == RIGHT && !rb_had_rival(lines, lines.items[0])) {
        fprintf(stream, "  no winner: %s had no rival\n", lines.items[0]->strategy);
    } else if (top == INACCURATE || top == DOUBTED) {
        fputs("  no winner: no time is both accurate and beyond doubt\n", stream);
    }
}

static void print_input(FILE *stream, const rb_sweep *sweep, const rb_sweep_input *input,
                        rb_rows rows) {
    ranking table = {sweep, ranking_mode(sweep)};
    rb_find_ceilings(sweep, input, table.ceilings);
    const rb_row_list lines = list_variants(&table, rows);
    for (size_t i = lines.count; i-- > 0;) {
        const rb_row *row = lines.items[i];
        table.baseline = strcmp(row->strategy, rb_baseline_name(row)) == 0 ? row : table.baseline;
    }
    fprintf(stream, "%s, ranked by %s time\n  %-20s", (char *)rb_keep(rb_input_title(input)),
            mode_name(sweep, table.ranks), "strategy");
    for (size_t i = 0; i < sweep->modes.count; i++) {
        fprintf(stream, " %9s", mode_name(sweep, i));
    }
    fprintf(stream, " %8s %8s %9s %6s  %s\n", "GB/s", "ceiling",
            sweep->request->target.backend == RB_CUDA ? "vs CUB" : "vs serial", "block", "error");
    print_lines(stream, &table, lines);
    /* The share is the ranking mode's, but a mode without a ceiling goes unchecked. */
    for (size_t i = 0; i < sweep->modes.count; i++) {
        const rb_ceiling *ceiling = &table.ceilings[sweep->modes.items[i]];
        if (*ceiling->disturbance) {
            fprintf(stream, "  %s in %s mode was %s\n", ceiling->yardstick->entry->strategy.name,
                    mode_name(sweep, i), ceiling->disturbance);
        }
    }
}

/* The sweep as the analysis commands will read it, so that they and the ranking agree. */
static rb_rows rows_of(const rb_sweep *sweep, const rb_row *provenance) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = rb_open_in_memory(&text, &size);
    rb_write_results(stream, sweep, provenance);
    fclose(stream);
    rb_table *table = rb_arena_allocate(1, sizeof *table);
    rb_error error;
    if (!rb_table_parse(table, "the results", text, size, &error)) {
        rb_notice("there is no ranking: %s", error.message);
        table->count = 0;
    }
    free(text);
    const rb_rows rows = {table->items, table->count};
    rb_share_doubts(rows);
    /* A line shows every mode's time, so a doubt in any of them marks it. */
    const size_t modes = sweep->modes.count, ranks = ranking_mode(sweep);
    for (size_t i = 0; i < rows.count; i++) {
        rb_row *ranked = &rows.items[i - i % modes + ranks];
        ranked->shared_doubt =
            rb_row_doubt(ranked) ? ranked->shared_doubt : rb_row_doubt(&rows.items[i]);
    }
    return rows;
}

void rb_print_ranking(FILE *stream, const rb_sweep *sweep, const rb_row *provenance) {
    const rb_rows rows = rows_of(sweep, provenance);
    const rb_inputs inputs = rb_inputs_in_mode(rb_list_inputs(rb_group_rows(rows)),
                                               mode_name(sweep, ranking_mode(sweep)));
    const rb_standings standings = rb_plug_in_standings(inputs, RB_BEST_DEFAULTS);
    rb_write_standings(stream, standings);
    for (size_t i = 0, first = 0; i < sweep->inputs.count && rows.count > 0; i++) {
        const rb_sweep_input *input = &sweep->inputs.items[i];
        rb_rows own = {rows.items + first, 0};
        for (size_t number = input->first_case; number < input->end_case; number++) {
            own.count += rb_case_is_reportable(&sweep->cases.items[number]) * sweep->modes.count;
        }
        if (own.count > 0) {
            fputs(first == 0 && standings.count > 0 ? "" : "\n", stream);
            print_input(stream, sweep, input, own);
        }
        first += own.count;
    }
    /* Again, as the tables may have pushed it off the screen. */
    for (size_t i = 0; sweep->inputs.count > 1 && i < standings.count; i++) {
        fputs(i ? "" : "\n", stream);
        rb_write_tally(stream, &standings.items[i]);
    }
}

size_t rb_print_findings(FILE *stream, const rb_sweep *sweep) {
    size_t findings = 0;
    RB_EACH_AT(one, sweep->cases) {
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
