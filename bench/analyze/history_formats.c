#include "analyze/history_formats.h"

#include "analyze/case.h"
#include "analyze/output.h"

#include <stdlib.h>
#include <string.h>

/* One run at a level may have been disturbed. */
static bool is_confirmed(const rb_series *series, const rb_level_change *change) {
    return change->is_drift || (change->from > 0 && change->to + 1 < series->count);
}

static void write_run(FILE *stream, const rb_series *series, size_t index) {
    const rb_row *row = series->items[index];
    const char *name = *row->commit ? row->commit : row->label;
    rb_write_plain(stream, name);
    fprintf(stream, *name ? " (run %zu)" : "run %zu", index + 1);
}

static void write_difference(FILE *stream, const char *what, const char *before,
                             const char *after) {
    if (strcmp(before, after) != 0) {
        fprintf(stream, "; the %s changed to ", what);
        rb_write_plain(stream, after);
    }
}

static void write_change(FILE *stream, const rb_series *series, const rb_level_change *change) {
    const rb_row *before = series->items[change->from];
    const rb_row *after = series->items[change->to];
    fprintf(stream, "  %-5s %7s  %s to %s, %s ", change->is_drift ? "drift" : "step",
            rb_change_text(change->after_us / change->before_us).text,
            rb_time_text(change->before_us).text, rb_time_text(change->after_us).text,
            change->is_drift ? "from" : "at");
    write_run(stream, series, change->is_drift ? change->from : change->to);
    fputs(change->is_drift ? " to " : ", after ", stream);
    write_run(stream, series, change->is_drift ? change->to : change->from);
    write_difference(stream, "driver", before->driver, after->driver);
    write_difference(stream, "toolkit", before->toolkit, after->toolkit);
    write_difference(stream, "library", before->library, after->library);
    fputs(is_confirmed(series, change) ? "\n" : "; only one run shows it\n", stream);
}

void rb_write_history_text(FILE *stream, const rb_history *history) {
    size_t changed = 0;
    size_t runs = 0;
    for (size_t i = 0; i < history->count; i++) {
        changed += history->items[i].changes.count > 0;
        runs = history->items[i].count > runs ? history->items[i].count : runs;
    }
    fprintf(stream, "%zu of %zu cases changed over %zu runs\n", changed, history->count, runs);
    for (size_t i = 0; i < history->count; i++) {
        const rb_series *series = &history->items[i];
        if (series->changes.count == 0) {
            continue;
        }
        char *name = rb_case_name(series->items[0]);
        fputc('\n', stream);
        rb_write_plain(stream, name);
        fputs(" on ", stream);
        rb_write_plain(stream, series->items[0]->device);
        fputs(series->items[0]->status == RB_LIMIT ? " (a yardstick: the machine changed)\n" : "\n",
              stream);
        free(name);
        for (size_t j = 0; j < series->changes.count; j++) {
            write_change(stream, series, &series->changes.items[j]);
        }
    }
}

static json_t *run_json(const rb_row *row, double level_us) {
    return json_pack("{ss ss ss ss so}", "commit", row->commit, "label", row->label, "run",
                     row->run, "timestamp", row->timestamp, "level_us", rb_json_number(level_us));
}

static json_t *series_json(const rb_series *series) {
    json_t *changes = json_array();
    for (size_t i = 0; i < series->changes.count; i++) {
        const rb_level_change *change = &series->changes.items[i];
        json_array_append_new(
            changes, json_pack("{ss so sb so so}", "kind", change->is_drift ? "drift" : "step",
                               "ratio", rb_json_number(change->after_us / change->before_us),
                               "confirmed", is_confirmed(series, change), "from",
                               run_json(series->items[change->from], change->before_us), "to",
                               run_json(series->items[change->to], change->after_us)));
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
    fputs("{\"cases\": [", stream);
    for (size_t i = 0; i < history->count; i++) {
        rb_write_json_item(stream, i, series_json(&history->items[i]));
    }
    fputs("\n]}\n", stream);
}
