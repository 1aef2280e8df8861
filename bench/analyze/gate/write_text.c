/* The formats for people: text and Markdown. */
#include "analyze/cases/case.h"
#include "analyze/cases/doubt.h"
#include "analyze/cases/group.h"
#include "analyze/gate/formats.h"
#include "support/grid.h"
#include "support/text.h"

#include <math.h>

enum { MARKDOWN_ROWS = 25 };

const char *rb_outcome_name(const rb_comparison *comparison) {
    return comparison->failures ? "FAIL" : comparison->undecided ? "UNDECIDED" : "PASS";
}

static const char *explain_states(const rb_compared_case *item) {
    const rb_row *base = item->base_row, *row = item->new_row;
    const char *remark = "";
    if (row->status == RB_LIMIT) {
        remark = " (a yardstick, whose answers are not checked)";
    } else if (rb_status_is_finding(row->status) && rb_row_failed_battery(row)) {
        remark = " and failed the battery";
    } else if (base && rb_row_failed_battery(base) && !*row->battery) {
        remark = " but the battery was not run";
    }
    return rb_text("%s %s, now %s%s%s", rb_row_is_doubted(base) ? "before" : "was",
                   base ? rb_row_state(base) : "absent", rb_row_state(row), remark,
                   rb_wrapped(": ", row->note, ""));
}

static const char *explain_inconclusive(const rb_compared_case *item) {
    if (item->looks_much_slower) {
        return "too many of its rounds are much slower for a pass; try more --rounds";
    }
    return RB_JOIN(
        "; ", item->is_widened ? "interval widened for many cases or few rounds" : "",
        item->rounds_needed
            ? rb_text("--rounds %d on both sides should settle it", item->rounds_needed)
            : "too noisy or too near the threshold: try a quieter mode or another --threshold");
}

const char *rb_explain_verdict(const rb_compared_case *item) {
    switch (item->verdict) {
    case RB_VERDICT_SAME:
    case RB_VERDICT_FASTER: return "";
    case RB_VERDICT_SLOWER:
        return rb_row_doubt(item->base_row) ? explain_states(item)
               : item->has_spread           ? "its rounds also spread more than before"
                                            : "";
    case RB_VERDICT_MISSING: return "not in the new run";
    case RB_VERDICT_NON_REPEATABLE: return "the result's bits now differ between calls";
    case RB_VERDICT_INCONCLUSIVE: return explain_inconclusive(item);
    default: return explain_states(item);
    }
}

const char *rb_verdict_counts_text(const rb_comparison *comparison) {
    rb_strings counts = {0};
    for (int verdict = 0; verdict < RB_VERDICT_COUNT; verdict++) {
        const size_t count = comparison->verdicts[verdict];
        RB_ADD(&counts, count ? rb_text("%zu %s", count, rb_verdict_names[verdict]) : "");
    }
    return rb_join(", ", counts);
}

static void write_summary(FILE *stream, const rb_comparison *comparison) {
    fprintf(stream, "%s (threshold %g%%)\n%s", rb_verdict_counts_text(comparison),
            100 * comparison->options.threshold,
            comparison->failures ? "" : rb_wrapped("No verdict: ", comparison->undecided, ".\n"));
}

static void write_setup(FILE *stream, const rb_comparison *comparison, const char *bullet,
                        rb_text_writer *write) {
    for (size_t i = 0; i < RB_COUNT(comparison->partial); i++) {
        if (comparison->partial[i]) {
            fprintf(stream, "%sThe %s " RB_PARTIAL_TEXT "\n", bullet, i ? "new run" : "baseline");
        }
    }
    RB_EACH_AT(change, comparison->changes) {
        fprintf(stream, "%sThe %s changed ", bullet, change->column);
        RB_FILL(stream, write, "from {} to {}\n", change->before, change->after);
    }
    if (comparison->built_in_left_out) {
        fprintf(stream,
                "%sThe new run has only plug-ins, so it is not asked for %s of the baseline\n",
                bullet, rb_plural_text(comparison->built_in_left_out, "built-in case").text);
    }
    if (comparison->chained_left_out) {
        fprintf(stream, "%sThe gate goes by steady, and leaves out the times of %s (see --modes)\n",
                bullet, rb_plural_text(comparison->chained_left_out, "chained case").text);
    }
    const double moved = comparison->yardstick_ratio;
    if (comparison->options.normalize && !isnan(moved)) {
        fprintf(stream, "%sChanges are relative to the yardsticks, whose times moved %s\n", bullet,
                rb_change_text(moved));
    } else if (fabs(log(moved)) > comparison->options.threshold / 2) {
        fprintf(stream, "%sThe yardsticks' times moved %s: the machine differs (see --normalize)\n",
                bullet, rb_change_text(moved));
    }
}

static size_t listed_count(const rb_comparison *comparison) {
    return comparison->count -
           (comparison->options.lists_all ? 0 : comparison->verdicts[RB_VERDICT_SAME]);
}

static rb_short_text time_of(const rb_row *row) {
    return rb_row_has_time(row) ? rb_time_text(row->time_us) : (rb_short_text){"-"};
}

static const char *or_dash(const char *text) {
    return *text ? text : "-";
}

void rb_write_comparison_text(FILE *stream, const rb_comparison *comparison) {
    write_setup(stream, comparison, "", rb_write_plain);
    fprintf(stream, "%s: ", rb_outcome_name(comparison));
    write_summary(stream, comparison);
    if (listed_count(comparison)) {
        fprintf(stream, "\n%-14s %8s %8s %8s %18s  case\n", "verdict", "base", "new", "change",
                "95% interval");
    }
    for (size_t i = 0, mark = rb_arena_mark(); i < listed_count(comparison); i++) {
        const rb_compared_case *item = &comparison->items[i];
        fprintf(stream, "%-14s", rb_verdict_names[item->verdict]);
        rb_write_right_aligned(stream, time_of(item->base_row).text, 8);
        rb_write_right_aligned(stream, time_of(item->new_row).text, 8);
        rb_write_line(stream, " %8s %18s  %s", or_dash(rb_change_text(item->ratio.value)),
                      or_dash(rb_interval_text(item->ratio)),
                      RB_JOIN(": ", rb_case_name(rb_compared_row(item)), rb_explain_verdict(item)));
        rb_arena_release(mark);
    }
}

void rb_write_comparison_markdown(FILE *stream, const rb_comparison *comparison) {
    fprintf(stream, "### reducebench: %s\n\n", rb_outcome_name(comparison));
    write_summary(stream, comparison);
    fputc('\n', stream);
    write_setup(stream, comparison, "- ", rb_write_markdown);
    const size_t listed = listed_count(comparison);
    const size_t shown =
        comparison->options.lists_all || listed < MARKDOWN_ROWS ? listed : MARKDOWN_ROWS;
    rb_grid grid = {"wtnnnnt"};
    RB_GRID_ADD(&grid, "Verdict", "Case", "Base", "New", "Change", "95% interval", "Note");
    for (const rb_compared_case *item = comparison->items; item < comparison->items + shown;
         item++) {
        RB_GRID_ADD(&grid, rb_text(item->fails ? "**%s**" : "%s", rb_verdict_names[item->verdict]),
                    rb_case_name(rb_compared_row(item)), time_of(item->base_row).text,
                    time_of(item->new_row).text, or_dash(rb_change_text(item->ratio.value)),
                    or_dash(rb_interval_text(item->ratio)), rb_explain_verdict(item));
    }
    if (shown) {
        fputc('\n', stream);
        rb_write_grid_markdown(stream, &grid);
    }
    if (shown < listed) {
        fprintf(stream, "\n%zu more are not shown; `--all` lists them.\n", listed - shown);
    }
}
