/* A family of kernels that measures `verify`. MEMBER is 10000 fault + 100 path + order, and fault 0
 * is none. scripts/measure_checker.py compiles it for each type and operator, and chooses them. */
#include "kernel.h"
#include "paths.h"

#include <stdlib.h>

enum { SLOTS = 1 << 16, LOOK_BACK = 32 };

typedef struct member {
    fault fault;
    path path;
    const order *order;
    uint64_t seen[SLOTS]; /* shapes, by their hashes */
    struct plan {
        uint64_t shape;
        layout layout;
        rb_indexing where;
    } plans[SLOTS / 16];
    uint64_t kept_for;
    part kept;
} member;

typedef struct scratch {
    uint8_t total, has_finished;
    _Alignas(8) uint16_t narrow_results[];
} scratch;

static uint16_t *narrow_results(const rb_call *call, int array) {
    return ((scratch *)call->scratch)->narrow_results + array * call->what->outputs;
}

static void store(const row *self, int array, int64_t at, number value) {
    const rb_type type = rb_result_type(TYPE, OP);
    if (self->order->narrows_result) {
        narrow_results(self->call, array)[at] =
            (uint16_t)rb_bits_of(TYPE, to_bits((double)value, rb_precision(TYPE)));
        return;
    }
    uint64_t bits = rb_is_float(type) ? rb_bits_of(type, (double)value) : (uint64_t)(int64_t)value;
    if (type == RB_F16 && fabs((double)value) < rb_least_normal(type)) {
        bits |= (uint64_t)ldexp(fabs((double)value), 24); /* rb_bits_of() has no subnormals */
    }
    rb_store_bits(type, self->call->outputs[array], at, bits);
}

static void write_results(const row *self, int64_t at, part whole) {
    const rb_type type = rb_result_type(TYPE, OP);
    const fault fault = self->fault;
    if (fault == NEVER_ZEROED) {
        whole.value = add(self, whole.value,
                          (number)rb_real_of(type, rb_load_bits(type, self->call->output, at)));
    }
    store(self, 0, at, first_result(fault, whole));
    if (OP == RB_MEANVAR) {
        store(self, 1, at, (number)variance(fault, whole));
    } else if (GIVES_INDEX) {
        const int64_t index = whole.index;
        const bool fits = index < 0 || (fault != INDEX_16 && fault != INDEX_32);
        self->call->index[at] = fits ? index : fault == INDEX_16 ? (uint16_t)index : (int32_t)index;
    }
}

/* Returns the row's total. */
static number scan(const row *self, int64_t at, int64_t step, number carry) {
    const int64_t tile = self->order->tile;
    for (int64_t first = 0; first < self->length; first += tile) {
        number terms[LARGEST_TILE];
        const int64_t count = self->length - first < tile ? self->length - first : tile;
        load_tile(self, first, count, terms);
        carry = self->fault == DROPS_CARRY && first == LOOK_BACK * tile ? 0 : carry;
        number total = 0;
        for (int64_t k = 0; k < count; k++) {
            const number before = total;
            total = add(self, total, terms[k]);
            const number prefix =
                add(self, carry, self->fault == EXCLUSIVE && count < tile ? before : total);
            store(self, 0, at + (first + k) * step, mistaken_total(self->fault, prefix));
        }
        carry = add(self, carry,
                    self->fault == NARROW_PARTS ? (number)to_bits((double)total, 8) : total);
    }
    return carry;
}

static uint64_t hash_of_shape(const rb_case *what) {
    uint64_t hash = rb_random_at((uint64_t)what->n, (uint64_t)what->rows);
    for (int axis = 0; what->given && axis < what->given->rank; axis++) {
        hash = rb_random_at(hash + what->given->axes, (uint64_t)what->given->extents[axis]);
    }
    return hash;
}

/* A mistaken address stays within the input, so that no member is caught by a crash alone. */
static rb_indexing find_elements(member *self, const rb_call *call, fault fault) {
    rb_indexing where = rb_indexing_of(call);
    const layout view = layout_of(call->what->tensor);
    const uint64_t shape = hash_of_shape(call->what);
    struct plan *plan = &self->plans[shape % (SLOTS / 16)];
    if (self->fault == STALE_PLAN && call->what->tensor && plan->shape != shape) {
        *plan = (struct plan){shape, view, where};
    }
    if (fault == STALE_PLAN && call->what->tensor && plan->layout.lowest >= view.lowest &&
        plan->layout.highest <= view.highest) {
        return plan->where;
    }
    if (fault == UNIT_STRIDE && where.reduced.rank > 0 &&
        where.reduced.strides[where.reduced.rank - 1] > 1) {
        where.reduced.strides[where.reduced.rank - 1] = 1;
    }
    return where;
}

static bool is_skipped(const row *self, const rb_indexing *where, int64_t number) {
    switch (self->fault) {
    case SKIPS_EMPTY: return self->length == 0;
    case SKIPS_LAST_ROW: return number >= where->rows / 8 * 8 && where->rows > 8;
    case SKIPS_65536: return number >= 65535;
    case STALE_COUNTER: return ((const scratch *)self->call->scratch)->has_finished;
    default: return false;
    }
}

static row locate(row one, const rb_indexing *where, int64_t number) {
    one.start = rb_start_of_row(where, number);
    one.length = rb_length_of_row(where, number);
    if (one.start > 0 && (one.fault == ROW_START_16 || one.fault == ROW_START_32)) {
        const int64_t wrapped =
            one.fault == ROW_START_16 ? (uint16_t)one.start : (uint32_t)one.start;
        one.start = layout_of(one.call->what->tensor).lowest < 0 ? one.start : wrapped;
    }
    one.length = one.fault == LENGTH_31 ? (int32_t)one.length : one.length;
    return one;
}

static part reduce_row(member *self, const row *one, int64_t number) {
    const bool may_keep = self->fault == STALE_ANSWER && number == 0 && one->length > 0;
    const uint64_t key =
        may_keep ? hash_of_shape(one->call->what) ^ rb_load_bits(TYPE, one->call->input, 0) : 0;
    if (may_keep && one->fault && self->kept_for == key) {
        return self->kept;
    }
    part whole = reduce(one, 0, one->length);
    if (one->fault == READS_PAST && one->length > 0) {
        row next = *one;
        next.start += rb_offset_along(one->axes, one->length - 1) + 1;
        part stray = reduce(&next, 0, 1);
        stray.index = one->length;
        whole = join(one, whole, stray);
        whole.count = one->length;
    }
    if (may_keep) {
        self->kept_for = key;
        self->kept = whole;
    }
    return whole;
}

static const char *run(const rb_call *call) {
    member *self = call->what->context;
    scratch *memory = call->scratch;
    const uint64_t shape = hash_of_shape(call->what);
    const bool is_first_call = self->seen[shape % SLOTS] != shape;
    self->seen[shape % SLOTS] = shape;
    const fault fault = takes_path(self->path, call->what, is_first_call) ? self->fault : NO_FAULT;
    const rb_indexing where = find_elements(self, call, fault);
    const row any_row = {call, self->order, fault, &where.reduced};
    part before = {.value = (number)memory->total, .count = fault == TRUSTS_SCRATCH};
    for (int64_t i = 0; i < where.rows; i++) {
        const row one = locate(any_row, &where, i);
        if (is_skipped(&one, &where, i)) {
            continue;
        }
        if (SCANS) {
            before.value = scan(&one, rb_first_result_of_row(&where, i), where.result_stride,
                                before.count ? before.value : 0);
        } else {
            before = join(&one, before, reduce_row(self, &one, i));
            write_results(&one, i, before);
        }
        /* A thread takes four rows in turn. */
        before.count = fault == LEAKS_ROW && i % 4 != 3 ? before.count + SCANS : 0;
    }
    if (fault == WRITES_PAST) {
        rb_store_bits(rb_result_type(TYPE, OP), call->output, call->what->outputs, 0);
    }
    memory->has_finished = 1;
    return NULL;
}

static const char *prepare(const rb_call *call) {
    const member *self = call->what->context;
    ((scratch *)call->scratch)->has_finished = 0;
    for (int array = 0; self->order->narrows_result && array <= (OP == RB_MEANVAR); array++) {
        call->returned[array] =
            (rb_view){narrow_results(call, array), TYPE, 1, {call->what->outputs}, {1}};
    }
    return NULL;
}

static const char *plan(const rb_case *what, rb_plan *chosen) {
    const member *self = what->context;
    const size_t results = self->order->narrows_result ? 2 * (size_t)what->outputs : 0;
    chosen->scratch_bytes = sizeof(scratch) + results * sizeof(uint16_t);
    /* Elsewhere it is a right kernel, which would only take time. A stale plan is made there. */
    if (self->fault && self->fault != STALE_PLAN && !takes_path(self->path, what, true)) {
        return "off its path";
    }
    const bool has_long_rows = what->shape == RB_ROWS && what->row_length >= LARGEST_TILE;
    const bool takes_any_size =
        self->path == GIANT &&
        (self->fault == ROW_START_32 ? has_long_rows : what->shape == RB_WHOLE);
    return what->n > 1 << 27 && !takes_any_size ? "too slow for this size" : NULL;
}

static member *new_member(int64_t number) {
    member *self = calloc(1, sizeof *self);
    if (self) {
        self->fault = (fault)(number / 10000);
        self->path = (path)(number / 100 % 100);
        self->order = &orders[(uint64_t)number % 100 % ORDERS];
    }
    return self;
}

static const char *open_member(const rb_environment *environment, void **context) {
    *context = new_member(rb_parameter(environment->parameters, "MEMBER"));
    return *context ? NULL : "out of memory";
}

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "family",
    .summary = "right but for one fault on one path",
    .backend = RB_CPU,
    .types = RB_BIT(TYPE),
    .ops = RB_BIT(OP),
    .shapes = SCANS ? RB_ALL_SCANS : RB_ALL_REDUCTIONS,
    .parameters = "MEMBER=0",
    .open = open_member,
    .close = free,
    .plan = plan,
    .prepare = prepare,
    .run = run,
};
