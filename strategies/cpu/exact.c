/* The correctly rounded sum: every value goes into a 128-bit integer for its window of exponents,
 * and the windows are joined and rounded once. It gives the bits of the GPU's `exact`. */
#include <math.h>
#include <reducebench/cpu/dispatch.h>
#include <reducebench/cpu/parallel.h>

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

static void store_rounded(total *sum, const rb_call *call) {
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
        *(double *)call->output = sum->nonfinite == 0 ? finite : sum->nonfinite;
    } else {
        const float finite = ldexpf((float)(sign * leading), exponent);
        *(float *)call->output = sum->nonfinite == 0 ? finite : (float)sum->nonfinite;
    }
}

#define EACH_SUM(X) RB_EACH_FLOAT(X, rb_sum) RB_EACH_FLOAT(X, rb_asum)

#define LOOP(Op)                                                                                   \
    static void Op##_add(total *sum, const void *input, rb_range range) {                          \
        for (int64_t i = range.begin; i < range.end; i++) {                                        \
            add(sum, Op##_lift(((const Op##_input *)input)[i], i));                                \
        }                                                                                          \
    }
EACH_SUM(LOOP)

#define ENTRY(Op) [Op##_slot] = Op##_add,
static void (*const loops[RB_SLOTS])(total *, const void *, rb_range) = {EACH_SUM(ENTRY)};

static void add_share(void *context, int64_t thread) {
    const rb_call *call = context;
    const size_t size = rb_type_size(call->what->type);
    const rb_share share = rb_share_of(call->what, thread);
    total own = {.nonfinite = 0};
    // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): the descriptor admits only these slots
    loops[rb_slot_of(call->what)](&own, (const char *)call->input + share.start,
                                  (rb_range){0, (int64_t)(share.bytes / size)});
    ((total *)call->scratch)[thread] = own;
}

static const char *plan(const rb_case *what, rb_plan *chosen) {
    chosen->scratch_bytes = (size_t)rb_threads_for(what) * sizeof(total);
    return what->n >> 43 ? "its windows hold fewer than 2^43 values" : NULL;
}

static const char *run(const rb_call *call) {
    const int threads = rb_threads_for(call->what);
    rb_parallel_for(threads, threads, add_share, (void *)call);
    total *sums = call->scratch;
    for (int thread = 1; thread < threads; thread++) {
        sums->nonfinite += sums[thread].nonfinite;
        for (int i = 0; i < WINDOWS; i++) {
            sums->windows[i] += sums[thread].windows[i];
        }
    }
    store_rounded(sums, call);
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
    .plan = plan,
    .run = run,
};
