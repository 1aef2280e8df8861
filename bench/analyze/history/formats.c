#include "analyze/history/formats.h"

#include "analyze/cases/case.h"
#include "analyze/cases/doubt.h"
#include "analyze/cases/setup.h"
#include "analyze/output.h"
#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

/* One run at a level may have been disturbed. */
static bool is_confirmed(const rb_case_history *series, const rb_level_change *change) {
    return change->is_drift || (change->from > 0 && change->to + 1 < series->count);
}

static void write_run(FILE *stream, const rb_case_history *series, size_t index) {
    const rb_row *row = series->items[index];
    const char *name = *row->commit ? row->commit : row->label;
    rb_write_plain(stream, name);
    fprintf(stream, *name ? " (run %zu)" : "run %zu", index + 1);
}

static void write_differences(FILE *stream, const rb_row *before, const rb_row *after) {
    for (size_t i = 0; i < RB_SETUP_COUNT; i++) {
        const rb_setup_fact old = rb_setup_of(before, i), new = rb_setup_of(after, i);
        if (*new.value && !rb_same_setting(old.value, new.value)) {
            fprintf(stream, "; the %s changed to ", new.column);
            rb_write_plain(stream, new.value);
        }
    }
}

static void write_change(FILE *stream, const rb_case_history *series,
                         const rb_level_change *change) {
    const rb_row *before = series->items[change->from];
    const rb_row *after = series->items[change->to];
    fprintf(stream, "  %-5s %7s  %s to %s, %s ", change->is_drift ? "drift" : "step",
            rb_change_text(change->after_us / change->before_us).text,
            rb_time_text(change->before_us).text, rb_time_text(change->after_us).text,
            change->is_drift ? "from" : "at");
    write_run(stream, series, change->is_drift ? change->from : change->to);
    fputs(change->is_drift ? " to " : ", after ", stream);
    write_run(stream, series, change->is_drift ? change->to : change->from);
    write_differences(stream, before, after);
    if (rb_row_doubt(before) || rb_row_doubt(after)) {
        fprintf(stream, "; %s: %s", rb_row_doubt(after) ? "now" : "before",
                rb_row_doubt(rb_row_doubt(after) ? after : before));
    }
    fputs(is_confirmed(series, change) ? "\n" : "; only one run shows it\n", stream);
}

static void write_case(FILE *stream, const rb_row *row) {
    char *name = rb_case_name(row);
    rb_write_plain(stream, name);
    fputs(" on ", stream);
    rb_write_plain(stream, row->device);
    free(name);
}

static void write_place(FILE *stream, const char *preposition, const rb_row *row) {
    const char *const names[] = {row->commit, row->label, row->timestamp, row->run};
    for (size_t i = 0; i < RB_COUNT(names); i++) {
        if (*names[i]) {
            fputs(preposition, stream);
            rb_write_plain(stream, names[i]);
            return;
        }
    }
}

static void write_findings(FILE *stream, rb_history_findings findings) {
    const size_t standing = rb_open_findings(findings);
    fprintf(stream, "FINDINGS: %zu still standing, %zu over\n", standing,
            findings.count - standing);
    for (int over = 0; over < 2; over++) {
        for (const rb_history_finding *item = findings.items;
             item < findings.items + findings.count; item++) {
            if ((item->until != NULL) != over) {
                continue;
            }
            fputs(over ? "  over      " : "  standing  ", stream);
            write_case(stream, item->row);
            fprintf(stream, ": %s", item->what);
            write_place(stream, " at ", item->at);
            if (item->after) {
                write_place(stream, ", after ", item->after);
            }
            if (item->until) {
                write_place(stream, ", until ", item->until);
            }
            if (item->after && item->at == item->row) {
                write_differences(stream, item->after, item->row);
            }
            fputc('\n', stream);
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
    for (size_t i = 0; i < history->count; i++) {
        changed += history->items[i].changes.count > 0;
        runs = history->items[i].count > runs ? history->items[i].count : runs;
    }
    fprintf(stream, "%zu of %zu cases changed over %zu runs\n", changed, history->count, runs);
    for (size_t i = 0; i < history->count; i++) {
        const rb_case_history *series = &history->items[i];
        if (series->changes.count == 0) {
            continue;
        }
        fputc('\n', stream);
        write_case(stream, series->items[0]);
        fputs(series->items[0]->status == RB_LIMIT ? " (a yardstick: the machine changed)\n" : "\n",
              stream);
        for (size_t j = 0; j < series->changes.count; j++) {
            write_change(stream, series, &series->changes.items[j]);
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
    char *key = rb_case_key(finding->row);
    json_t *value = json_pack("{ss ss ss so so so}", "key", key, "device", finding->row->device,
                              "what", finding->what, "after", run_json(finding->after), "at",
                              run_json(finding->at), "until", run_json(finding->until));
    free(key);
    return value;
}

static json_t *series_json(const rb_case_history *series) {
    json_t *changes = json_array();
    for (size_t i = 0; i < series->changes.count; i++) {
        const rb_level_change *change = &series->changes.items[i];
        json_array_append_new(
            changes, json_pack("{ss so sb so so}", "kind", change->is_drift ? "drift" : "step",
                               "ratio", rb_json_number(change->after_us / change->before_us),
                               "confirmed", is_confirmed(series, change), "from",
                               level_json(series->items[change->from], change->before_us), "to",
                               level_json(series->items[change->to], change->after_us)));
    }
    const rb_row *row = series->items[0];
    char *key = rb_case_key(row);
    json_t *value =
        json_pack("{ss ss sb sI so}", "key", key, "device", row->device, "yardstick",
                  row->status == RB_LIMIT, "runs", (json_int_t)series->count, "changes", changes);
    free(key);
    return value;
}

void rb_write_history_json(FILE *stream, const rb_history *history) {
    fprintf(stream, "{\"partial\": %s, \"findings\": [", history->partial ? "true" : "false");
    for (size_t i = 0; i < history->findings.count; i++) {
        rb_write_json_item(stream, i, finding_json(&history->findings.items[i]));
    }
    fputs("],\n\"cases\": [", stream);
    for (size_t i = 0; i < history->count; i++) {
        rb_write_json_item(stream, i, series_json(&history->items[i]));
    }
    fputs("\n]}\n", stream);
}
