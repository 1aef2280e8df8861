/* What to use for each tensor. */
#include "report/page/answer.h"
#include "report/page/pick.h"
#include "support/median.h"

#include <stdlib.h>
#include <string.h>

/* More rows than this are folded away. */
enum { MOST_OPEN_ROWS = 64 };

/* For this size alone, since a shape of one axis may share its group. It has one range. */
static rb_best best_for(const rb_input *input) {
    rb_group alone = *input->group;
    rb_row_list rows = input->rows;
    alone.sizes = (rb_size_list){&rows, 1};
    return rb_find_best(&alone, rb_report_rules());
}

typedef struct summary {
    rb_win_counts winners;
    size_t unopposed, unusable;
    rb_reals leads;
    rb_reals shares; /* of the ceiling */
} summary;

static void add_range(summary *total, const rb_input *input, const rb_best_range *range) {
    if (range->picks.count == 0) {
        total->unusable++;
        return;
    }
    if (!isnan(range->ceiling_share)) {
        RB_APPEND(&total->shares, range->ceiling_share);
    }
    if (rb_range_is_unopposed(range)) {
        total->unopposed++;
        return;
    }
    rb_add_lead(&total->leads, input, range->picks.items[0]);
    rb_count_win(&total->winners, range->picks.items[0]->strategy, 1);
}

static void write_summary(FILE *body, const summary *total) {
    const char *separator = ": ";
    size_t other_wins = 0;
    for (size_t i = 0; i < total->winners.count; i++) {
        if (i >= RB_MOST_NAMED) {
            other_wins += total->winners.items[i].wins;
            continue;
        }
        RB_HTML(body, i ? "{}<b>{}</b> on " : "{}<b>{}</b> is fastest on ", separator,
                total->winners.items[i].strategy);
        fprintf(body, "%zu", total->winners.items[i].wins);
        separator = ", ";
    }
    const struct {
        const char *words;
        size_t count;
    } rest[] = {{"others on", other_wins},
                {"only one strategy was measured on", total->unopposed},
                {"none gave a usable result on", total->unusable}};
    for (size_t i = 0; i < RB_COUNT(rest); i++) {
        if (rest[i].count > 0) {
            fprintf(body, "%s%s %zu", separator, rest[i].words, rest[i].count);
            separator = ", ";
        }
    }
    fputc('.', body);
    rb_write_leads(body, total->leads);
    const rb_reals shares = total->shares;
    if (shares.count > 0) {
        RB_HTML(body,
                shares.count > 1 ? " The fastest reaches <b>{}</b> of the measured ceiling as a "
                                   "geometric mean, from {} to {}."
                                 : " The fastest reaches <b>{}</b> of the measured ceiling.",
                rb_percent_text(rb_geometric_mean(shares.items, shares.count)).text,
                rb_percent_text(shares.items[0]).text,
                rb_percent_text(shares.items[shares.count - 1]).text);
    }
}

void rb_write_tensor_headline(FILE *body, const rb_device_results *device) {
    const rb_strings modes = rb_tensor_modes(device);
    if (modes.count > 0) {
        const rb_tensor_inputs inputs = rb_find_tensor_inputs(device, modes.items[0]);
        summary total = {0};
        for (size_t i = 0; i < inputs.count; i++) {
            rb_best best = best_for(&inputs.items[i]);
            add_range(&total, &inputs.items[i], best.items);
            rb_best_free(&best);
        }
        rb_sort(total.shares.items, total.shares.count);
        RB_SORT(total.winners, rb_most_wins_first);
        RB_HTML(body, "<p class=\"headline\">For {} in {} mode",
                rb_plural_text(inputs.count, "tensor").text, modes.items[0]);
        write_summary(body, &total);
        fputs("</p>\n", body);
        free(total.winners.items);
        free(total.shares.items);
        free(inputs.items);
    }
    free(modes.items);
}

static void write_table(FILE *body, const rb_tensor_inputs *inputs) {
    const rb_row *first = inputs->items->first;
    RB_HTML(body,
            "<table class=\"answer tensors\"><caption>Tensors: {}</caption>\n<thead><tr><th>Tensor"
            "</th><th>Use</th><th>Speed against the next</th><th>Share of the "
            "ceiling</th></tr></thead>\n"
            "<tbody>\n",
            rb_group_phrase(first, RB_BY_ALL & ~inputs->differing).text);
    for (size_t i = 0; i < inputs->count && i < RB_MOST_LISTED; i++) {
        RB_HTML(body, "<tr><td>{}</td>", rb_tensor_phrase(inputs, i).text);
        rb_best best = best_for(&inputs->items[i]);
        rb_best_range *range = best.items;
        range->least_speedup = range->most_speedup = NAN;
        const rb_row *pick = range->picks.count ? range->picks.items[0] : NULL;
        rb_write_pick(body, range, 1, pick ? rb_runner_up(&inputs->items[i], pick) : NULL);
        rb_best_free(&best);
    }
    fputs("</tbody></table>\n", body);
    fputs(inputs->count > RB_MOST_LISTED ? RB_REST_IS_LEFT_OUT : "", body);
}

void rb_write_tensor_tables(FILE *body, const rb_device_results *device) {
    const rb_strings modes = rb_tensor_modes(device);
    for (size_t i = 0; i < modes.count; i++) {
        const rb_tensor_inputs inputs = rb_find_tensor_inputs(device, modes.items[i]);
        const bool folded = i > 0 || inputs.count > MOST_OPEN_ROWS;
        if (folded) {
            RB_HTML(body, "<details><summary>{} in {} mode</summary>\n",
                    rb_plural_text(inputs.count, "tensor").text, modes.items[i]);
        }
        write_table(body, &inputs);
        fputs(folded ? "</details>\n" : "", body);
        free(inputs.items);
    }
    free(modes.items);
}
