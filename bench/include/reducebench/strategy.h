/* All that a strategy sees of the driver. A strategy is one C or CUDA file that ends in
 *
 *     RB_STRATEGY = {RB_STRATEGY_HEADER, .name = "mine", ...};
 *
 * The same file builds into the program or as a plug-in.
 *
 * Each struct has a `size`, and grows only at its end, so either side can tell what the other
 * knows. rb_launch alone is fixed: any further setting is a named parameter. */
#ifndef REDUCEBENCH_STRATEGY_H
#define REDUCEBENCH_STRATEGY_H

#include <reducebench/tensor.h>
#include <reducebench/types.h>
#include <stddef.h>
#include <stdint.h>

#define RB_ABI_VERSION 2

typedef enum rb_backend { RB_CUDA, RB_CPU } rb_backend;

/* The classes of shape that a strategy can claim. A case belongs to the first that fits it. */
typedef enum rb_shape {
    RB_WHOLE,       /* one result */
    RB_ROWS,        /* a result for each `row_length` elements; the last row may be shorter */
    RB_RAGGED,      /* a result for each row between `row_offsets`; a row may be empty */
    RB_SCAN,        /* a result for each inclusive prefix; `cumsum` is RB_SUM in this shape */
    RB_ROW_SCAN,    /* a scan of each row of RB_ROWS */
    RB_RAGGED_SCAN, /* a scan of each row of RB_RAGGED */
    RB_AXES,        /* any other reduction of `tensor` */
    RB_AXIS_SCAN,   /* any other scan of `tensor` */
    RB_KEYED        /* a result for each bin, in place of the one reduced axis of `tensor` */
} rb_shape;

#define RB_ALL_ROWS (RB_BIT(RB_ROWS) | RB_BIT(RB_RAGGED))
#define RB_ALL_REDUCTIONS (RB_BIT(RB_WHOLE) | RB_ALL_ROWS | RB_BIT(RB_AXES))
#define RB_ALL_SCANS                                                                               \
    (RB_BIT(RB_SCAN) | RB_BIT(RB_ROW_SCAN) | RB_BIT(RB_RAGGED_SCAN) | RB_BIT(RB_AXIS_SCAN))

/* What an input may hold, so that a strategy can decline what its library gets wrong. */
enum {
    RB_HOLDS_NEGATIVE = 1 << 0,
    RB_HOLDS_NAN = 1 << 1,
    RB_HOLDS_INFINITY = 1 << 2,
    RB_HOLDS_SUBNORMAL = 1 << 3,
    RB_HOLDS_EMPTY_ROW = 1 << 4, /* or an empty bin; also set when n is 0 */
    /* A magnitude beyond 2^42 or 2^-42 (2^341 or 2^-341 in f64), near which a plain sum of squares
     * overflows or underflows. */
    RB_HOLDS_HUGE_OR_TINY = 1 << 5,
    RB_HOLDS_ONLY_TINY = 1 << 6,   /* floats, and each is zero or that tiny */
    RB_HOLDS_OUTSIDE_KEY = 1 << 7, /* below 0 or past the last bin; its elements are ignored */
    RB_HOLDS_UNSORTED_KEYS = 1 << 8
};

enum {
    RB_DETERMINISTIC = 1 << 0,    /* the same case gives the same bits on every call; checked */
    RB_EXACT = 1 << 1,            /* float sums are correctly rounded; checked */
    RB_KEEPS_ORDER = 1 << 2,      /* right for operators that are not commutative */
    RB_SYNCHRONOUS = 1 << 3,      /* `run` waits for the stream, so no graph can capture it */
    RB_TAKES_BLOCK = 1 << 4,      /* honours rb_case.block */
    RB_TAKES_GRID = 1 << 5,       /* honours rb_case.grid */
    RB_TAKES_ITEMS = 1 << 6,      /* honours rb_case.items */
    RB_YARDSTICK = 1 << 7,        /* a limit to compare with; its output is not checked */
    RB_ONLY_WHEN_NAMED = 1 << 8,  /* left out unless --strategies asks for it */
    RB_FINISHES = 1 << 9,         /* takes a user's operator whose result is not its state */
    RB_TAKES_PAIRS = 1 << 10,     /* takes a user's operator over two inputs */
    RB_INTERPRETED = 1 << 11,     /* `run` is slow on the host, so a GPU's batches need a graph */
    RB_CALLS_IN_ACCEPT = 1 << 12, /* `accept` makes a whole call, whose results are checked */
    RB_EQUAL_ROWS = 1 << 13,      /* takes no RB_ROWS or RB_ROW_SCAN whose last row is shorter */
    RB_NO_NEGATIVE_STRIDES = 1 << 14, /* takes no reversed view */
    RB_OPTIONAL_OUTPUTS = 1 << 15     /* writes those too, such as a norm's `mean` and `rstd` */
};

enum { RB_MOST_INPUTS = 8, RB_MOST_OUTPUTS = 4 };

/* In a case, 0 leaves the choice to the strategy. The library defines the same struct. */
#ifndef RB_LAUNCH_DEFINED
#define RB_LAUNCH_DEFINED
typedef struct rb_launch {
    int32_t block; /* threads a block */
    int32_t grid;  /* blocks */
    int32_t items; /* elements a thread takes in one step */
} rb_launch;
#endif

typedef struct rb_case {
    rb_type type;
    rb_op op;
    rb_shape shape;
    uint32_t holds;
    int64_t n;
    int64_t outputs;    /* 1, the number of rows, or n for a scan */
    int64_t row_length; /* RB_ROWS and RB_ROW_SCAN only */
    int64_t offset;     /* elements that the input starts past a 256-byte boundary */
    rb_launch launch;
    int32_t processors;         /* multiprocessors, or CPU threads */
    int32_t compute_capability; /* 90 for Hopper; 0 on the CPU */
    uint32_t size;              /* of this struct, as the driver knows it */
    const rb_tensor *tensor;    /* in its simplest form; NULL where --segments cuts the rows */
    int64_t rows;               /* the reductions or scans that a call does */
    const char *parameters;     /* this variant's: see rb_parameter() */
    void *context;              /* as `open` set it */
    const rb_tensor *given;     /* `tensor` as it was asked for */
    const char *operation;      /* its name, such as "sum" or "softmax" */
    rb_type input_types[RB_MOST_INPUTS], output_types[RB_MOST_OUTPUTS];
    int64_t output_counts[RB_MOST_OUTPUTS]; /* the first is `outputs` */
    int64_t input_bytes;                    /* that a call must read */
    const char *attributes; /* all of the operation's, sorted by name: "bins=10 key=i32" */
    int64_t bins;           /* RB_KEYED only, as is the next */
    rb_type key_type;
    /* `tensor` and `given` with the strides of a softmax's or a norm's outputs for each element.
     * Those are dense, and their axes lie in memory in the input's order. */
    const rb_tensor *written, *given_written;
    double eps;
    /* Element j of a row takes the weight at row % groups * (length / sharing) + j / sharing. Both
     * are 0 without weights. */
    int64_t groups, sharing;
} rb_case;

/* Arrives with `size` set, `launch` copied from the case and the rest zero. */
typedef struct rb_plan {
    size_t scratch_bytes;
    rb_launch launch;    /* the shape that `run` will use */
    int64_t bytes_moved; /* yardsticks only: the traffic of one call */
    uint32_t size;
} rb_plan;

/* Results in a strategy's own memory. They count in C order, and are converted to the type that is
 * due, which must not be an integer if theirs is a float. */
typedef struct rb_view {
    const void *data;
    rb_type type;
    int32_t rank;
    int64_t extents[RB_MAX_RANK];
    int64_t strides[RB_MAX_RANK]; /* in elements */
} rb_view;

/* Every pointer to data is in the back end's memory. Output and scratch start as garbage. */
typedef struct rb_call {
    const rb_case *what;
    const rb_plan *plan;
    const void *input;          /* inputs[0] */
    const int64_t *row_offsets; /* ragged shapes only: rows + 1 of them, from 0 to n */
    void *output;               /* outputs[0]: what->outputs values of rb_result_type() */
    int64_t *index;             /* outputs[1] of argmin and argmax: each index is within its row */
    void *scratch;              /* 256-byte aligned; kept from one call to the next */
    void *stream;               /* a cudaStream_t, or NULL on the CPU */
    uint32_t size;
    int32_t input_count, output_count;
    const void *const *inputs; /* in the order that the operation lists them */
    void *const *outputs;      /* each has what->output_counts[k] of what->output_types[k] */
    /* For a library that allocates its results: `run` may set one for each output, in place of
     * writing it. They keep what was last set, and their memory must last until the next call with
     * this `output`. Indices may come without their values. */
    rb_view *returned;
    int32_t is_captured; /* into a graph, so a failure only means that it can't be */
    /* RB_KEYED only: the last input, with one key for each position along the reduced axis. A
     * `histogram` has no other. */
    const void *keys;
} rb_call;

/* What `open` knows: all that is the same for every case. */
typedef struct rb_environment {
    uint32_t size;
    int32_t processors, compute_capability;
    void *stream;
    const char *parameters;
} rb_environment;

/* Each hook returns NULL for success, and otherwise a sentence that outlives the call. */
typedef struct rb_strategy {
    uint32_t abi_version;
    uint32_t size;
    const char *name; /* lower-case letters, digits and hyphens, starting with a letter */
    const char *summary;
    rb_backend backend;
    uint32_t flags;
    uint32_t types;
    uint32_t ops;
    uint32_t shapes; /* 0 means RB_BIT(RB_WHOLE) */
    /* Accepts a case and sizes its scratch, or declines it with the reason. */
    const char *(*plan)(const rb_case *what, rb_plan *plan);
    /* Optional, and not timed: set-up that a program does once for any number of calls. */
    const char *(*prepare)(const rb_call *call);
    /* Enqueues one reduction on the stream, with any reset that it needs. Never allocates. */
    const char *(*run)(const rb_call *call);
    /* Optional: the name and version of the library being measured. Called after `plan`. */
    const char *(*library)(void);
    /* Optional: names, and the whole numbers to try for each, as in "TILE=128,256 UNROLL=1..8".
     * Each combination is a variant, which is checked and timed apart. */
    const char *parameters;
    /* Optional, and not timed: makes a variant's context, such as a library's handle, before its
     * first case in a process. A reason declines all its cases. */
    const char *(*open)(const rb_environment *environment, void **context);
    /* Optional: after the last case, if `open` succeeded. */
    void (*close)(void *context);
    /* Optional, and not timed: comes before `prepare`, for a strategy that can tell only by trying
     * a call whether it takes the case. A reason declines it. */
    const char *(*accept)(const rb_call *call);
    /* Optional: operations that it takes besides those of `ops`, as in "cummax softmax". Their `op`
     * is that of the fold along a row. One with an output for each element has the shapes of
     * scans, and `histogram` is RB_KEYED, with RB_COUNT. */
    const char *operations;
} rb_strategy;

/* For `operations`. */
#define RB_NORM_OPERATIONS                                                                         \
    "softmax softmax-backward log-softmax log-softmax-backward cross-entropy "                     \
    "cross-entropy-backward cross-entropy-fused rmsnorm rmsnorm-backward layernorm "               \
    "layernorm-backward groupnorm groupnorm-backward batchnorm batchnorm-backward"

#ifdef __cplusplus
#define RB_EXPORT extern "C" __attribute__((visibility("default")))
#else
#define RB_EXPORT __attribute__((visibility("default")))
#endif

/* The build renames the symbol for each built-in strategy. */
#ifndef RB_STRATEGY_SYMBOL
#define RB_STRATEGY_SYMBOL rb_plugin_strategy
#endif
#define RB_STRATEGY RB_EXPORT const rb_strategy RB_STRATEGY_SYMBOL
#define RB_STRATEGY_HEADER .abi_version = RB_ABI_VERSION, .size = sizeof(rb_strategy)

/* In place of RB_STRATEGY, for a plug-in with several: RB_STRATEGIES(&first, &second); */
#define RB_STRATEGIES(...)                                                                         \
    RB_EXPORT const rb_strategy *const rb_plugin_strategies[] = {__VA_ARGS__, NULL}

/* A value out of a variant's parameters, such as "TILE=128 UNROLL=4"; -1 if it has no such name.
 * It calls nothing, so that this header brings no library's names into a strategy. */
static inline int64_t rb_parameter(const char *parameters, const char *name) {
    for (const char *at = parameters; *at; at += *at == ' ') {
        const char *wanted = name;
        for (; *wanted && *wanted == *at; wanted++) {
            at++;
        }
        const int is_it = !*wanted && *at == '=';
        int64_t value = 0;
        for (at += is_it; *at && *at != ' '; at++) {
            value = is_it ? 10 * value + (*at - '0') : 0;
        }
        if (is_it) {
            return value;
        }
    }
    return -1;
}

#endif
