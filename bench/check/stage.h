/* The device memory of one problem: its input, its right answers, and room for a strategy's work,
 * each between guard zones. */
#pragma once

#include "device/device.h"
#include "model/inputs.h"
#include "reference/made_inputs.h"

typedef struct rb_buffer {
    char *allocation;
    size_t capacity;
    char *start; /* past the guard zone */
    size_t bytes;
    size_t stride; /* from one call's results to the next's, where each has its own */
} rb_buffer;

/* The right answers for a set of outputs: see rb_answers. */
typedef struct rb_expected {
    rb_buffer values, indices, scales, slacks;
} rb_expected;

/* How a strategy gives its results. */
typedef struct rb_giving {
    rb_own_precision own_precision;
    uint32_t left_out; /* a bit for each optional output that it doesn't write */
    uint32_t narrow;   /* and for each of a formula's that is of the input's narrow type */
} rb_giving;

typedef struct rb_stage {
    const rb_device *device;
    const rb_device_info *info;
    /* For compute-sanitizer: no guard zone or poison to hide a stray access from it. */
    bool bare;

    rb_problem problem;
    rb_placed_inputs inputs;
    uint32_t holds;
    int64_t copies;
    size_t copy_stride;
    uint64_t input_digest;
    bool has_answers, is_count;
    rb_giving giving; /* of the trial that is open */

    rb_made_inputs made;
    rb_buffer input, row_offsets, outputs[RB_MOST_OUTPUTS], scratch;
    rb_expected expected[RB_MOST_OUTPUTS];
} rb_stage;

/* Lays out the input `copies` times. False when the problem doesn't fit in memory. Staging one of
 * the same size again moves no buffer. */
bool rb_stage_problem(rb_stage *stage, const rb_problem *problem, int64_t copies);

static inline char *rb_stage_input(const rb_stage *stage, int64_t copy, int32_t input) {
    return stage->input.start + (size_t)copy * stage->copy_stride +
           stage->inputs.items[input].start;
}

/* Overwrites the first copies with the elements of a problem of the same size: another's for a
 * while, and then the stage's own again. */
void rb_stage_elements(const rb_stage *stage, const rb_problem *problem, int64_t copies);

/* Overwrites the first copy's keys with the same ones from a random position round, which keeps all
 * that they hold. Sorted keys stay as they are. */
void rb_stage_rotated_keys(const rb_stage *stage, uint64_t random);

/* Poisons it with the byte. False when it doesn't fit. */
bool rb_stage_scratch(rb_stage *stage, size_t bytes, int poison);

/* Where one call's results go. */
typedef struct rb_outputs {
    char *arrays[RB_MOST_OUTPUTS]; /* NULL past the last */
} rb_outputs;

/* A problem with few outputs has room for this many calls' own. The first is the one that has guard
 * zones, and the others overwrite the later of those. */
enum { RB_MOST_CALLS = RB_MOST_ARRAYS };
rb_outputs rb_stage_outputs(const rb_stage *stage, int64_t call);

/* No right answer is made of this byte: 1.3e36 as a float. */
enum { RB_POISON = 0x7b };
void rb_poison_output(const rb_stage *stage);
void rb_poison_outputs(const rb_stage *stage, int64_t calls);

/* Computes the right answers, unless the stage has them. */
void rb_stage_answers(rb_stage *stage);

/* Guards 0 to 3 are round the set's arrays, and 4 and 5 round the scratch. Only the first set's
 * findings have the input's digest. Without answers, only the digests and the guards mean anything.
 * For `wrong_error` see rb_inspection. */
enum { RB_SCRATCH_GUARDS = 3 << 4 };
rb_findings rb_stage_inspect(const rb_stage *stage, int set, double wrong_error);

void rb_stage_free(rb_stage *stage);
