/* The correctly rounded sum: every value goes into a 128-bit integer for its window of exponents,
 * and the windows are joined and rounded once. It gives the bits of the GPU's `exact`. */
#include <math.h>
#include <reducebench/cpu/band_tree.h>
#include <reducebench/cpu/lanes.h>

__extension__ typedef __int128 wide;

/* A term is below 2^84 in its window's unit, which leaves room for 2^43 of them. Windows above the
 * 64 that exponents reach take the carries. */
enum { WINDOW_BITS = 32, WINDOWS = 64 + 4, UNIT_EXPONENT = -1075, FRACTION_BITS = 52 };

typedef struct total {
    wide windows[WINDOWS];
    double nonfinite; /* infinities and NaN add up without rounding */
} total;

static inline void add(total *sum, double x) {
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    const uint64_t hidden_bit = UINT64_C(1) << FRACTION_BITS;
    const unsigned exponent = (unsigned)(bits >> FRACTION_BITS) & 0x7ff;
    if (exponent == 0x7ff) {
        sum->nonfinite += x;
        return;
    }
    const int64_t significand = (int64_t)((bits & (hidden_bit - 1)) | (exponent ? hidden_bit : 0));
    const unsigned position = exponent ? exponent : 1;
    sum->windows[position / WINDOW_BITS] +=
        (wide)(signbit(x) ? -significand : significand) * (INT64_C(1) << position % WINDOW_BITS);
}

/* Leaves a digit in each window, and the sign in the last. */
static void carry(wide *windows) {
    for (int i = 0; i + 1 < WINDOWS; i++) {
        windows[i + 1] += windows[i] >> WINDOW_BITS;
        windows[i] &= UINT32_MAX;
    }
}

static void store_rounded(total *sum, const rb_call *call, int64_t output) {
    wide *windows = sum->windows;
    carry(windows);
    const int sign = windows[WINDOWS - 1] < 0 ? -1 : 1;
    for (int i = 0; i < WINDOWS; i++) {
        windows[i] *= sign;
    }
    carry(windows);
    /* Over 64 leading bits, with the last one set if any are dropped, round as the whole would. */
    wide leading = 0;
    int unread = WINDOWS;
    while (unread > 0 && leading >> 64 == 0) {
        leading = leading << WINDOW_BITS | windows[--unread];
    }
    for (int i = 0; i < unread; i++) {
        leading |= windows[i] != 0;
    }
    /* The conversion is the only rounding: a sum in the subnormal range has no bits to lose. */
    const int exponent = unread * WINDOW_BITS + UNIT_EXPONENT;
    if (call->what->type == RB_F64) {
        const double finite = ldexp((double)(sign * leading), exponent);
        ((double *)call->output)[output] = sum->nonfinite == 0 ? finite : sum->nonfinite;
    } else {
        const float finite = ldexpf((float)(sign * leading), exponent);
        ((float *)call->output)[output] = sum->nonfinite == 0 ? finite : (float)sum->nonfinite;
    }
}

static void store(const rb_call *call, const void *states, int count, int64_t first,
                  int64_t stride) {
    for (int k = 0; k < count; k++) {
        total sum = ((const total *)states)[k];
        store_rounded(&sum, call, first + k * stride);
    }
}

static void merge(void *into, const void *later, int count) {
    total *sums = into;
    const total *more = later;
    for (int k = 0; k < count; k++) {
        sums[k].nonfinite += more[k].nonfinite;
        for (int i = 0; i < WINDOWS; i++) {
            sums[k].windows[i] += more[k].windows[i];
        }
    }
}

#define EACH_SUM(X) RB_EACH_FLOAT(X, rb_sum) RB_EACH_FLOAT(X, rb_asum)

#define FOLD(Op)                                                                                   \
    static void Op##_fold(const rb_tile *given, void *states) {                                    \
        const rb_tile tile = *given;                                                               \
        total *sums = memset(states, 0, (size_t)tile.width * sizeof(total));                       \
        for (int line = 0; line < rb_lines_of(&tile); line++) {                                    \
            const Op##_input *input = (const Op##_input *)tile.inputs[0] + line * tile.stride;     \
            for (int k = 0, width = rb_width_of(&tile, line); k < width; k++) {                    \
                add(&sums[k], Op##_lift(input[k], 0));                                             \
            }                                                                                      \
        }                                                                                          \
    }
EACH_SUM(FOLD)

/* Nothing rounds, so a lane's chain may be long enough to hide the cost of a merge. */
#define ENTRY(Op) [Op##_slot] = {sizeof(total), 1 << 12, Op##_fold, merge, store},
static const rb_method methods[RB_SLOTS] = {EACH_SUM(ENTRY)};

static const char *plan(const rb_case *what, rb_plan *chosen) {
    return what->n >> 43 ? "its windows hold fewer than 2^43 values"
                         : rb_plan_bands(what, &methods[rb_slot_of(what)], chosen);
}

static const char *run(const rb_call *call) {
    rb_reduce_bands(call, &methods[rb_slot_of(call->what)]);
    return NULL;
}

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "cpu-exact",
    .summary = "the correctly rounded sum, with the same bits as `exact`",
    .backend = RB_CPU,
    .flags = RB_DETERMINISTIC | RB_EXACT,
    .types = RB_EVERY_FLOAT,
    .ops = RB_BIT(RB_SUM) | RB_BIT(RB_ASUM),
    .shapes = RB_ALL_REDUCTIONS,
    .plan = plan,
    .run = run,
};
