/* A history for people and for programs. */
#include "analyze/history/history.h"

#include "analyze/cases/case.h"
#include "analyze/cases/doubt.h"
#include "analyze/cases/setup.h"
#include "analyze/output.h"
#include "analyze/stats/ratio.h"

/* One run at a level may have been disturbed. */
static bool is_confirmed(const rb_case_history *series, const rb_level_change *change) {
    return change->is_drift || (change->from > 0 && change->to + 1 < series->count);
}

static const char *run_name(const rb_case_history *series, size_t index) {
    const rb_row *row = series->items[index];
    const char *name = *row->commit ? row->commit : row->label;
    return rb_text(*name ? "%s (run %zu)" : "%srun %zu", name, index + 1);
}

/* Each starts with a semicolon. */
static const char *differences(const rb_row *before, const rb_row *after) {
    rb_strings found = {0};
    for (size_t i = 0; i < RB_SETUP_COUNT; i++) {
        const rb_setup_fact old = rb_setup_of(before, i), new = rb_setup_of(after, i);
        if (*new.value && !rb_same_setting(old.value, new.value)) {
            RB_ADD(&found, rb_text("; the %s changed to %s", new.column, new.value));
        }
    }
    return rb_join("", found);
}

static void write_change(FILE *stream, const rb_case_history *series,
                         const rb_level_change *change) {
    const rb_row *before = series->items[change->from], *after = series->items[change->to];
    const char *from = run_name(series, change->from), *to = run_name(series, change->to);
    rb_write_line(stream, "  %-5s %7s  %s to %s, %s%s%s%s", change->is_drift ? "drift" : "step",
                  rb_change_text(change->after_us / change->before_us),
                  rb_time_text(change->before_us).text, rb_time_text(change->after_us).text,
                  change->is_drift ? rb_text("from %s to %s", from, to)
                                   : rb_text("at %s, after %s", to, from),
                  differences(before, after),
                  rb_row_doubt(after) ? rb_wrapped("; now: ", rb_row_doubt(after), "")
                                      : rb_wrapped("; before: ", rb_row_doubt(before), ""),
                  is_confirmed(series, change) ? "" : "; only one run shows it");
}

static const char *place_of(const char *preposition, const rb_row *row) {
    return !row ? ""
                : rb_wrapped(preposition,
                             *row->commit      ? row->commit
                             : *row->label     ? row->label
                             : *row->timestamp ? row->timestamp
                                               : row->run,
                             "");
}

static void write_findings(FILE *stream, rb_history_findings findings) {
    const size_t standing = rb_open_findings(findings);
    fprintf(stream, "FINDINGS: %zu still standing, %zu over\n", standing,
            findings.count - standing);
    for (int over = 0; over < 2; over++) {
        RB_EACH_AT(item, findings) {
            if ((item->until != NULL) == over) {
                const size_t mark = rb_arena_mark();
                rb_write_line(stream, "  %-9s %s on %s: %s%s%s%s%s", over ? "over" : "standing",
                              rb_case_name(item->row), item->row->device, item->what,
                              place_of(" at ", item->at), place_of(", after ", item->after),
                              place_of(", until ", item->until),
                              item->after && item->at == item->row
                                  ? differences(item->after, item->row)
                                  : "");
                rb_arena_release(mark);
            }
        }
    }
    fputc('\n', stream);
}

void rb_write_history_text(FILE *stream, const rb_history *history) {
    if (history->partial) {
        fputs("A run " RB_PARTIAL_TEXT "\n", stream);
    }
    if (history->findings.count) {
        write_findings(stream, history->findings);
    }
    size_t changed = 0;
    size_t runs = 0;
    RB_EACH_AT(series, *history) {
        changed += series->changes.count > 0;
        runs = series->count > runs ? series->count : runs;
    }
    fprintf(stream, "%zu of %zu cases changed over %zu runs\n", changed, history->count, runs);
    for (size_t i = 0, mark = rb_arena_mark(); i < history->count; i++, rb_arena_release(mark)) {
        const rb_case_history *series = &history->items[i];
        const rb_row *row = series->items[0];
        if (series->changes.count > 0) {
            fputc('\n', stream);
            rb_write_line(stream, "%s on %s%s", rb_case_name(row), row->device,
                          row->status == RB_LIMIT ? " (a yardstick: the machine changed)" : "");
        }
        RB_EACH_AT(change, series->changes) {
            write_change(stream, series, change);
        }
    }
}

static json_t *run_json(const rb_row *row) {
    return row ? json_pack("{ss ss ss ss sb}", "commit", row->commit, "label", row->label, "run",
                           row->run, "timestamp", row->timestamp, "partial", row->partial == RB_YES)
               : json_null();
}

static json_t *level_json(const rb_row *row, double level_us) {
    json_t *value = run_json(row);
    json_object_update_new(value, json_pack("{so ss ss ss?}", "level_us", rb_json_number(level_us),
                                            "build", row->build, "compile_flags",
                                            row->compile_flags, "doubt", rb_row_doubt(row)));
    return value;
}

static json_t *finding_json(const rb_history_finding *finding) {
    return json_pack("{ss ss ss so so so}", "key", rb_case_key(finding->row), "device",
                     finding->row->device, "what", finding->what, "after", run_json(finding->after),
                     "at", run_json(finding->at), "until", run_json(finding->until));
}

static json_t *series_json(const rb_case_history *series) {
    json_t *changes = json_array();
    RB_EACH_AT(change, series->changes) {
        json_array_append_new(
            changes, json_pack("{ss so sb so so}", "kind", change->is_drift ? "drift" : "step",
                               "ratio", rb_json_number(change->after_us / change->before_us),
                               "confirmed", is_confirmed(series, change), "from",
                               level_json(series->items[change->from], change->before_us), "to",
                               level_json(series->items[change->to], change->after_us)));
    }
    const rb_row *row = series->items[0];
    return json_pack("{ss ss sb sI so}", "key", rb_case_key(row), "device", row->device,
                     "yardstick", row->status == RB_LIMIT, "runs", (json_int_t)series->count,
                     "changes", changes);
}

void rb_write_history_json(FILE *stream, const rb_history *history) {
    const size_t mark = rb_arena_mark();
    fprintf(stream, "{\"partial\": %s, \"findings\": [", history->partial ? "true" : "false");
    for (size_t i = 0; i < history->findings.count; i++, rb_arena_release(mark)) {
        fputs(rb_json_separator(i), stream);
        rb_write_json(stream, finding_json(&history->findings.items[i]));
    }
    fputs("],\n\"cases\": [", stream);
    for (size_t i = 0; i < history->count; i++, rb_arena_release(mark)) {
        fputs(rb_json_separator(i), stream);
        rb_write_json(stream, series_json(&history->items[i]));
    }
    fputs("\n]}\n", stream);
}
