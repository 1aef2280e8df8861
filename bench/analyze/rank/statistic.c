#include "analyze/rank/statistic.h"

#include "support/median.h"
#include "support/memory.h"
#include "support/units.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MEAN, MEDIAN, LEAST, MOST, RANGE, CASES, LOSSES };
static const char *const summaries[] = {"mean", "median", "least", "most", "range"};

enum { TIME, SPEED, COST, SHARE, ERROR, SCRATCH, SCRATCH_SHARE };
static const char *const quantities[] = {"time",  "speed",   "cost",         "share",
                                         "error", "scratch", "scratch-share"};

bool rb_parse_statistic(const char *name, rb_statistic *statistic, rb_error *error) {
    if (strcmp(name, "cases") == 0 || strcmp(name, "losses") == 0) {
        *statistic = (rb_statistic){*name == 'c' ? CASES : LOSSES, SPEED};
        return true;
    }
    for (size_t i = 0; i < RB_COUNT(summaries) * RB_COUNT(quantities); i++) {
        *statistic = (rb_statistic){i / RB_COUNT(quantities), i % RB_COUNT(quantities)};
        rb_short_text joined;
        snprintf(joined.text, sizeof joined.text, "%s-%s", summaries[statistic->summary],
                 quantities[statistic->quantity]);
        if (strcmp(joined.text, name) == 0) {
            return true;
        }
    }
    return rb_error_set(error,
                        "'%.60s' is not cases, losses, or such as mean-speed: one of mean, median, "
                        "least, most and range, and then one of time, speed, cost, share, error, "
                        "scratch and scratch-share",
                        name);
}

static double value_of(const rb_match *match, size_t quantity) {
    switch (quantity) {
    case TIME: return match->time_us;
    case SPEED: return rb_match_speed(match);
    case COST: return 1 / rb_match_speed(match);
    case SHARE: return match->share;
    case ERROR: return match->ulp_error;
    case SCRATCH: return match->scratch_bytes;
    default: return match->scratch_bytes / match->input_bytes;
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

/* Of values in order. The mean is geometric. */
static double summarise(const double *values, size_t count, size_t summary) {
    switch (summary) {
    case MEAN: return rb_geometric_mean(values, count);
    case MEDIAN: return rb_median(values, count);
    case MOST: return values[count - 1];
    default: return values[0];
    }
}

void rb_write_statistic(FILE *stream, const rb_standing *standing, rb_statistic statistic) {
    double *values = rb_allocate(standing->count, sizeof *values);
    size_t count = 0, losses = 0;
    for (size_t i = 0; i < standing->count; i++) {
        values[count] = value_of(&standing->items[i], statistic.quantity);
        count += isnan(values[count]) ? 0 : 1;
        losses += standing->items[i].result == RB_LOSES;
    }
    rb_sort(values, count);
    if (statistic.summary == CASES) {
        fprintf(stream, "%zu", standing->count);
    } else if (count == 0) {
        fputs("–", stream);
    } else {
        if (statistic.summary == LOSSES) {
            fprintf(stream, "%zu", losses);
        } else {
            fputs(text_of(summarise(values, count, statistic.summary), statistic.quantity).text,
                  stream);
        }
        if (statistic.summary == RANGE && count > 1) {
            fprintf(stream, " to %s", text_of(values[count - 1], statistic.quantity).text);
        }
        if (count < standing->count) {
            fprintf(stream, " (in %zu of %zu cases)", count, standing->count);
        }
    }
    fputc('\n', stream);
    free(values);
}
