/* The top of the page: what was measured on, and what to use. */
#include "analyze/doubt.h"
#include "report/choice.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_NAMED = 4 };

static void write_names(FILE *body, rb_strings names, const char *markup, const char *before_last) {
    for (size_t i = 0; i < names.count && i < MOST_NAMED; i++) {
        fputs(i == 0 ? "" : i + 1 < names.count ? ", " : before_last, body);
        RB_HTML(body, markup, names.items[i]);
    }
    if (names.count > MOST_NAMED) {
        fprintf(body, " and %zu more", names.count - MOST_NAMED);
    }
}

static void write_fact(FILE *body, const rb_device *device, const char *term, size_t field) {
    rb_strings values = {0};
    for (const rb_workload *item = device->items; item < device->items + device->count; item++) {
        for (size_t i = 0; i < item->rows.count && values.count < 100; i++) {
            rb_list_once(&values,
                         *(const char *const *)((const char *)item->rows.items[i] + field));
        }
    }
    if (values.count > 0) {
        RB_HTML(body, "<div><dt>{}</dt><dd>", term);
        write_names(body, values, "{}", ", ");
        fputs("</dd></div>\n", body);
    }
    free(values.items);
}

static rb_phrase day_of(const char *timestamp) {
    return rb_phrase_of("%.*s", (int)strcspn(timestamp, "T "), timestamp);
}

static void write_dates(FILE *body, const rb_device *device) {
    const char *first = "", *last = "";
    for (const rb_workload *item = device->items; item < device->items + device->count; item++) {
        for (size_t i = 0; i < item->rows.count; i++) {
            const char *when = item->rows.items[i]->timestamp;
            first = *when && (!*first || strcmp(when, first) < 0) ? when : first;
            last = strcmp(when, last) > 0 ? when : last;
        }
    }
    if (*first) {
        const rb_phrase from = day_of(first), to = day_of(last);
        RB_HTML(body,
                strcmp(from.text, to.text) == 0 ? "<div><dt>Measured</dt><dd>{}</dd></div>\n"
                                                : "<div><dt>Measured</dt><dd>{} to {}</dd></div>\n",
                from.text, to.text);
    }
}

static void write_setup(FILE *body, const rb_device *device) {
    const rb_row *row = device->focus->axes;
    const bool on_cpu = strcmp(row->backend, "cpu") == 0;
    RB_HTML(body, "<dl class=\"facts\">\n<div><dt>Device</dt><dd>{}</dd></div>\n",
            device->name.text);
    if (row->peak_gb_per_s > 0) {
        RB_HTML(body, "<div><dt>Peak on paper</dt><dd>{}</dd></div>\n",
                rb_unit_text(row->peak_gb_per_s, " GB/s").text);
    }
    if (row->cache_bytes > 0) {
        RB_HTML(body, "<div><dt>{}</dt><dd>{}</dd></div>\n",
                on_cpu ? "Last-level cache" : "L2 cache",
                rb_unit_text((double)row->cache_bytes / (1 << 20), " MiB").text);
    }
    write_fact(body, device, on_cpu ? "Kernel" : "Driver", offsetof(rb_row, driver));
    write_fact(body, device, "Toolkit", offsetof(rb_row, toolkit));
    write_fact(body, device, "Libraries", offsetof(rb_row, library));
    write_fact(body, device, "reducebench", offsetof(rb_row, version));
    write_fact(body, device, "Commit", offsetof(rb_row, commit));
    write_fact(body, device, "Label", offsetof(rb_row, label));
    write_fact(body, device, "Plug-in builds", offsetof(rb_row, build));
    write_dates(body, device);
    fputs("</dl>\n", body);
}

static void write_ties(FILE *body, const rb_best_range *ranges, size_t count) {
    size_t tied = 0;
    for (const rb_best_range *range = ranges; range < ranges + count; range++) {
        if (range->ties.count == 0 || tied++ >= MOST_NAMED) {
            continue;
        }
        rb_strings rivals = {0};
        for (size_t i = 0; i < range->ties.count; i++) {
            RB_APPEND(&rivals, range->ties.items[i]->strategy);
        }
        fputs("<small>tied with ", body);
        write_names(body, rivals, "{}", " and ");
        RB_HTML(body, count > 1 ? " at {}</small>" : "</small>", rb_range_text(range).text);
        free(rivals.items);
    }
    if (tied > MOST_NAMED) {
        RB_HTML(body, "<small>and in {}</small>",
                rb_plural_text(tied - MOST_NAMED, "more range").text);
    }
}

/* Ranges that follow each other with one pick, and so differ only in its rivals. */
static void write_pick(FILE *body, const rb_best_range *ranges, size_t count) {
    rb_best_range all = ranges[0];
    bool unopposed = rb_range_is_unopposed(ranges);
    for (size_t i = 1; i < count; i++) {
        unopposed &= rb_range_is_unopposed(&ranges[i]);
        all.ceiling_disturbed = ranges[i].ceiling_disturbed;
        all.last_n = ranges[i].last_n;
        all.ceiling_share = ranges[i].ceiling_share;
        all.least_speedup = fmin(all.least_speedup, ranges[i].least_speedup);
        all.most_speedup = fmax(all.most_speedup, ranges[i].most_speedup);
    }
    RB_HTML(body, "<tr><td class=\"tight\">{}", rb_range_text(&all).text);
    if (all.from_n > 0 && all.from_n < all.first_n) {
        RB_HTML(body, "<small>{}</small>", rb_crossover_text(&all).text);
    }
    if (all.picks.count == 0) {
        fputs("</td><td colspan=\"3\">No strategy gave a usable result.</td></tr>\n", body);
        return;
    }
    const rb_row *pick = all.picks.items[0];
    RB_HTML(body, unopposed ? "</td><td>{} was the only one measured" : "</td><td><b>{}</b>",
            pick->strategy);
    if (!rb_row_has_own_launch(pick)) {
        char *launch = rb_launch_name(pick);
        RB_HTML(body, " ({})", launch);
        free(launch);
    }
    if (pick->deterministic == RB_NO) {
        fputs("<small>does not promise the same bits every run</small>", body);
    }
    for (size_t i = 0; i < count && !unopposed; i++) {
        if (ranges[i].unopposed.count > 0) {
            RB_HTML(body, "<small>{}</small>", rb_unopposed_text(&ranges[i]).text);
        }
    }
    write_ties(body, ranges, count);
    RB_HTML(body, "</td><td>{}</td><td>{}</td></tr>\n", rb_speedup_text(&all).text,
            all.ceiling_disturbed ? "yardstick disturbed"
                                  : rb_percent_text(all.ceiling_share).text);
}

static void write_ranges(FILE *body, const rb_workload *workload) {
    RB_HTML(
        body,
        "<table class=\"answer\"><caption>{}</caption>\n<thead><tr><th>Elements</th><th>Use</th>"
        "<th>Speed against {}</th><th>Share of the ceiling</th></tr></thead>\n<tbody>\n",
        rb_workload_phrase(workload->axes, RB_BY_ALL).text, rb_baseline_title(workload->axes));
    rb_best best = rb_find_best(workload, rb_report_rules());
    for (size_t first = 0, end = 1; first < best.count; first = end++) {
        while (end < best.count && !best.items[end].takes_over) {
            end++;
        }
        write_pick(body, &best.items[first], end - first);
    }
    rb_best_free(&best);
    fputs("</tbody></table>\n", body);
}

/* The geometric mean of the picks' speed-ups; NaN without a baseline. */
static double mean_speedup(const rb_workload *workload, const rb_best *best) {
    double sum = 0, count = 0;
    for (const rb_best_range *range = best->items; range < best->items + best->count; range++) {
        for (size_t i = 0; i < range->picks.count; i++) {
            const rb_row *pick = range->picks.items[i];
            const double speedup = rb_speed_against(workload, pick, rb_baseline_name(pick));
            sum += isnan(speedup) ? 0 : log(speedup);
            count += !isnan(speedup);
        }
    }
    return count > 0 ? exp(sum / count) : NAN;
}

static void write_headline(FILE *body, const rb_workload *workload) {
    rb_best best = rb_find_best(workload, rb_report_rules());
    rb_strings winners = {0}, unopposed = {0};
    const rb_best_range *last = NULL;
    bool gaps = false;
    for (const rb_best_range *range = best.items; range < best.items + best.count; range++) {
        gaps |= range->picks.count == range->unopposed.count;
        if (range->picks.count > 0) {
            rb_list_once(rb_range_is_unopposed(range) ? &unopposed : &winners,
                         range->picks.items[0]->strategy);
            last = range;
        }
    }
    const rb_phrase work = rb_workload_phrase(workload->axes, RB_BY_ALL & ~RB_BY_MODE);
    RB_HTML(body, "<p class=\"headline\">For {} in {} mode, ", work.text, workload->axes->mode);
    if (!last) {
        fputs("no strategy gave a usable result.", body);
    } else {
        if (winners.count == 0) {
            write_names(body, unopposed, "{}", " or ");
            fputs(unopposed.count > 1 ? " was the only one measured at each size"
                                      : " was the only one measured",
                  body);
            fputs(", so there is no winner.", body);
        } else {
            fputs("use ", body);
            write_names(body, winners, "<b>{}</b>", " or ");
            fputs(winners.count > 1 || gaps ? ", by size as below." : ".", body);
        }
        const double speedup = mean_speedup(workload, &best);
        if (winners.count > 0 && !isnan(speedup)) {
            RB_HTML(body,
                    " That gives <b>{}</b> the speed of {}, as a geometric mean over the sizes.",
                    rb_ratio_text(speedup).text, rb_baseline_title(workload->axes));
        }
        const rb_row *largest = last->picks.items[last->picks.count - 1];
        RB_HTML(body, " At {} elements {} takes {}", rb_count_text(largest->n).text,
                largest->strategy, rb_time_text(largest->time_us).text);
        if (largest->gb_per_s > 0) {
            RB_HTML(body, " and moves {}", rb_unit_text(largest->gb_per_s, " GB/s").text);
        }
        if (!isnan(last->ceiling_share)) {
            RB_HTML(body, ", <b>{}</b> of the measured ceiling",
                    rb_percent_text(last->ceiling_share).text);
        }
        fputs(last->ceiling_disturbed ? "; the ceiling's yardstick was disturbed there." : ".",
              body);
    }
    fputs("</p>\n", body);
    free(winners.items);
    free(unopposed.items);
    rb_best_free(&best);
}

static void write_warnings(FILE *body, const rb_device *device) {
    size_t findings = 0;
    bool partial = false;
    rb_strings doubted = {0};
    for (const rb_workload *item = device->items; item < device->items + device->count; item++) {
        for (size_t i = 0; i < item->rows.count; i++) {
            const rb_row *row = item->rows.items[i];
            findings += rb_status_is_finding(row->status);
            partial |= row->partial == RB_YES;
            rb_list_once(&doubted, rb_row_is_result(row) && rb_row_doubt(row) ? row->strategy : "");
        }
    }
    if (partial) {
        fputs("<p class=\"alarm\"><b>A run " RB_PARTIAL_TEXT ".</b></p>\n", body);
    }
    if (doubted.count > 0) {
        fputs("<p class=\"alarm\"><b>Not ranked, for a failed battery or a time far beyond the "
              "ceiling: ",
              body);
        write_names(body, doubted, "{}", " and ");
        fputs(".</b> <a href=\"#problems\">See why.</a></p>\n", body);
    }
    free(doubted.items);
    if (findings > 0) {
        RB_HTML(body,
                "<p class=\"alarm\"><b>{} gave a wrong answer, crashed or timed out.</b> "
                "<a href=\"#problems\">See which.</a></p>\n",
                rb_plural_text(findings, "case").text);
    }
}

void rb_write_answer(rb_document *document, const rb_device *device) {
    FILE *body = rb_section_body(document);
    write_headline(body, device->focus);
    write_warnings(body, device);
    write_setup(body, device);
    write_ranges(body, device->focus);
    bool *shown = rb_allocate(device->count, sizeof *shown);
    shown[device->focus - device->items] = true;
    size_t others = device->count - 1;
    for (size_t i = 0; i < RB_SIDE_MODE_COUNT; i++) {
        const rb_workload *side = rb_in_mode(device, device->focus, rb_side_modes[i]);
        if (side && side != device->focus) {
            write_ranges(body, side);
            shown[side - device->items] = true;
            others--;
        }
    }
    fputs("<p class=\"aside\">A tie is a difference under 1%, or within the noise between rounds. "
          "The ceiling is code that only moves the data; the share is at each range's largest "
          "size.</p>\n",
          body);
    if (others > 0) {
        RB_HTML(body, "<details><summary>The same for {}</summary>\n",
                rb_plural_text(others, "other workload").text);
        for (size_t i = 0; i < device->count; i++) {
            if (!shown[i]) {
                write_ranges(body, &device->items[i]);
            }
        }
        fputs("</details>\n", body);
    }
    free(shown);
}
