/* The top of the page: what was measured on, and what to use. */
#include "report/page/answer.h"

#include "analyze/cases/doubt.h"
#include "report/page/pick.h"

#include <stdlib.h>
#include <string.h>

static void write_ranges(FILE *body, const rb_group *group) {
    RB_HTML(
        body,
        "<table class=\"answer\"><caption>{}</caption>\n<thead><tr><th>Elements</th><th>Use</th>"
        "<th>Speed against {}</th><th>Share of the ceiling</th></tr></thead>\n<tbody>\n",
        rb_group_phrase(group->first, RB_BY_ALL).text, rb_baseline_title(group->first));
    rb_best best = rb_find_best(group, rb_report_rules());
    size_t first = 0;
    for (size_t end = 1, lines = 0; first < best.count && lines++ < RB_MOST_LISTED; first = end++) {
        while (end < best.count && !best.items[end].takes_over) {
            end++;
        }
        const rb_best_range all = rb_joined_ranges(&best.items[first], end - first);
        RB_HTML(body, "<tr><td class=\"tight\">{}", rb_range_text(&all).text);
        if (all.from_n > 0 && all.from_n < all.first_n) {
            RB_HTML(body, "<small>{}</small>", rb_crossover_text(&all).text);
        }
        fputs("</td>", body);
        rb_write_pick(body, &best.items[first], end - first, NULL);
    }
    fputs("</tbody></table>\n", body);
    fputs(first < best.count ? RB_REST_IS_LEFT_OUT : "", body);
    rb_best_free(&best);
}

static rb_reals leads_of(const rb_group *group, const rb_best *best) {
    rb_reals leads = {0};
    for (const rb_best_range *range = best->items; range < best->items + best->count; range++) {
        for (size_t i = 0; i < range->picks.count; i++) {
            const rb_row *pick = range->picks.items[i];
            rb_add_lead(&leads, &(rb_input){group, rb_rows_of_size(group, pick->n), pick}, pick);
        }
    }
    return leads;
}

static void write_headline(FILE *body, const rb_group *group) {
    rb_best best = rb_find_best(group, rb_report_rules());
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
    const rb_phrase work = rb_group_phrase(group->first, RB_BY_ALL & ~RB_BY_MODE);
    RB_HTML(body, "<p class=\"headline\">For {} in {} mode, ", work.text, group->first->mode);
    if (!last) {
        fputs("no strategy gave a usable result.", body);
    } else {
        if (winners.count == 0) {
            rb_write_names(body, unopposed, "{}", " or ");
            fputs(unopposed.count > 1 ? " was the only one measured at each size"
                                      : " was the only one measured",
                  body);
            fputs(", so there is no winner.", body);
        } else {
            fputs("use ", body);
            rb_write_names(body, winners, "<b>{}</b>", " or ");
            fputs(winners.count > 1 || gaps ? ", by size as below." : ".", body);
        }
        rb_write_leads(body, leads_of(group, &best));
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

static void write_warnings(FILE *body, const rb_device_results *device) {
    size_t findings = 0;
    bool partial = false;
    rb_strings doubted = {0};
    for (const rb_group *item = device->items; item < device->items + device->count; item++) {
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
        rb_write_names(body, doubted, "{}", " and ");
        fputs(".</b> <a href=\"#went-wrong\">See why.</a></p>\n", body);
    }
    free(doubted.items);
    if (findings > 0) {
        RB_HTML(body,
                "<p class=\"alarm\"><b>{} gave a wrong answer, crashed or timed out.</b> "
                "<a href=\"#went-wrong\">See which.</a></p>\n",
                rb_plural_text(findings, "case").text);
    }
}

static void write_rules(FILE *body) {
    fputs("<p class=\"aside\">A tie is a difference under 1%, or within the noise between rounds. "
          "The ceiling is code that only moves the data; the share is at each range's largest "
          "size.</p>\n",
          body);
}

/* The main group and its side modes, and the others folded away. Tensors have their own tables. */
static void write_size_tables(FILE *body, const rb_device_results *device) {
    bool *shown = rb_allocate(device->count, sizeof *shown);
    for (size_t i = 0; i <= RB_SIDE_MODE_COUNT; i++) {
        const rb_group *group = i == 0
                                    ? device->main_group
                                    : rb_in_mode(device, device->main_group, rb_side_modes[i - 1]);
        if (group && !shown[group - device->items] && !rb_row_is_tensor(group->first)) {
            write_ranges(body, group);
            shown[group - device->items] = true;
        }
    }
    write_rules(body);
    size_t others = 0;
    for (size_t i = 0; i < device->count; i++) {
        shown[i] |= rb_row_is_tensor(device->items[i].first);
        others += !shown[i];
    }
    if (others > 0) {
        RB_HTML(body, "<details><summary>{}, for other inputs and modes</summary>\n",
                rb_plural_text(others, "more table").text);
        for (size_t i = 0, tables = 0; i < device->count && tables < RB_MOST_LISTED; i++) {
            if (!shown[i]) {
                write_ranges(body, &device->items[i]);
                tables++;
            }
        }
        fputs(others > RB_MOST_LISTED ? RB_REST_IS_LEFT_OUT : "", body);
        fputs("</details>\n", body);
    }
    free(shown);
}

void rb_write_answer(rb_document *document, const rb_device_results *device) {
    FILE *body = rb_section_body(document);
    const bool only_tensors = rb_has_only_tensors(device);
    if (!only_tensors && !rb_row_is_tensor(device->main_group->first)) {
        write_headline(body, device->main_group);
    }
    rb_write_tensor_headline(body, device);
    write_warnings(body, device);
    rb_write_setup(body, device);
    if (!only_tensors) {
        write_size_tables(body, device);
    }
    rb_write_tensor_tables(body, device);
    if (only_tensors) {
        write_rules(body);
    }
}
