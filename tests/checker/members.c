/* Usage: members SEED
 * Draws the family's members for one type and operator, and prints a line for each. A wrong one is
 * drawn only with a witness: an input on its path, where it differs from the same kernel with no
 * fault by more than rounding can explain. */
#include "family.c" /* NOLINT(bugprone-suspicious-include): the witnesses call its own code */

#include <inttypes.h>
#include <stdio.h>

enum { ONE_IN_COMMON = 3, PATHS_FOR_OTHERS = 2, POISON = 0x7b, MARGIN = 64, RAGGED_ROWS = 9 };

static const struct {
    const char *name;
    bool can_arise;
    placing placing;
    long double hay, needle;
} faults[] = {{"none"},
#define FAULT_ROW(constant, ...) {__VA_ARGS__},
              COMMON_FAULTS(FAULT_ROW) OPERATOR_FAULTS(FAULT_ROW)};

#define PATH_NAME(constant, name, ...) name,
static const char *const path_names[] = {PATH_TABLE(PATH_NAME)};

/* Strides that are all 0 stand for C order. */
static const struct example {
    int64_t extents[3];
    uint32_t axes;
    int64_t strides[3], offset;
    bool is_ragged;
} examples[] = {
    {{0}, 1},
    {{31}, 1},
    {{1, 31}, 2},
    {{9, 31}, 2},
    {{9, 1027}, 2},
    {{9, 1024}, 2},
    {{1027, 9}, 1},
    {{3, 1027, 3}, 2},
    {{3, 9, 343}, 5},
    {{4099, 31}, 2},
    {{1, 100003}, 2},
    {{9, 100003}, 2},
    {{100003}, 1},
    {{100003}, 1, .offset = 1},
    {{131072}, 1},
    {{100003, 9}, 1},
    {{70001, 3, 3}, 2},
    {{100003, 9}, 1, {1, 100003}},
    {{9, 1027}, 2, {1, 9}},
    {{3, 1027, 3}, 2, {1, 9, 3}},
    {{9, 100003}, 2, {100003, -1}},
    {{9, 100003}, 2, {0, 1}},
    {{9, 100003}, 2, {200010, 2}},
    {{100003}, 1, .is_ragged = true},
    {{(1 << 22) + 3}, 1},
    {{(1 << 24) + (1 << 20) + 3}, 1},
};
static const int64_t ragged_offsets[RAGGED_ROWS + 1] = {0,    0,     31,     1058,   1058,
                                                        9000, 99000, 100000, 100003, 100003};

typedef struct trial {
    rb_tensor tensor;
    rb_case what;
    rb_call call;
    const void *inputs[2];
    void *outputs[2];
    rb_view returned[2];
    char *memory;
    size_t bytes;
} trial;

static void *allocate(size_t bytes) {
    void *memory = malloc(bytes);
    if (!memory) {
        abort();
    }
    return memset(memory, POISON, bytes);
}

/* Without memory, unless the trial has some. */
static void lay_out(trial *self, const struct example *example, bool in_c_order) {
    rb_tensor *tensor = &self->tensor;
    *tensor = (rb_tensor){.rank = 1 + (example->extents[1] > 0) + (example->extents[2] > 0),
                          .axes = example->axes};
    in_c_order |= !example->strides[0] && !example->strides[1];
    int64_t n = 1;
    int64_t rows = 1;
    for (int axis = tensor->rank - 1; axis >= 0; axis--) {
        tensor->extents[axis] = example->extents[axis];
        tensor->strides[axis] = in_c_order ? n : example->strides[axis];
        n *= example->extents[axis];
        rows *= example->axes & RB_BIT(axis) ? 1 : example->extents[axis];
    }
    rows = example->is_ragged ? RAGGED_ROWS : rows;
    const rb_tensor *uncut = example->is_ragged ? NULL : tensor;
    const bool is_rows = in_c_order && rows > 1 && tensor->rank == 2 && tensor->axes == 2;
    self->what = (rb_case){.type = TYPE,
                           .shape = example->is_ragged ? RB_RAGGED
                                    : is_rows          ? RB_ROWS
                                                       : RB_AXES,
                           .offset = example->offset,
                           .n = n,
                           .outputs = SCANS ? n : rows,
                           .tensor = uncut,
                           .rows = rows,
                           .given = uncut};
    const int64_t first = MARGIN + example->offset - layout_of(tensor).lowest;
    self->inputs[0] = self->inputs[1] =
        self->memory ? self->memory + first * (int64_t)rb_type_size(TYPE) : NULL;
    self->call.what = &self->what;
    self->call.input = self->inputs[0];
    self->call.row_offsets = example->is_ragged ? ragged_offsets : NULL;
}

static long double witness_value(fault fault, int64_t j, int64_t n, const void *start) {
    const placing placing = faults[fault].placing;
    const bool is_needle = placing == WHERE_IT_SLIPS ? slips(fault, j, n, start)
                           : placing == ODD          ? j % 2
                           : placing == ONCE         ? j == 2 * n / 3
                                                     : j >= n / 2;
    if (placing == LATER_HALF && j == 0) {
        return 0;
    }
    return is_needle ? faults[fault].needle : faults[fault].hay;
}

/* Only every second row has needles, so that one row can't pass for another. */
static void fill(trial *self, fault fault, bool has_needles) {
    memset(self->memory,
           OP == RB_ALL      ? 0
           : TYPE == RB_BOOL ? 1
           : UP > 0          ? 0x71
                             : 0xf1,
           self->bytes);
    const rb_indexing where = rb_indexing_of(&self->call);
    for (int64_t i = 0; i < where.rows; i++) {
        char *start =
            (char *)self->inputs[0] + rb_start_of_row(&where, i) * (int64_t)rb_type_size(TYPE);
        const int64_t n = rb_length_of_row(&where, i);
        for (int64_t j = 0; j < n; j++) {
            const long double x =
                has_needles && i % 2 == 0 ? witness_value(fault, j, n, start) : faults[fault].hay;
            const uint64_t bits =
                IS_FLOAT || TYPE == RB_BOOL ? rb_bits_of(TYPE, (double)x) : (uint64_t)(int64_t)x;
            rb_store_bits(TYPE, start, rb_offset_along(&where.reduced, j), bits);
        }
    }
}

/* The results of one call, each in 8 bytes, and one more from past their end. */
static uint64_t *results_of(trial *self, member *kernel) {
    const int64_t count = self->what.outputs + 1;
    uint64_t *results = allocate(2 * (size_t)count * sizeof *results);
    self->what.context = kernel;
    self->call.output = self->outputs[0] = allocate((size_t)count * sizeof *results);
    self->call.index = self->outputs[1] = allocate((size_t)count * sizeof *results);
    memset(((scratch *)self->call.scratch)->narrow_results, POISON, 4 * (size_t)count);
    run(&self->call);
    for (int64_t i = 0; i < 2 * count; i++) {
        const int array = i >= count;
        const void *narrow = i % count < count - 1 ? self->returned[array].data : NULL;
        results[i] =
            narrow ? rb_load_bits(TYPE, narrow, i % count) << 16
                   : rb_load_bits(rb_output_type(TYPE, OP, array), self->outputs[array], i % count);
    }
    free(self->outputs[0]);
    free(self->outputs[1]);
    return results;
}

/* A sum's witness can't round, and a statistic's is too plain to round much. */
static bool differ(const order *order, rb_type type, uint64_t got, uint64_t right) {
    if (!rb_is_float(type) || got == right) {
        return got != right;
    }
    const double a = rb_real_of(type, got);
    const double b = rb_real_of(type, right);
    const double share = order->narrows_result ? 0.1 : IS_STATISTIC ? 0x1p-12 : 0;
    return isnan(a) != isnan(b) || (a != b && (isinf(b) || fabs(a - b) > share * fabs(b)));
}

static bool is_witness(const struct example *example, int64_t number) {
    trial self = {
        .call = {.inputs = self.inputs, .outputs = self.outputs, .returned = self.returned}};
    lay_out(&self, example, false);
    if (!takes_path((path)(number / 100 % 100), &self.what, true) ||
        (SCANS && example->axes == 5)) {
        return false;
    }
    member *wrong = new_member(number);
    member *right = new_member(number % 10000);
    const int64_t count = self.what.outputs + 1;
    self.bytes = (size_t)(2 * self.what.n + 4 * MARGIN) * rb_type_size(TYPE);
    self.memory = allocate(self.bytes);
    self.call.scratch = allocate(sizeof(scratch) + 4 * (size_t)count);
    self.what.context = wrong;
    prepare(&self.call);
    if (wrong->fault >= STALE_PLAN && wrong->fault <= STALE_COUNTER && wrong->path != FIRST_CALL) {
        lay_out(&self, example, true);
        fill(&self, wrong->fault, false);
        free(results_of(&self, wrong));
    }
    lay_out(&self, example, false);
    fill(&self, wrong->fault, true);
    uint64_t *got = results_of(&self, wrong);
    uint64_t *expected = results_of(&self, right);
    bool differs = false;
    for (int64_t i = 0; i < 2 * count; i++) {
        differs |= differ(wrong->order, rb_output_type(TYPE, OP, i >= count), got[i], expected[i]);
    }
    void *const owned[] = {wrong, right, self.memory, self.call.scratch, got, expected};
    for (size_t i = 0; i < sizeof owned / sizeof *owned; i++) {
        free(owned[i]);
    }
    return differs;
}

static void print_member(int64_t number, const struct example *witness) {
    const fault fault = (enum fault)(number / 10000);
    const path path = (enum path)(number / 100 % 100);
    printf("%" PRId64 ",%s,%s,%s,", number, faults[fault].name,
           fault || path == GIANT ? path_names[path] : "", orders[number % 100].name);
    for (int axis = 0; witness && axis < 3 && (axis == 0 || witness->extents[axis]); axis++) {
        printf("%s%" PRId64, axis ? "x" : "", witness->extents[axis]);
    }
    puts("");
}

static bool draw(int64_t number) {
    const path path = (enum path)(number / 100 % 100);
    const size_t too_large = path == LARGE || path == VERY_LARGE ? 0 : 2;
    for (size_t i = 0; i < sizeof examples / sizeof *examples - too_large; i++) {
        if (is_witness(&examples[i], number)) {
            print_member(number, &examples[i]);
            return true;
        }
    }
    return false;
}

int main(int argc, char **argv) {
    uint64_t random =
        rb_random_at(argc > 1 ? strtoull(argv[1], NULL, 10) : 0, (TYPE * 64 + OP) * 2 + SCANS);
    /* Two right kernels: one in an order that goes round, and one in the last order. */
    print_member((TYPE + OP + SCANS) % (ORDERS - 1), NULL);
    print_member(ORDERS - 1 + (TAKES_GIANTS ? 100 * (int64_t)GIANT : 0), NULL);
    for (int64_t fault = 1; fault < FAULTS; fault++) {
        if (faults[fault].can_arise && faults[fault].placing == BY_RULE) {
            print_member(10000 * fault + 100 * (int64_t)GIANT, NULL);
            continue;
        }
        int wanted =
            fault <= WRITES_PAST ? rb_random_next(&random) % ONE_IN_COMMON == 0 : PATHS_FOR_OTHERS;
        uint32_t tried = 0;
        while (faults[fault].can_arise && wanted > 0 && tried != RB_BIT(GIANT) - 1) {
            const int64_t path = (int64_t)(rb_random_next(&random) % GIANT);
            const int64_t order = (int64_t)(rb_random_next(&random) % ORDERS);
            wanted -= !(tried & RB_BIT(path)) && draw(10000 * fault + 100 * path + order);
            tried |= RB_BIT(path);
        }
    }
    return 0;
}
