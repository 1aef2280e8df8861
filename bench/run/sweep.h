/* The cases of a run, and what has been learnt of each. */
#pragma once

#include "cases/request.h"
#include "check/verdict.h"
#include "measure/modes.h"

/* What holds in every mode. It has no pointers, so a worker can send it. */
typedef struct rb_outcome {
    rb_status status;
    char note[256], library[64];
    char uncaptured[192]; /* why it skips the modes that need a graph */
    bool is_refused;      /* skipped, as a variant that does not launch */
    bool has_own_precision;
    rb_verdict worst;
    bool judged, repeatable;
    bool proved; /* until then a time is not reported */
    int rounds;
    double call_s; /* the quickest call on the host's clock, to plan sampling by */
    int64_t bytes, scratch_bytes;
    rb_launch used;
} rb_outcome;

/* One mode's times, kept by the supervisor. */
typedef struct rb_series {
    double *items; /* each round's median */
    size_t count;
    int64_t samples, throttled;
    double lowest_mhz;
    bool is_throttled, is_unhidden, is_skipped;
} rb_series;

/* See search.h. */
typedef enum rb_search_state {
    RB_NOT_SEARCHED,
    RB_UNTRIED,
    RB_SEARCHING,
    RB_DROPPED,
    RB_FINALIST
} rb_search_state;

typedef struct rb_sweep_case {
    const rb_entry *entry;
    rb_launch launch;
    size_t input;
    size_t lead;    /* the case with this strategy's first launch shape on the input */
    bool is_hidden; /* measured only to find the ceiling, so it has no rows */
    rb_search_state search;
    bool is_paused;       /* it sits out the current rounds */
    bool has_stale_times; /* which the next ones replace */
    rb_outcome outcome;
    rb_series series[RB_MODE_COUNT];
} rb_sweep_case;

typedef struct rb_sweep_input {
    rb_problem problem;
    const rb_operation *operation;
    const rb_segment *segment;
    rb_key_source keys;
    const char *data;
    size_t first_case, end_case;
} rb_sweep_input;

typedef struct rb_sweep {
    const rb_request *request;
    rb_numbers data, modes;
    int rounds;
    double search_s;   /* 0 to measure every case in full */
    double budget_s;   /* for one case in one mode, over all rounds */
    bool profile;      /* one call a case, checked but not timed */
    int shard, shards; /* from 1 */
    bool is_sharded;   /* also for 1/1, which `merge` must accept */
    int round;         /* the one under way, from 0 */
    size_t worker;     /* whose turn it is in that round */
    struct {
        rb_sweep_input *items;
        size_t count;
    } inputs;
    struct {
        rb_sweep_case *items;
        size_t count;
    } cases;
} rb_sweep;

void rb_sweep_free(rb_sweep *sweep);

/* A case that is so slow gets one sample, in one round. */
bool rb_outlasts_budget(const rb_sweep *sweep, const rb_outcome *outcome);

/* Whether the current round still has to measure it, in any worker. */
bool rb_case_lacks_round(const rb_sweep *sweep, const rb_sweep_case *one);

/* Whether it belongs to the current worker; and whether that has yet to measure or to prove it. */
bool rb_case_is_own(const rb_sweep *sweep, const rb_sweep_case *one);
bool rb_case_is_due(const rb_sweep *sweep, const rb_sweep_case *one);
bool rb_case_awaits_proof(const rb_sweep *sweep, const rb_sweep_case *one);

/* The median over the rounds; NaN for a case with no time to report. */
double rb_case_time_us(const rb_sweep_case *one, rb_mode mode);

/* A disturbance only ever adds time. NaN if there is no round. */
double rb_quickest_round_us(const rb_series *series);

/* A strategy's cases on an input lie together, whatever their settings. Gives the next case. */
size_t rb_end_of_strategy(const rb_sweep *sweep, size_t first);

/* After the rounds. Where no variant launches, the fault is not in the settings. */
void rb_blame_where_none_launches(const rb_sweep *sweep);

/* Roughly in proportion to the time that a round of one case takes. */
double rb_case_cost(const rb_sweep_input *input);
