/* Finds the files that repeat a sweep, and gives the gate's verdicts on the latest two. */
#include "analyze/cases/case.h"
#include "analyze/cases/timestamp.h"
#include "analyze/gate/formats.h"
#include "analyze/output.h"
#include "report/page/document.h"
#include "support/paths.h"

#include <stdlib.h>
#include <string.h>

static bool compare(const rb_run_file *base, const rb_run_file *new, rb_comparison *comparison) {
    rb_error error;
    const rb_compare_options options = {.threshold = RB_DEFAULT_THRESHOLD};
    *comparison = (rb_comparison){0};
    return rb_compare(base->rows, base->count, new->rows, new->count, options, comparison, &error);
}

static bool same_build(const rb_row *a, const rb_row *b) {
    return strcmp(a->commit, b->commit) == 0 && strcmp(a->label, b->label) == 0;
}

/* Different suites of one build share a few cases by chance. A repeat shares most of them, or most
 * of the smaller file's if it is of another build. */
static bool repeats(const rb_run_file *base, const rb_run_file *new) {
    rb_comparison comparison;
    bool found = compare(base, new, &comparison);
    if (found) {
        const size_t missing = comparison.verdicts[RB_VERDICT_MISSING];
        const size_t added = comparison.verdicts[RB_VERDICT_NEW];
        const size_t common = comparison.count - missing - added;
        found = common > missing + added || (!same_build(base->rows, new->rows) &&
                                             common > 4 * (missing < added ? missing : added));
    }
    rb_comparison_free(&comparison);
    return found;
}

static void write_case(FILE *body, const rb_compared_case *item) {
    char *name = rb_case_name(rb_compared_row(item)), *why = rb_explain_verdict(item);
    const rb_ratio ratio = item->ratio;
    const rb_phrase interval =
        rb_phrase_of("%s to %s", rb_change_text(ratio.low).text, rb_change_text(ratio.high).text);
    RB_HTML(body,
            "<tr><td class=\"status {}\">{}</td><td>{}<small>{}</small></td><td "
            "class=\"tight\">{}<small>{}</small></td></tr>\n",
            item->fails ? "bad" : "", rb_verdict_names[item->verdict], name, why,
            isnan(ratio.value) ? "" : rb_change_text(ratio.value).text,
            isnan(ratio.low) ? "" : interval.text);
    free(name);
    free(why);
}

static void write_verdicts(FILE *body, const rb_run_file *base, const rb_run_file *new) {
    rb_comparison comparison;
    compare(base, new, &comparison);
    RB_HTML(body, "<p class=\"{}\">From {} ({}) to {} ({}), the gate <b>{}</b>",
            rb_comparison_passes(&comparison) ? "headline" : "alarm", base->name.text,
            rb_file_name(base->path), new->name.text, rb_file_name(new->path),
            comparison.failures    ? "fails"
            : comparison.undecided ? "is undecided"
                                   : "passes");
    const char *separator = ":";
    for (size_t i = 0; i < RB_VERDICT_COUNT; i++) {
        if (comparison.verdicts[i] > 0) {
            fprintf(body, "%s %zu %s", separator, comparison.verdicts[i], rb_verdict_names[i]);
            separator = ",";
        }
    }
    fputc('.', body);
    if (comparison.undecided) {
        RB_HTML(body, "<small>{}</small>", comparison.undecided);
    }
    for (size_t i = 0; i < comparison.changes.count; i++) {
        const rb_setup_change *change = &comparison.changes.items[i];
        RB_HTML(body, "<small>{}: from {} to {}</small>", change->column, change->before,
                change->after);
    }
    fputs("</p>\n", body);
    const size_t changed = comparison.count - comparison.verdicts[RB_VERDICT_SAME];
    if (changed > 0) {
        fputs("<table><thead><tr><th>Verdict</th><th>Case</th><th>Change of time, and its "
              "interval</th></tr></thead>\n",
              body);
        for (size_t i = 0; i < changed && i < RB_MOST_CHANGES; i++) {
            write_case(body, &comparison.items[i]);
        }
        fputs("</table>\n", body);
    }
    if (changed > RB_MOST_CHANGES) {
        fprintf(body,
                "<p class=\"aside\"><code>reducebench compare</code> lists the other %zu.</p>\n",
                changed - RB_MOST_CHANGES);
    }
    rb_comparison_free(&comparison);
}

static int by_age(const void *first, const void *second) {
    const rb_row *a = ((const rb_run_file *)first)->rows, *b = ((const rb_run_file *)second)->rows;
    const int order = rb_timestamp_order(a->timestamp, b->timestamp);
    return order ? order : (a > b) - (a < b);
}

/* By label or commit, numbered where that does not tell them apart. */
static void name_runs(rb_run_files *runs) {
    bool distinct = true;
    for (size_t i = 0; i < runs->count; i++) {
        const rb_row *row = runs->items[i].rows;
        runs->items[i].name = rb_shortened(*row->label    ? row->label
                                           : *row->commit ? row->commit
                                                          : "run",
                                           24);
        for (size_t j = 0; j < i; j++) {
            distinct &= strcmp(runs->items[i].name.text, runs->items[j].name.text) != 0;
        }
    }
    for (size_t i = 0; i < runs->count && !distinct; i++) {
        runs->items[i].name = rb_phrase_of("%zu: %s", i + 1, runs->items[i].name.text);
    }
}

void rb_write_changes(rb_document *document) {
    const rb_report_input *input = document->input;
    rb_run_files files = {0};
    for (size_t i = 0, start = 0; i < input->paths.count; start = input->ends[i++]) {
        if (input->ends[i] > start) {
            RB_APPEND(&files, (rb_run_file){input->rows + start, input->ends[i] - start,
                                            input->paths.items[i]});
        }
    }
    RB_SORT(files, by_age);
    for (size_t first = 0, written = 0; first < files.count; first++) {
        rb_run_files runs = {0};
        for (size_t i = first; i < files.count; i++) {
            rb_run_file *file = &files.items[i];
            if (file->count > 0 &&
                (runs.count == 0 ? i == first : repeats(&runs.items[runs.count - 1], file))) {
                RB_APPEND(&runs, *file);
                file->count = 0; /* taken */
            }
        }
        if (runs.count > 1) {
            if (written++ > 0) {
                snprintf(runs.suffix.text, sizeof runs.suffix.text, "-%zu", written);
            }
            name_runs(&runs);
            write_verdicts(rb_section_body(document), &runs.items[runs.count - 2],
                           &runs.items[runs.count - 1]);
            rb_add_commits_figure(&document->figures, &runs);
            rb_publish_figures(document);
            rb_write_history(document, &runs);
        }
        free(runs.items);
    }
    free(files.items);
}
