#include "table/columns.h"

#include "support/memory.h"

#include <math.h>

#define AXIS(field, kind, meaning) {#field, offsetof(rb_row, field), RB_CELL_##kind, true, meaning}
#define FACT(field, kind, meaning) {#field, offsetof(rb_row, field), RB_CELL_##kind, false, meaning}

const rb_column rb_columns[] = {
    FACT(schema, INTEGER, "Version of this format: 1."),
    FACT(device, TEXT, "Model of the GPU or CPU."),
    AXIS(backend, TEXT, "`cuda` or `cpu`."),
    AXIS(strategy, TEXT, "Name, as `list` shows it."),
    AXIS(type, TEXT, "Element type."),
    AXIS(op, TEXT, "Operator. Scans are `cumsum`, or a user's operator with `-scan` added."),
    AXIS(data, TEXT,
         "Kind of generated data, or the `--input` file: `x.npy`, `x.safetensors:bias`."),
    AXIS(n, INTEGER, "Number of elements."),
    AXIS(shape, TEXT, "Extents, such as `256x64x56x56`; empty for `--sizes` and `--segments`."),
    AXIS(axes, TEXT, "The axes of `shape` that are reduced or scanned, such as `0 2 3`."),
    AXIS(strides, TEXT, "Of `shape`, in elements: `802816 1 14336 256`; empty for C order."),
    AXIS(segment, TEXT, "Row length, `ragged-MEAN`, or the offsets file; empty without rows."),
    AXIS(keys, TEXT,
         "Kind of keys and their bins, such as `zipf-4096`, or their file; empty for none."),
    AXIS(attrs, TEXT,
         "Attributes, sorted by name: `eps=1e-05 groups=32`. Those of keys only where they differ "
         "from their defaults: `bins=10 key=i64`."),
    AXIS(offset, INTEGER, "Elements that the input starts past a 256-byte boundary."),
    AXIS(block, TEXT, "Threads a block as asked for, or `auto`; empty if there is no choice."),
    AXIS(grid, TEXT, "Blocks, likewise."),
    AXIS(items, TEXT, "Elements a thread takes in one step, likewise."),
    AXIS(params, TEXT, "The strategy's parameters, sorted by name: `TILE=128 UNROLL=4`."),
    AXIS(mode, TEXT, "Timing mode."),
    FACT(status, STATUS, "`ok`, `inaccurate`, `skipped`, `wrong`, `crashed`, `timeout`, `limit`."),
    FACT(note, TEXT, "Why the status is not `ok`, or a caveat on the time."),
    FACT(battery, TEXT, "`passed` or `failed`: the strategy's outcome in the battery, if it ran."),
    FACT(time_us, REAL, "Time of one call: the median of `round_us`."),
    FACT(round_us, TIMES, "Each round's median, separated by spaces. A round is one process."),
    FACT(gb_per_s, REAL, "`bytes` over `time_us`, in 10^9 bytes a second."),
    FACT(ceiling_us, REAL, "The ceiling's time for this input and mode, if it was undisturbed."),
    FACT(ceiling, TEXT, "Which yardstick that is: `read-ceiling` or `copy-ceiling`."),
    FACT(value, DECIMAL,
         "The worst result; of a tensor, the first or the first wrong. It reads back to the same "
         "bits."),
    FACT(index, INTEGER, "The index found by `argmin` or `argmax`; -1 for no elements."),
    FACT(expected, DECIMAL, "The exact answer, rounded once to the result's type."),
    FACT(rel_error, REAL,
         "Distance from the right answer, over that answer; the largest of any result in any call, "
         "the timed ones too."),
    FACT(ulp_error, REAL, "The same distance, in representable values."),
    FACT(repeatable, ANSWER, "`yes` if every checked call gave the same bits, else `no`."),
    FACT(deterministic, ANSWER, "`yes` if the strategy promises that, else `no`."),
    FACT(block_used, INTEGER, "`block` as a number: what the strategy launched, if it says."),
    FACT(grid_used, INTEGER, "Blocks, likewise."),
    FACT(items_used, INTEGER, "Elements a step, likewise."),
    FACT(bytes, INTEGER,
         "Bytes of distinct elements; for rows, bins and scans, results, offsets and keys too."),
    FACT(scratch_bytes, INTEGER, "Scratch that the strategy asked for; not what it allocates."),
    FACT(samples, INTEGER, "Samples behind the time, over all rounds."),
    FACT(throttled, INTEGER, "Samples taken on a slowed clock, whether retaken or kept."),
    FACT(clock_mhz, REAL, "Lowest of the rounds' median multiprocessor clocks."),
    FACT(peak_gb_per_s, REAL, "The device's memory bandwidth on paper."),
    FACT(cache_bytes, INTEGER, "Size of the GPU's L2, or of the CPU's last-level cache."),
    FACT(run, TEXT, "An identifier that the rows of one run share."),
    FACT(partial, ANSWER, "`yes` if the run had not finished when this was written, else `no`."),
    FACT(timestamp, TEXT, "Start of the run, in ISO 8601 and UTC."),
    FACT(commit, TEXT, "`--commit`, or else the commit that the program was built from."),
    FACT(label, TEXT, "`--label`."),
    FACT(seed, INTEGER, "`--seed`."),
    FACT(shard, TEXT, "`--shard`, written `2 of 4`; empty for a whole sweep."),
    FACT(version, TEXT, "Version of reducebench."),
    FACT(driver, TEXT, "Version of the GPU driver, or of the kernel for the CPU."),
    FACT(toolkit, TEXT, "Version of CUDA, or of the C compiler for the CPU."),
    FACT(library, TEXT, "Name and version of the library that the strategy calls."),
    FACT(plugin, ANSWER, "`yes` if the strategy came from `--plugin`, else `no`."),
    FACT(build, TEXT, "A hash of the plug-in: its sources, compiler and flags, or its `.so`."),
    FACT(compile_flags, TEXT, "The compiler and flags that the plug-in was built with."),
    FACT(command, TEXT, "The command, quoted for a shell, less `-o`, `--shard` and `--device`."),
};

const size_t rb_column_count = RB_COUNT(rb_columns);

void rb_clear_cell(rb_row *row, const rb_column *column) {
    void *cell = (char *)row + column->offset;
    switch (column->kind) {
    case RB_CELL_TEXT:
    case RB_CELL_DECIMAL: *(const char **)cell = ""; break;
    case RB_CELL_INTEGER: *(int64_t *)cell = RB_ABSENT; break;
    case RB_CELL_REAL: *(double *)cell = NAN; break;
    case RB_CELL_TIMES: *(rb_times *)cell = (rb_times){0}; break;
    case RB_CELL_ANSWER: *(rb_answer *)cell = RB_UNKNOWN; break;
    case RB_CELL_STATUS: break; /* it is never empty */
    }
}

rb_row rb_empty_row(void) {
    rb_row row = {0};
    for (size_t i = 0; i < rb_column_count; i++) {
        rb_clear_cell(&row, &rb_columns[i]);
    }
    return row;
}
