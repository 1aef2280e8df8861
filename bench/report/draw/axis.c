#include "report/draw/axis.h"

#include "support/units.h"

#include <math.h>

enum { MOST_TICKS = 24 };

bool rb_scale_holds(rb_scale scale, double value) {
    const bool has_zero =
        scale == RB_SCALE_LINEAR || scale == RB_SCALE_ULP || scale == RB_SCALE_STEP;
    return value < 2e19 && (value >= 1e-9 || (has_zero && value >= 0));
}

static double warp(rb_scale scale, double value) {
    if (scale == RB_SCALE_ULP) {
        return value < 1 ? value : 1 + log10(value);
    }
    return scale == RB_SCALE_LINEAR || scale == RB_SCALE_STEP ? value : log10(fmax(value, 1e-12));
}

double rb_place(const rb_axis *axis, double value) {
    const double low = warp(axis->scale, axis->low), high = warp(axis->scale, axis->high);
    const double share = high > low ? (warp(axis->scale, value) - low) / (high - low) : 0.5;
    return axis->from + fmax(0, fmin(1, share)) * (axis->to - axis->from);
}

static void add_tick(rb_axis *axis, double value) {
    const bool inside = value >= axis->low * (1 - 1e-9) && value <= axis->high * (1 + 1e-9);
    if (inside && axis->ticks.count < MOST_TICKS) {
        RB_ADD(&axis->ticks, value);
    }
}

/* The least of 1, 2 or 5 times a power of ten that is no less than `step`. */
static double round_step(double step) {
    const double power = pow(10, floor(log10(step)));
    return power * (step <= power ? 1 : step <= 2 * power ? 2 : step <= 5 * power ? 5 : 10);
}

static void tick_evenly(rb_axis *axis, double step) {
    for (int i = 0; i < MOST_TICKS; i++) {
        add_tick(axis, (floor(axis->low / step) + i) * step);
    }
}

/* Powers of two, at a stride that meets 1 Ki, 1 Mi and 1 Gi. */
static void tick_counts(rb_axis *axis, double ticks) {
    static const int strides[] = {1, 2, 5, 10, 20};
    size_t choice = 0;
    while (choice + 1 < RB_COUNT(strides) &&
           log2(axis->high / axis->low) / strides[choice] > ticks) {
        choice++;
    }
    for (int power = 0; power < 63; power += strides[choice]) {
        add_tick(axis, ldexp(1, power));
    }
    if (axis->ticks.count < 2) {
        axis->ticks.count = 0;
        add_tick(axis, axis->low);
        add_tick(axis, axis->high);
    }
}

static void tick_logarithmically(rb_axis *axis, double low, double ticks) {
    const double decades = log10(axis->high / low);
    if (decades < 0.75 && axis->scale != RB_SCALE_ULP) {
        tick_evenly(axis, round_step((axis->high - low) / ticks));
        return;
    }
    const int stride = (int)ceil(decades / ticks);
    for (int power = -10 * stride; power < 20; power += stride) {
        if (pow(10, power + 1) <= low) {
            continue;
        }
        add_tick(axis, pow(10, power));
        if (3 * decades <= ticks + 1) {
            add_tick(axis, 2 * pow(10, power));
            add_tick(axis, 5 * pow(10, power));
        }
        if (6 * decades <= ticks && axis->scale != RB_SCALE_ULP) {
            add_tick(axis, 1.5 * pow(10, power));
            add_tick(axis, 3 * pow(10, power));
            add_tick(axis, 7 * pow(10, power));
        }
    }
}

rb_axis rb_axis_for(rb_scale scale, double least, double most, double from, double to,
                    double spacing) {
    const double ticks = fabs(to - from) / spacing;
    rb_axis axis = {scale, least, most, from, to};
    switch (scale) {
    case RB_SCALE_COUNT: tick_counts(&axis, ticks); break;
    case RB_SCALE_STEP: tick_evenly(&axis, fmax(1, ceil((most - least) / ticks))); break;
    case RB_SCALE_LINEAR:
        axis = (rb_axis){scale, 0, most > 0 ? 1.05 * most : 1, from, to};
        tick_evenly(&axis, round_step(axis.high / ticks));
        break;
    case RB_SCALE_ULP:
        axis = (rb_axis){scale, 0, fmax(10, 2 * most), from, to};
        add_tick(&axis, 0);
        tick_logarithmically(&axis, 1, ticks);
        axis.low = -0.04 * warp(scale, axis.high);
        break;
    case RB_SCALE_RATIO:
    case RB_SCALE_TIME: {
        const double low = scale == RB_SCALE_RATIO ? fmin(least, 1) : least;
        const double high = scale == RB_SCALE_RATIO ? fmax(most, 1) : most;
        const double margin = fmax(1.02, pow(high / low, 0.05));
        axis = (rb_axis){scale, low / margin, high * margin, from, to};
        tick_logarithmically(&axis, axis.low, ticks);
    }
    }
    return axis;
}

const char *rb_tick_text(const rb_axis *axis, double value) {
    switch (axis->scale) {
    case RB_SCALE_STEP: return axis->names.items[(size_t)value];
    case RB_SCALE_COUNT: return rb_text("%s", rb_count_text(llround(fmin(value, 0x1p62))).text);
    case RB_SCALE_RATIO: return rb_text("%.5g×", value);
    case RB_SCALE_ULP: return value >= 1e5 ? rb_text("1e%.0f", log10(value)) : rb_text("%g", value);
    case RB_SCALE_TIME:
        return value >= 999999    ? rb_text("%.5g s", value / 1e6)
               : value >= 999.999 ? rb_text("%.5g ms", value / 1e3)
                                  : rb_text("%.5g µs", value);
    default: return rb_text("%.5g", value);
    }
}

void rb_draw_x_axis(rb_canvas *canvas, const rb_axis *axis, rb_box box) {
    const double y = box.bottom;
    RB_EACH(tick, axis->ticks) {
        const double x = rb_place(axis, tick);
        rb_draw_line(canvas, (rb_xy){x, y}, (rb_xy){x, y + 4}, RB_HAIR, RB_MUTED);
        rb_draw_text(canvas, (rb_xy){x, y + 15}, RB_SMALL, RB_CENTRE, RB_MUTED, 80,
                     rb_tick_text(axis, tick));
    }
    rb_draw_line(canvas, (rb_xy){box.left, y}, (rb_xy){box.right, y}, RB_HAIR, RB_MUTED);
}
