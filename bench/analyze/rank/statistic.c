/* One number that sums up a standing, such as its least speed. */
#include "analyze/rank/standing.h"

#include "analyze/cases/keys.h"

#include <inttypes.h>

enum { TIME, SPEED, COST, SHARE, ERROR, SCRATCH, SCRATCH_SHARE, SKEW };
static const char *const quantities[] = {"time",  "speed",   "cost",          "share",
                                         "error", "scratch", "scratch-share", "skew"};

/* The time over that with uniform keys for as many bins. NaN for those themselves. */
static double cost_of_skew(const rb_standing *standing, const rb_row *row) {
    rb_row like = *row;
    like.keys = rb_text("uniform-%" PRId64, rb_bins(row));
    for (size_t i = 0; i < standing->count && rb_row_is_keyed(row); i++) {
        const rb_row *uniform = standing->items[i].own;
        if (uniform && uniform != row && uniform->n == row->n &&
            rb_group_order(uniform, &like) == 0) {
            return row->time_us / uniform->time_us;
        }
    }
    return NAN;
}

static double value_of(const rb_standing *standing, const rb_match *match, size_t quantity) {
    const rb_row *row = match->own;
    const double scratch = row->scratch_bytes == RB_ABSENT ? NAN : (double)row->scratch_bytes;
    switch (quantity) {
    case TIME: return row->time_us;
    case SPEED: return rb_match_speed(match);
    case COST: return 1 / rb_match_speed(match);
    case SHARE: return rb_ceiling_share(match->input->group, row);
    case ERROR: return row->ulp_error;
    case SCRATCH: return scratch;
    case SKEW: return cost_of_skew(standing, row);
    default: return scratch / rb_input_bytes(row);
    }
}

static rb_short_text text_of(double value, size_t quantity) {
    switch (quantity) {
    case TIME: return rb_unit_text(value, " µs");
    case SHARE: return rb_percent_text(value);
    case ERROR: return rb_ulp_text(value);
    case SCRATCH: return rb_unit_text(value / 1024, " KiB");
    case SCRATCH_SHARE: return rb_unit_text(100 * value, "%");
    default: return rb_unit_text(value, "×");
    }
}

/* NULL unless the name is that of a summary of this quantity. */
static const char *summarise(const rb_standing *standing, const char *name, size_t quantity) {
    rb_reals values = {0};
    size_t losses = 0;
    RB_EACH_AT(match, *standing) {
        rb_add_if_number(&values, match->own ? value_of(standing, match, quantity) : NAN);
        losses += match->result == RB_LOSES;
    }
    const size_t count = values.count;
    rb_sort(values.items, count);
    const rb_short_text least = text_of(count ? values.items[0] : NAN, quantity);
    const rb_short_text most = text_of(count ? values.items[count - 1] : NAN, quantity);
    const rb_short_text mean = text_of(rb_geometric_mean(values.items, count), quantity);
    const rb_short_text median = text_of(rb_median(values.items, count), quantity);
    const char *const summaries[][2] = {
        {"mean", mean.text},
        {"median", median.text},
        {"least", least.text},
        {"most", most.text},
        {"range", RB_JOIN(" to ", least.text, count > 1 ? most.text : "")}};
    const char *text = quantity == SPEED && !strcmp(name, "losses") ? rb_text("%zu", losses) : NULL;
    for (size_t i = 0; i < RB_COUNT(summaries); i++) {
        if (strcmp(name, RB_JOIN("-", summaries[i][0], quantities[quantity])) == 0) {
            text = rb_text("%s", summaries[i][1]);
        }
    }
    if (text && count < standing->count) {
        return count ? rb_text("%s (in %zu of %zu cases)", text, count, standing->count) : "–";
    }
    return text;
}

const char *rb_statistic_text(const rb_standing *standing, const char *name) {
    const char *text = strcmp(name, "cases") == 0 ? rb_text("%zu", standing->count) : NULL;
    for (size_t quantity = 0; quantity < RB_COUNT(quantities) && !text; quantity++) {
        text = summarise(standing, name, quantity);
    }
    return text;
}
