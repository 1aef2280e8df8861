#include "analyze/rank/standing.h"

#include "analyze/cases/doubt.h"

#include <fnmatch.h>
#include <stdlib.h>

/* Each costs a pass over the rows. */
enum { MOST_PLUG_INS = 16 };

static int by_input(const void *first, const void *second) {
    return rb_input_order(((const rb_input *)first)->first, ((const rb_input *)second)->first);
}

rb_inputs rb_list_inputs(const rb_group *groups, size_t count) {
    rb_inputs inputs = {0};
    for (const rb_group *group = groups; group < groups + count; group++) {
        for (size_t i = 0; i < group->sizes.count; i++) {
            rb_input input = {group, group->sizes.items[i], group->sizes.items[i].items[0]};
            for (size_t j = 1; j < input.rows.count && !*input.first->shape; j++) {
                input.first = input.rows.items[j];
            }
            RB_APPEND(&inputs, input);
        }
    }
    RB_SORT(inputs, by_input);
    return inputs;
}

unsigned rb_columns_to_name(rb_inputs inputs) {
    unsigned columns = RB_BY_SHAPE;
    for (size_t i = 1; i < inputs.count; i++) {
        columns |= rb_differing_columns(inputs.items[i].first, inputs.items->first);
    }
    return columns & (RB_BY_TYPE | RB_BY_OP) ? columns | RB_BY_TYPE | RB_BY_OP : columns;
}

static bool is_named(rb_strings patterns, const char *strategy) {
    bool found = patterns.count == 0;
    for (size_t i = 0; i < patterns.count && !found; i++) {
        found = fnmatch(patterns.items[i], strategy, 0) == 0;
    }
    return found;
}

/* Of the strategy's own rows, or else of its rivals'. */
static const rb_row *fastest_row(const rb_input *input, const char *strategy, bool own,
                                 rb_rivals rivals) {
    rivals.options.allow_inaccurate &= !own;
    const rb_row *fastest = NULL;
    for (size_t i = 0; i < input->rows.count; i++) {
        const rb_row *row = input->rows.items[i];
        if ((!fastest || rb_is_faster(row, fastest)) &&
            (strcmp(row->strategy, strategy) == 0) == own &&
            rb_qualifies(row, input->rows, rivals.options) &&
            !rb_variant_has_fault(input->group, row) &&
            (own || is_named(rivals.patterns, row->strategy))) {
            fastest = row;
        }
    }
    return fastest;
}

const rb_row *rb_fastest_rival(const rb_input *input, const char *strategy, rb_rivals rivals) {
    return fastest_row(input, strategy, false, rivals);
}

static void explain_absence(rb_match *match, const rb_input *input, const char *strategy) {
    const rb_row *row = rb_strategy_row(input->rows, strategy);
    const bool was_tried = row && row->status != RB_SKIPPED;
    match->result = was_tried ? RB_FAILS : RB_ABSTAINS;
    if (!rb_row_may_win(row)) {
        match->state = row ? rb_row_state(row) : "not run";
    } else if (rb_variant_has_fault(input->group, row)) {
        match->state = "wrong or crashed at another size or setting";
    } else {
        match->state = "does not meet the options";
    }
}

static rb_match match_on(const rb_input *input, unsigned columns, const char *strategy,
                         rb_rivals rivals) {
    rb_match match = rb_empty_match(rb_input_name(input->first, columns));
    const rb_row *own = fastest_row(input, strategy, true, rivals);
    const rb_row *rival = rb_fastest_rival(input, strategy, rivals);
    if (rival) {
        match.rival = rival->strategy;
        match.rival_us = rival->time_us;
    }
    if (!own) {
        explain_absence(&match, input, strategy);
        return match;
    }
    match.settings = rb_tuning_level(own) > 0 ? rb_settings_name(own) : NULL;
    match.time_us = own->time_us;
    match.share = rb_ceiling_share(input->group, own);
    match.ulp_error = own->ulp_error;
    match.scratch_bytes = own->scratch_bytes == RB_ABSENT ? NAN : (double)own->scratch_bytes;
    match.input_bytes = rb_input_bytes(own);
    if (!rival) {
        match.result = RB_UNOPPOSED;
    } else if (rb_is_faster(own, rival)) {
        match.result = rb_ties_with(rival, own, rivals.options) ? RB_TIES : RB_WINS;
    } else {
        match.result = rb_ties_with(own, rival, rivals.options) ? RB_TIES : RB_LOSES;
    }
    return match;
}

rb_standing rb_standing_of(rb_inputs inputs, const char *strategy, rb_rivals rivals) {
    const unsigned columns = rb_columns_to_name(inputs);
    rb_standing standing = {strategy, rb_group_name(inputs.items->first, ~columns),
                            inputs.items->first->mode};
    for (size_t i = 0; i < inputs.count; i++) {
        RB_APPEND(&standing, match_on(&inputs.items[i], columns, strategy, rivals));
    }
    return standing;
}

rb_strings rb_plug_in_names(const rb_group *groups, size_t count) {
    rb_strings names = {0};
    for (const rb_group *group = groups; group < groups + count; group++) {
        for (size_t i = 0; i < group->rows.count && names.count < MOST_PLUG_INS; i++) {
            const rb_row *row = group->rows.items[i];
            if (row->plugin == RB_YES && row->status != RB_LIMIT) {
                rb_list_once(&names, row->strategy);
            }
        }
    }
    rb_sort_names(&names);
    return names;
}

static void add_standing(rb_standings *standings, rb_inputs inputs, const char *strategy,
                         rb_best_options options) {
    rb_inputs entered = {0};
    for (size_t i = 0; i < inputs.count; i++) {
        if (rb_least_tuned_row(inputs.items[i].rows, strategy)) {
            RB_APPEND(&entered, inputs.items[i]);
        }
    }
    if (entered.count > 0) {
        RB_APPEND(standings, rb_standing_of(entered, strategy, (rb_rivals){.options = options}));
    }
    free(entered.items);
}

static bool share_a_standing(const rb_input *a, const rb_input *b) {
    return !(rb_differing_columns(a->first, b->first) & (RB_BY_DEVICE | RB_BY_MODE));
}

rb_standings rb_plug_in_standings(const rb_group *groups, size_t count, rb_best_options options) {
    rb_standings standings = {0};
    const rb_strings names = rb_plug_in_names(groups, count);
    const rb_inputs all = names.count ? rb_list_inputs(groups, count) : (rb_inputs){0};
    for (size_t i = 0; i < names.count; i++) {
        for (size_t first = 0, end = 1; first < all.count; first = end++) {
            while (end < all.count && share_a_standing(&all.items[first], &all.items[end])) {
                end++;
            }
            add_standing(&standings, (rb_inputs){all.items + first, end - first}, names.items[i],
                         options);
        }
    }
    free(all.items);
    free((void *)names.items);
    return standings;
}
