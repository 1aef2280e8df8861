/* The top of the page: what to use for which sizes and tensors. */
#include "analyze/cases/doubt.h"
#include "analyze/rank/best.h"
#include "report/page/document.h"

#include <ctype.h>

/* Tables, or lines of one, past the first are left out; tensors past the second are folded away. */
enum { MOST_LISTED = 500, MOST_OPEN_ROWS = 64 };
#define REST_IS_LEFT_OUT "<p class=\"aside\"><code>reducebench best</code> has the rest.</p>\n"

static const char *work_name(const rb_row *row, unsigned vary) {
    return rb_group_name(row, ~(vary | RB_BY_DEVICE));
}

static rb_best best_of(rb_inputs inputs) {
    return rb_find_best(inputs, rb_report_rules());
}

/* The pick's against the fastest other strategy. */
static rb_match match_of(const rb_input_rows *input, const rb_row *pick) {
    return (rb_match){input, rb_row_with_settings(input->rows, pick),
                      rb_fastest_rival(input, pick->strategy, rb_report_rules())};
}

static void add_leads(rb_reals *leads, const rb_best_range *range) {
    for (size_t i = 0; range->pick && i < range->inputs.count; i++) {
        const rb_match match = match_of(range->inputs.items[i], range->pick);
        rb_add_if_number(leads, rb_match_speed(&match));
    }
}

static void write_leads(FILE *body, rb_reals leads) {
    RB_HTML(body, leads.count ? " That gives {}." : "",
            rb_speeds_text(leads, "the fastest other strategy"));
}

/* Finishes a table's row. The ranges follow each other with one pick, and so differ only in its
 * rivals. */
static void write_pick(FILE *body, const rb_best_range *ranges, size_t count, const char *speed) {
    const rb_best_range *last = &ranges[count - 1];
    const rb_row *pick = last->pick;
    if (!pick) {
        fputs("<td colspan=\"3\">No strategy gave a usable result.</td></tr>\n", body);
        return;
    }
    bool unopposed = true;
    for (size_t i = 0; i < count; i++) {
        unopposed &= rb_range_is_unopposed(&ranges[i]);
    }
    RB_HTML(body, unopposed ? "<td>{} was the only one measured{}" : "<td><b>{}</b>{}",
            pick->strategy,
            rb_tuning_level(pick) > 0 ? rb_wrapped(" (", rb_settings_name(pick), ")") : "");
    fputs(pick->deterministic == RB_NO ? "<small>does not promise the same bits every run</small>"
                                       : "",
          body);
    size_t tied = 0;
    for (const rb_best_range *range = ranges; range <= last && !unopposed; range++) {
        RB_HTML(body, range->unopposed.count ? "<small>{}</small>" : "", rb_unopposed_text(range));
        if (range->ties.count > 0 && tied++ < RB_MOST_NAMED) {
            RB_HTML(body, "<small>tied with {}</small>",
                    RB_JOIN(" at ", rb_list_text(range->ties, " and ", RB_MOST_NAMED),
                            count > 1 ? rb_range_text(range) : ""));
        }
    }
    if (tied > RB_MOST_NAMED) {
        RB_HTML(body, "<small>and in {}</small>",
                rb_plural_text(tied - RB_MOST_NAMED, "more range").text);
    }
    RB_HTML(body, "</td><td>{}</td><td>{}</td></tr>\n", speed,
            last->ceiling_disturbed ? "yardstick disturbed"
                                    : rb_percent_text(last->ceiling_share).text);
}

static void write_size_table(FILE *body, const rb_group *group) {
    rb_start_table(body, "answer", work_name(group->first, 0),
                   RB_STRINGS("Elements", "Use",
                              rb_text("Speed against %s", rb_baseline_title(group->first)),
                              "Share of the ceiling"));
    const rb_best best = best_of(group->inputs);
    size_t first = 0;
    for (size_t end = 1, lines = 0; first < best.count && lines++ < MOST_LISTED; first = end++) {
        rb_best_range all = best.items[first];
        for (; end < best.count && !best.items[end].takes_over; end++) {
            all.last_n = best.items[end].last_n;
            all.least_speedup = fmin(all.least_speedup, best.items[end].least_speedup);
            all.most_speedup = fmax(all.most_speedup, best.items[end].most_speedup);
        }
        RB_HTML(body, "<tr><td class=\"tight\">{}<small>{}</small></td>", rb_range_text(&all),
                all.from_n > 0 && all.from_n < all.first_n ? rb_crossover_text(&all) : "");
        write_pick(body, &best.items[first], end - first,
                   rb_speedup_text(all.least_speedup, all.most_speedup));
    }
    fprintf(body, "</table>\n%s", first < best.count ? REST_IS_LEFT_OUT : "");
}

static void write_size_headline(FILE *body, const rb_group *group) {
    const rb_best best = best_of(group->inputs);
    rb_strings winners = {0}, unopposed = {0};
    rb_reals leads = {0};
    const rb_best_range *last = NULL;
    bool gaps = false;
    RB_EACH_AT(range, best) {
        gaps |= !range->pick || rb_range_is_unopposed(range);
        if (range->pick) {
            rb_add_once(rb_range_is_unopposed(range) ? &unopposed : &winners,
                        range->pick->strategy);
            add_leads(&leads, range);
            last = range;
        }
    }
    RB_HTML(body, "<p class=\"headline\">For {} in {} mode, ", work_name(group->first, RB_BY_MODE),
            group->first->mode);
    if (!last) {
        fputs("no strategy gave a usable result.</p>\n", body);
        return;
    }
    if (winners.count > 0) {
        RB_HTML(body, "use <b>{}</b>{}.", rb_list_text(winners, " or ", RB_MOST_NAMED),
                winners.count > 1 || gaps ? ", by size as below" : "");
    } else {
        RB_HTML(body, "{} was the only one measured{}, so there is no winner.",
                rb_list_text(unopposed, " or ", RB_MOST_NAMED),
                unopposed.count > 1 ? " at each size" : "");
    }
    write_leads(body, leads);
    const rb_row *largest = last->pick;
    RB_HTML(body, " At {} elements {} takes {}", rb_count_text(largest->n).text, largest->strategy,
            rb_time_text(largest->time_us).text);
    RB_HTML(body, largest->gb_per_s > 0 ? " and moves {}" : "",
            rb_unit_text(largest->gb_per_s, " GB/s").text);
    RB_HTML(body, isnan(last->ceiling_share) ? "" : ", <b>{}</b> of the measured ceiling",
            rb_percent_text(last->ceiling_share).text);
    fprintf(body, "%s.</p>\n",
            last->ceiling_disturbed ? "; the ceiling's yardstick was disturbed there" : "");
}

static void write_list_table(FILE *body, rb_inputs inputs, const char *noun, bool folded) {
    const rb_row *first = inputs.items[0]->first;
    const unsigned columns = rb_columns_to_name(inputs);
    RB_HTML(body, folded ? "<details><summary>{} in {} mode</summary>\n" : "",
            rb_plural_text(inputs.count, noun).text, first->mode);
    const char *heading = rb_text("%c%s", toupper(*noun), noun + 1);
    rb_start_table(body, "answer tensors", rb_text("%ss: %s", heading, work_name(first, columns)),
                   RB_STRINGS(heading, "Use", "Speed against the next", "Share of the ceiling"));
    for (size_t i = 0; i < inputs.count && i < MOST_LISTED; i++) {
        /* For this size alone, since a shape of one axis may share its group. */
        const rb_best_range *range = best_of((rb_inputs){&inputs.items[i], 1}).items;
        const rb_match match = range->pick ? match_of(inputs.items[i], range->pick) : (rb_match){0};
        RB_HTML(body, "<tr><td>{}</td>", rb_input_name(inputs.items[i]->first, columns));
        write_pick(body, range, 1,
                   RB_JOIN(" ", rb_ratio_text(rb_match_speed(&match)).text,
                           match.rival ? match.rival->strategy : ""));
    }
    fprintf(body, "</table>\n%s%s", inputs.count > MOST_LISTED ? REST_IS_LEFT_OUT : "",
            folded ? "</details>\n" : "");
}

/* Who wins on how many of a list, in one paragraph. */
static void write_list_headline(FILE *body, rb_inputs inputs, const char *noun) {
    rb_winners winners = {0};
    rb_reals leads = {0}, shares = {0};
    enum { OTHERS, UNOPPOSED, UNUSABLE, KINDS };
    size_t rest[KINDS] = {0};
    RB_EACH(input, inputs) {
        const rb_best_range *range = best_of((rb_inputs){&input, 1}).items;
        rb_add_if_number(&shares, range->ceiling_share);
        add_leads(&leads, range);
        if (range->pick && !rb_range_is_unopposed(range)) {
            rb_count_win(&winners, range->pick->strategy, 1);
        } else {
            rest[range->pick ? UNOPPOSED : UNUSABLE]++;
        }
    }
    RB_HTML(body, "<p class=\"headline\">For {} in {} mode",
            rb_plural_text(inputs.count, noun).text, inputs.items[0]->first->mode);
    for (size_t i = 0; i < winners.count; i++) {
        const size_t wins = winners.items[i].leads.count;
        RB_HTML(body,
                i >= RB_MOST_NAMED ? ""
                : i                ? ", <b>{}</b> on {}"
                                   : ": <b>{}</b> is fastest on {}",
                winners.items[i].strategy, rb_text("%zu", wins));
        rest[OTHERS] += i >= RB_MOST_NAMED ? wins : 0;
    }
    static const char *const words[KINDS] = {"others", "only one strategy was measured",
                                             "none gave a usable result"};
    for (size_t i = 0, written = winners.count; i < KINDS; i++) {
        if (rest[i] > 0) {
            fprintf(body, "%s %s on %zu", written++ ? "," : ":", words[i], rest[i]);
        }
    }
    fputc('.', body);
    write_leads(body, leads);
    if (shares.count > 0) {
        rb_sort(shares.items, shares.count);
        RB_HTML(body, " The fastest reaches <b>{}</b> of the measured ceiling",
                rb_percent_text(rb_geometric_mean(shares.items, shares.count)).text);
        RB_HTML(body, shares.count > 1 ? " as a geometric mean, from {} to {}." : ".",
                rb_percent_text(shares.items[0]).text,
                rb_percent_text(shares.items[shares.count - 1]).text);
    }
    fputs("</p>\n", body);
}

static void write_warnings(FILE *body, const rb_device_results *device) {
    size_t findings = 0;
    rb_strings doubted = {0};
    RB_EACH(row, device->rows) {
        findings += rb_status_is_finding(row->status);
        rb_add_once(&doubted, rb_row_is_doubted(row) ? row->strategy : "");
    }
    if (rb_groups_are_partial(device->groups)) {
        fputs("<p class=\"alarm\"><b>A run " RB_PARTIAL_TEXT ".</b></p>\n", body);
    }
    if (doubted.count > 0) {
        RB_HTML(body,
                "<p class=\"alarm\"><b>Not ranked, for a failed battery or a time far beyond the "
                "ceiling: {}.</b> <a href=\"#went-wrong\">See why.</a></p>\n",
                rb_list_text(doubted, " and ", RB_MOST_NAMED));
    }
    if (findings > 0) {
        RB_HTML(body,
                "<p class=\"alarm\"><b>{} gave a wrong answer, crashed or timed out.</b> "
                "<a href=\"#went-wrong\">See which.</a></p>\n",
                rb_plural_text(findings, "case").text);
    }
}

/* The main group and those beside it, and the others folded away. */
static void write_size_tables(FILE *body, const rb_device_results *device) {
    const rb_groups sides = rb_side_groups(device);
    for (size_t i = 0; i <= sides.count && !rb_is_only_listed(device->main_group); i++) {
        write_size_table(body, i ? &sides.items[i - 1] : device->main_group);
    }
    rb_groups others = {0};
    RB_EACH_AT(group, device->groups) {
        if (group != device->main_group && !rb_is_only_listed(group) &&
            !rb_similar_groups(sides, group->first, 0, 1).count) {
            RB_ADD(&others, *group);
        }
    }
    if (others.count > 0) {
        RB_HTML(body, "<details><summary>{}, for other inputs and modes</summary>\n",
                rb_plural_text(others.count, "more table").text);
        for (size_t i = 0; i < others.count && i < MOST_LISTED; i++) {
            write_size_table(body, &others.items[i]);
        }
        fprintf(body, "%s</details>\n", others.count > MOST_LISTED ? REST_IS_LEFT_OUT : "");
    }
}

void rb_write_answer(rb_document *document, const rb_device_results *device) {
    FILE *body = rb_section_body(document);
    const bool has_sizes = !rb_has_only_lists(device);
    const rb_case_lists lists[] = {rb_find_case_lists(device, false),
                                   rb_find_case_lists(device, true)};
    if (has_sizes && !rb_is_only_listed(device->main_group)) {
        write_size_headline(body, device->main_group);
    }
    for (const rb_case_lists *list = lists; list < lists + RB_COUNT(lists); list++) {
        if (list->count > 0) {
            write_list_headline(body, list->items[0], list->noun);
        }
    }
    write_warnings(body, device);
    rb_write_setup(body, device);
    if (has_sizes) {
        write_size_tables(body, device);
    }
    for (const rb_case_lists *list = lists; list < lists + RB_COUNT(lists); list++) {
        for (size_t i = 0; i < list->count; i++) {
            write_list_table(body, list->items[i], list->noun,
                             i > 0 || list->items[i].count > MOST_OPEN_ROWS);
        }
    }
    fputs("<p class=\"aside\">A tie is a difference under 1%, or within the noise between rounds. "
          "The ceiling is code that only moves the data; the share is at each range's largest "
          "size.</p>\n",
          body);
}
