#include "analyze/rank/standing.h"

#include "analyze/cases/doubt.h"

/* Each costs a pass over the rows. */
enum { MOST_PLUG_INS = 16 };

rb_match rb_match_on(const rb_input_rows *input, const char *strategy, rb_best_options options) {
    const rb_row *rival = rb_fastest_rival(input, strategy, options);
    options.allow_inaccurate = false;
    const rb_row *own = rb_fastest_of(input, strategy, options);
    rb_match match = {input, own, rival, RB_UNOPPOSED};
    if (!own) {
        const rb_row *row = rb_strategy_row(input->rows, strategy);
        match.result = row && row->status != RB_SKIPPED ? RB_FAILS : RB_ABSTAINS;
        match.state = !row                   ? "not run"
                      : !rb_row_may_win(row) ? rb_row_state(row)
                      : rb_variant_has_fault(input->group, row)
                          ? "wrong or crashed at another size or setting"
                          : "does not meet the options";
    } else if (rival && rb_is_faster(own, rival)) {
        match.result = rb_ties_with(rival, own, options) ? RB_TIES : RB_WINS;
    } else if (rival) {
        match.result = rb_ties_with(own, rival, options) ? RB_TIES : RB_LOSES;
    }
    return match;
}

rb_match rb_winning_match(const rb_input_rows *input, rb_best_options options) {
    const rb_row *fastest = rb_fastest_rival(input, "", options);
    return rb_match_on(input, fastest ? fastest->strategy : "", options);
}

rb_standing rb_standing_of(rb_inputs inputs, const char *strategy, rb_best_options options) {
    rb_standing standing = {strategy, rb_columns_to_name(inputs)};
    RB_EACH(input, inputs) {
        RB_ADD(&standing, rb_match_on(input, strategy, options));
    }
    return standing;
}

rb_strings rb_plug_in_names(rb_inputs inputs) {
    rb_strings names = {0};
    RB_EACH(input, inputs) {
        for (size_t j = 0; j < input->rows.count && names.count < MOST_PLUG_INS; j++) {
            const rb_row *row = input->rows.items[j];
            rb_add_once(&names,
                        row->plugin == RB_YES && row->status != RB_LIMIT ? row->strategy : "");
        }
    }
    rb_sort_names(&names);
    return names;
}

static void add_standing(rb_standings *standings, rb_inputs inputs, const char *strategy,
                         rb_best_options options) {
    const rb_standing standing = rb_standing_of(inputs, strategy, options);
    RB_EACH_AT(match, standing) {
        if (match->result <= RB_FAILS) {
            RB_ADD(standings, standing);
            return;
        }
    }
}

rb_standings rb_plug_in_standings(rb_inputs inputs, rb_best_options options) {
    rb_standings standings = {0};
    const rb_strings names = rb_plug_in_names(inputs);
    RB_EACH(name, names) {
        rb_inputs entered = {0};
        for (size_t j = 0; j < inputs.count; j++) {
            if (rb_least_tuned_row(inputs.items[j]->rows, name)) {
                RB_ADD(&entered, inputs.items[j]);
            }
            if (j + 1 == inputs.count ||
                rb_differing_columns(inputs.items[j]->first, inputs.items[j + 1]->first) &
                    (RB_BY_DEVICE | RB_BY_MODE)) {
                add_standing(&standings, entered, name, options);
                entered = (rb_inputs){0};
            }
        }
    }
    return standings;
}
