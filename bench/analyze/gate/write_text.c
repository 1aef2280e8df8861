/* The formats for people: text and Markdown. */
#include "analyze/cases/case.h"
#include "analyze/cases/doubt.h"
#include "analyze/cases/group.h"
#include "analyze/gate/formats.h"
#include "analyze/output.h"
#include "support/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MARKDOWN_ROWS = 25 };

const char *const rb_side_names[2] = {"The baseline", "The new run"};

const char *rb_outcome_name(const rb_comparison *comparison) {
    return comparison->failures ? "FAIL" : comparison->undecided ? "UNDECIDED" : "PASS";
}

static char *explain_states(const rb_compared_case *item) {
    const rb_row *base = item->base_row, *row = item->new_row;
    const bool was_doubted = rb_row_is_result(base) && rb_row_doubt(base);
    const char *remark = "";
    if (row->status == RB_LIMIT) {
        remark = " (a yardstick, whose answers are not checked)";
    } else if (rb_status_is_finding(row->status) && rb_row_failed_battery(row)) {
        remark = " and failed the battery";
    } else if (base && rb_row_failed_battery(base) && !*row->battery) {
        remark = " but the battery was not run";
    }
    return rb_format("%s %s, now %s%s%s%s", was_doubted ? "before" : "was",
                     base ? rb_row_state(base) : "absent", rb_row_state(row), remark,
                     *row->note ? ": " : "", row->note);
}

static char *explain_inconclusive(const rb_compared_case *item) {
    if (item->looks_much_slower) {
        return rb_format("too many of its rounds are much slower for a pass; try more --rounds");
    }
    const char *widened = item->is_widened ? "interval widened for many cases or few rounds; " : "";
    return item->rounds_needed
               ? rb_format("%s--rounds %d on both sides should settle it", widened,
                           item->rounds_needed)
               : rb_format("%stoo noisy or too near the threshold: try a quieter mode or "
                           "another --threshold",
                           widened);
}

char *rb_explain_verdict(const rb_compared_case *item) {
    switch (item->verdict) {
    case RB_VERDICT_SAME:
    case RB_VERDICT_FASTER: return rb_format("%s", "");
    case RB_VERDICT_SLOWER:
        return rb_row_doubt(item->base_row)
                   ? explain_states(item)
                   : rb_format("%s",
                               item->has_spread ? "its rounds also spread more than before" : "");
    case RB_VERDICT_MISSING: return rb_format("not in the new run");
    case RB_VERDICT_NON_REPEATABLE: return rb_format("the result's bits now differ between calls");
    case RB_VERDICT_INCONCLUSIVE: return explain_inconclusive(item);
    default: return explain_states(item);
    }
}

static void write_summary(FILE *stream, const rb_comparison *comparison) {
    const char *separator = "";
    for (int verdict = 0; verdict < RB_VERDICT_COUNT; verdict++) {
        if (comparison->verdicts[verdict]) {
            fprintf(stream, "%s%zu %s", separator, comparison->verdicts[verdict],
                    rb_verdict_names[verdict]);
            separator = ", ";
        }
    }
    fprintf(stream, " (threshold %g%%)\n", 100 * comparison->options.threshold);
    if (!comparison->failures && comparison->undecided) {
        fprintf(stream, "No verdict: %s.\n", comparison->undecided);
    }
}

static void write_setup(FILE *stream, const rb_comparison *comparison, const char *bullet,
                        rb_text_writer *write) {
    for (size_t i = 0; i < RB_COUNT(rb_side_names); i++) {
        if (comparison->partial[i]) {
            fprintf(stream, "%s%s " RB_PARTIAL_TEXT "\n", bullet, rb_side_names[i]);
        }
    }
    for (size_t i = 0; i < comparison->changes.count; i++) {
        const rb_setup_change *change = &comparison->changes.items[i];
        fprintf(stream, "%sThe %s changed from ", bullet, change->column);
        write(stream, change->before);
        fputs(" to ", stream);
        write(stream, change->after);
        fputc('\n', stream);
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
                rb_change_text(moved).text);
    } else if (fabs(log(moved)) > comparison->options.threshold / 2) {
        fprintf(stream, "%sThe yardsticks' times moved %s: the machine differs (see --normalize)\n",
                bullet, rb_change_text(moved).text);
    }
}

static size_t listed_count(const rb_comparison *comparison, bool all) {
    return comparison->count - (all ? 0 : comparison->verdicts[RB_VERDICT_SAME]);
}

typedef struct line {
    rb_short_text before, after, change, interval;
    char *name, *explanation;
} line;

static rb_short_text time_of(const rb_row *row) {
    return rb_row_has_time(row) ? rb_time_text(row->time_us) : (rb_short_text){"-"};
}

static line line_of(const rb_compared_case *item) {
    line cells = {time_of(item->base_row),
                  time_of(item->new_row),
                  isnan(item->ratio.value) ? (rb_short_text){"-"}
                                           : rb_change_text(item->ratio.value),
                  {"-"},
                  rb_case_name(rb_compared_row(item)),
                  rb_explain_verdict(item)};
    if (!isnan(item->ratio.low)) {
        snprintf(cells.interval.text, sizeof cells.interval.text, "%.20s to %.20s",
                 rb_change_text(item->ratio.low).text, rb_change_text(item->ratio.high).text);
    }
    return cells;
}

/* printf counts bytes, and µ takes two. */
static void write_right_aligned(FILE *stream, const char *text, int width) {
    fprintf(stream, " %*s", width + (int)(strlen(text) - rb_character_count(text)), text);
}

void rb_write_comparison_text(FILE *stream, const rb_comparison *comparison, bool all) {
    write_setup(stream, comparison, "", rb_write_plain);
    fprintf(stream, "%s: ", rb_outcome_name(comparison));
    write_summary(stream, comparison);
    const size_t listed = listed_count(comparison, all);
    if (listed) {
        fprintf(stream, "\n%-14s %8s %8s %8s %18s  case\n", "verdict", "base", "new", "change",
                "95% interval");
    }
    for (size_t i = 0; i < listed; i++) {
        const line cells = line_of(&comparison->items[i]);
        fprintf(stream, "%-14s", rb_verdict_names[comparison->items[i].verdict]);
        write_right_aligned(stream, cells.before.text, 8);
        write_right_aligned(stream, cells.after.text, 8);
        fprintf(stream, " %8s %18s  ", cells.change.text, cells.interval.text);
        rb_write_plain(stream, cells.name);
        fputs(*cells.explanation ? ": " : "", stream);
        rb_write_plain(stream, cells.explanation);
        fputc('\n', stream);
        free(cells.name);
        free(cells.explanation);
    }
}

void rb_write_comparison_markdown(FILE *stream, const rb_comparison *comparison, bool all) {
    fprintf(stream, "### reducebench: %s\n\n", rb_outcome_name(comparison));
    write_summary(stream, comparison);
    fputc('\n', stream);
    write_setup(stream, comparison, "- ", rb_write_markdown);
    const size_t listed = listed_count(comparison, all);
    const size_t shown = all || listed < MARKDOWN_ROWS ? listed : MARKDOWN_ROWS;
    if (shown) {
        fputs("\n| Verdict | Case | Base | New | Change | 95% interval | Note |\n"
              "|---|---|--:|--:|--:|--:|---|\n",
              stream);
    }
    for (size_t i = 0; i < shown; i++) {
        const rb_compared_case *item = &comparison->items[i];
        const line cells = line_of(item);
        const char *bold = item->fails ? "**" : "";
        fprintf(stream, "| %s%s%s | ", bold, rb_verdict_names[item->verdict], bold);
        rb_write_markdown(stream, cells.name);
        fprintf(stream, " | %s | %s | %s | %s | ", cells.before.text, cells.after.text,
                cells.change.text, cells.interval.text);
        if (*cells.explanation) {
            rb_write_markdown(stream, cells.explanation);
        }
        fputs(" |\n", stream);
        free(cells.name);
        free(cells.explanation);
    }
    if (shown < listed) {
        fprintf(stream, "\n%zu more are not shown; `--all` lists them.\n", listed - shown);
    }
}
