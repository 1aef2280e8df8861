#include "report/page/pick.h"

#include "report/page/html.h"

static void write_ties(FILE *body, const rb_best_range *ranges, size_t count) {
    size_t tied = 0;
    for (const rb_best_range *range = ranges; range < ranges + count; range++) {
        if (range->ties.count == 0 || tied++ >= RB_MOST_NAMED) {
            continue;
        }
        rb_strings rivals = {0};
        for (size_t i = 0; i < range->ties.count; i++) {
            RB_APPEND(&rivals, range->ties.items[i]->strategy);
        }
        fputs("<small>tied with ", body);
        rb_write_names(body, rivals, "{}", " and ");
        RB_HTML(body, count > 1 ? " at {}</small>" : "</small>", rb_range_text(range).text);
        free(rivals.items);
    }
    if (tied > RB_MOST_NAMED) {
        RB_HTML(body, "<small>and in {}</small>",
                rb_plural_text(tied - RB_MOST_NAMED, "more range").text);
    }
}

rb_best_range rb_joined_ranges(const rb_best_range *ranges, size_t count) {
    rb_best_range all = ranges[0];
    for (size_t i = 1; i < count; i++) {
        all.ceiling_disturbed = ranges[i].ceiling_disturbed;
        all.last_n = ranges[i].last_n;
        all.ceiling_share = ranges[i].ceiling_share;
        all.least_speedup = fmin(all.least_speedup, ranges[i].least_speedup);
        all.most_speedup = fmax(all.most_speedup, ranges[i].most_speedup);
    }
    return all;
}

void rb_write_pick(FILE *body, const rb_best_range *ranges, size_t count, const rb_row *next) {
    const rb_best_range all = rb_joined_ranges(ranges, count);
    bool unopposed = true;
    for (size_t i = 0; i < count; i++) {
        unopposed &= rb_range_is_unopposed(&ranges[i]);
    }
    if (all.picks.count == 0) {
        fputs("<td colspan=\"3\">No strategy gave a usable result.</td></tr>\n", body);
        return;
    }
    const rb_row *pick = all.picks.items[0];
    RB_HTML(body, unopposed ? "<td>{} was the only one measured" : "<td><b>{}</b>", pick->strategy);
    if (rb_tuning_level(pick) > 0) {
        char *launch = rb_settings_name(pick);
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
    if (next) {
        RB_HTML(body, "</td><td>{} {}", rb_ratio_text(next->time_us / pick->time_us).text,
                next->strategy);
    } else {
        RB_HTML(body, "</td><td>{}", rb_speedup_text(&all).text);
    }
    RB_HTML(body, "</td><td>{}</td></tr>\n",
            all.ceiling_disturbed ? "yardstick disturbed"
                                  : rb_percent_text(all.ceiling_share).text);
}

void rb_add_lead(rb_reals *leads, const rb_input *input, const rb_row *pick) {
    const rb_row *next = rb_runner_up(input, pick);
    if (next) {
        RB_APPEND(leads, next->time_us / pick->time_us);
    }
}

void rb_write_leads(FILE *body, rb_reals leads) {
    if (leads.count > 0) {
        char *text = rb_speeds_text(leads.items, leads.count, "the fastest other strategy");
        RB_HTML(body, " That gives {}.", text);
        free(text);
    }
    free(leads.items);
}
