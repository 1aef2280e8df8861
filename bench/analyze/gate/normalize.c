#include "analyze/gate/normalize.h"

#include "analyze/cases/group.h"
#include "support/median.h"

#include <math.h>

void rb_add_yardstick(rb_yardsticks *yardsticks, const rb_row *base_row, const rb_row *new_row) {
    if (rb_row_is_disturbed(base_row) || rb_row_is_disturbed(new_row)) {
        return;
    }
    const rb_times before = base_row->round_us;
    const rb_times after = new_row->round_us;
    const double spread = hypot(rb_median_error(before.count), rb_median_error(after.count));
    const rb_yardstick item = {base_row, rb_ratio_of(after, before).value,
                               rb_noise_of(before, after).deviation * spread};
    RB_ADD(yardsticks, item);
}

double rb_median_yardstick_ratio(const rb_yardsticks *yardsticks) {
    double *ratios = rb_arena_allocate(yardsticks->count, sizeof *ratios);
    for (size_t i = 0; i < yardsticks->count; i++) {
        ratios[i] = yardsticks->items[i].ratio;
    }
    return rb_median(ratios, yardsticks->count);
}

static int kind_order(const rb_row *a, const rb_row *b) {
    int order = strcmp(a->backend, b->backend);
    RB_THEN(order, strcmp(a->mode, b->mode));
    return order ? order : strcmp(a->strategy, b->strategy);
}

/* Among equals, the one that chose its own launch shape comes first. */
static int by_kind_and_size(const void *left, const void *right) {
    const rb_row *a = ((const rb_yardstick *)left)->row;
    const rb_row *b = ((const rb_yardstick *)right)->row;
    int order = kind_order(a, b);
    RB_THEN(order, strcmp(a->type, b->type));
    RB_THEN(order, (a->n > b->n) - (a->n < b->n));
    RB_THEN(order, rb_operands_order(a, b));
    return order ? order : rb_row_has_own_launch(b) - rb_row_has_own_launch(a);
}

static double distance(const rb_row *a, const rb_row *b) {
    const double other_type = strcmp(a->type, b->type) == 0 ? 0 : 100;
    const double other_operands = rb_operands_order(a, b) == 0 ? 0 : 1e-9;
    return other_type + other_operands + fabs(log1p((double)a->n) - log1p((double)b->n));
}

static const rb_yardstick *nearest_ceiling(const rb_yardsticks *yardsticks, const rb_row *row) {
    rb_row wanted = *row;
    wanted.strategy = rb_ceiling_name(row);
    wanted.block = wanted.grid = wanted.items = "";
    const rb_yardstick key = {&wanted};
    size_t low = 0;
    for (size_t high = yardsticks->count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (by_kind_and_size(&yardsticks->items[middle], &key) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    const rb_yardstick *nearest = NULL;
    for (size_t i = low ? low - 1 : 0; i <= low && i < yardsticks->count; i++) {
        const rb_yardstick *item = &yardsticks->items[i];
        if (kind_order(item->row, &wanted) == 0 &&
            (!nearest || distance(item->row, row) < distance(nearest->row, row))) {
            nearest = item;
        }
    }
    return nearest;
}

bool rb_normalize(rb_yardsticks *yardsticks, rb_timed_pair *pairs, size_t count, rb_error *error) {
    RB_SORT(*yardsticks, by_kind_and_size);
    for (size_t i = 0; i < count; i++) {
        const rb_row *row = pairs[i].item->base_row;
        const rb_yardstick *ceiling = nearest_ceiling(yardsticks, row);
        if (!ceiling) {
            return rb_error_set(error, "--normalize needs %s in mode %s in both runs, undisturbed",
                                rb_ceiling_name(row), row->mode);
        }
        pairs[i].scale = ceiling->ratio;
        pairs[i].scale_error = ceiling->error;
    }
    return true;
}
