#include "analyze/history/findings.h"

#include "analyze/cases/case.h"
#include "analyze/cases/doubt.h"
#include "analyze/cases/group.h"

/* A run's successor is the next that repeats any of its cases. So a sibling shard, or a run on
 * another device, makes no case vanish. */
typedef struct timeline {
    const rb_row *rows;
    size_t *run_of;           /* by row */
    rb_dated_row *successors; /* by run: one of its successor's rows, if it has one */
} timeline;

static size_t run_of(const timeline *line, const rb_row *row) {
    return line->run_of[row - line->rows];
}

static timeline timeline_of(rb_rows rows, const rb_dated_row *dated) {
    const size_t count = rows.count;
    const rb_row **sorted = rb_sorted_rows(rows, rb_run_order).items;
    timeline line = {rows.items, rb_arena_allocate(count, sizeof *line.run_of)};
    size_t last = 0;
    for (size_t i = 0; i < count; i++) {
        last += i > 0 && rb_run_order(sorted[i - 1], sorted[i]) != 0;
        line.run_of[sorted[i] - rows.items] = last;
    }
    line.successors = rb_arena_allocate(last + 1, sizeof *line.successors);
    for (size_t i = 1; i < count; i++) {
        const rb_dated_row next = dated[i];
        const size_t run = run_of(&line, dated[i - 1].row);
        rb_dated_row *known = &line.successors[run];
        const bool sooner = !known->row || next.when < known->when ||
                            (next.when == known->when && next.row < known->row);
        if (sooner && run != run_of(&line, next.row) &&
            rb_case_and_device_order(dated[i - 1].row, next.row) == 0) {
            *known = next;
        }
    }
    return line;
}

/* What the earlier runs showed of one case. */
typedef struct case_state {
    const rb_row *last, *last_verified;
    const char *finding; /* NULL while all is well */
    bool was_judged, was_ok;
} case_state;

static const char *finding_in(const case_state *past, const rb_row *row) {
    if (rb_row_is_result(row) && past->last_verified &&
        rb_inherits_failure(row, past->last_verified)) {
        return rb_row_doubt(past->last_verified);
    }
    const bool found =
        rb_status_is_finding(row->status) ||
        (rb_row_is_result(row) ? rb_row_failed_battery(row) || rb_row_is_far_beyond(row) ||
                                     (row->status == RB_INACCURATE && past->was_ok)
                               : past->was_judged);
    return found ? rb_row_state(row) : NULL;
}

static void move_to(rb_history_findings *findings, case_state *past, rb_history_finding next) {
    if (past->finding && next.what && strcmp(past->finding, next.what) == 0) {
        return;
    }
    if (past->finding) {
        findings->items[findings->count - 1].until = next.at;
    }
    if (next.what) {
        RB_ADD(findings, next);
    }
    past->finding = next.what;
}

rb_history_findings rb_find_findings(rb_rows rows, const rb_dated_row *dated) {
    const timeline line = timeline_of(rows, dated);
    rb_history_findings findings = {0};
    case_state past = {0};
    for (size_t i = 0; i < rows.count; i++) {
        const rb_row *row = dated[i].row;
        move_to(&findings, &past,
                (rb_history_finding){finding_in(&past, row), row, past.last, row});
        past.last = row;
        past.last_verified = *row->battery ? row : past.last_verified;
        past.was_judged |= rb_row_is_judged(row);
        past.was_ok |= row->status == RB_OK;

        const bool goes_on =
            i + 1 < rows.count && rb_case_and_device_order(row, dated[i + 1].row) == 0;
        const rb_row *successor = line.successors[run_of(&line, row)].row;
        const size_t next_run = goes_on ? run_of(&line, dated[i + 1].row) : SIZE_MAX;
        if (past.was_judged && successor && next_run != run_of(&line, successor) &&
            next_run != run_of(&line, row)) {
            move_to(&findings, &past, (rb_history_finding){"missing", row, row, successor});
        }
        past = goes_on ? past : (case_state){0};
    }
    return findings;
}

size_t rb_open_findings(rb_history_findings findings) {
    size_t open = 0;
    RB_EACH_AT(finding, findings) {
        open += !finding->until;
    }
    return open;
}
