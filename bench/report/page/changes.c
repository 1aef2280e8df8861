/* Finds the files that repeat a sweep, and gives the gate's verdicts on the latest two. */
#include "analyze/cases/case.h"
#include "analyze/cases/timestamp.h"
#include "analyze/gate/formats.h"
#include "report/page/document.h"
#include "support/paths.h"

/* It has no cases if the files can't be compared. */
static rb_comparison compare(const rb_file *base, const rb_file *new) {
    rb_comparison comparison;
    rb_error error;
    const rb_compare_options options = {.threshold = RB_DEFAULT_THRESHOLD};
    return rb_compare(base->rows, new->rows, options, &comparison, &error) ? comparison
                                                                           : (rb_comparison){0};
}

/* Different suites of one build share a few cases by chance. A repeat shares most of them, or most
 * of the smaller file's if it is of another build. */
static bool repeats(const rb_file *base, const rb_file *new) {
    const size_t mark = rb_arena_mark();
    const rb_comparison comparison = compare(base, new);
    rb_arena_release(mark);
    const size_t missing = comparison.verdicts[RB_VERDICT_MISSING];
    const size_t added = comparison.verdicts[RB_VERDICT_NEW];
    const size_t common = comparison.count - missing - added;
    const rb_row *a = base->rows.items, *b = new->rows.items;
    const bool same_build = strcmp(a->commit, b->commit) == 0 && strcmp(a->label, b->label) == 0;
    return common > missing + added ||
           (!same_build && common > 4 * (missing < added ? missing : added));
}

static void write_verdicts(FILE *body, const rb_runs *runs) {
    const size_t base = runs->count - 2, new = runs->count - 1;
    const rb_comparison comparison = compare(&runs->items[base], &runs->items[new]);
    RB_HTML(body,
            "<p class=\"{}\">From {} ({}) to {} ({}), the gate <b>{}</b>: {}.<small>{}</small>",
            rb_comparison_passes(&comparison) ? "headline" : "alarm", runs->names.items[base],
            rb_file_name(runs->items[base].path), runs->names.items[new],
            rb_file_name(runs->items[new].path),
            comparison.failures    ? "fails"
            : comparison.undecided ? "is undecided"
                                   : "passes",
            rb_verdict_counts_text(&comparison), comparison.undecided ? comparison.undecided : "");
    RB_EACH_AT(change, comparison.changes) {
        RB_HTML(body, "<small>{}: from {} to {}</small>", change->column, change->before,
                change->after);
    }
    fputs("</p>\n", body);
    const size_t changed = comparison.count - comparison.verdicts[RB_VERDICT_SAME];
    if (changed > 0) {
        rb_start_table(body, "", "",
                       RB_STRINGS("Verdict", "Case", "Change of time, and its interval"));
        for (size_t i = 0; i < changed && i < RB_MOST_CHANGES; i++) {
            const rb_compared_case *item = &comparison.items[i];
            RB_HTML(body,
                    "<tr><td class=\"status {}\">{}</td><td>{}<small>{}</small></td>"
                    "<td class=\"tight\">{}<small>{}</small></td></tr>\n",
                    item->fails ? "bad" : "", rb_verdict_names[item->verdict],
                    rb_case_name(rb_compared_row(item)), rb_explain_verdict(item),
                    rb_change_text(item->ratio.value), rb_interval_text(item->ratio));
        }
        fputs("</table>\n", body);
    }
    if (changed > RB_MOST_CHANGES) {
        fprintf(body,
                "<p class=\"aside\"><code>reducebench compare</code> lists the other %zu.</p>\n",
                changed - RB_MOST_CHANGES);
    }
}

static int by_age(const void *first, const void *second) {
    const rb_row *a = ((const rb_file *)first)->rows.items,
                 *b = ((const rb_file *)second)->rows.items;
    const int order = rb_timestamp_order(a->timestamp, b->timestamp);
    return order ? order : RB_ORDER(a, b);
}

/* By label or commit, numbered where that does not tell them apart. */
static void name_runs(rb_runs *runs) {
    bool distinct = true;
    for (size_t i = 0; i < runs->count; i++) {
        const rb_row *row = runs->items[i].rows.items;
        const char *name = rb_shortened(RB_BODY, 200,
                                        *row->label    ? row->label
                                        : *row->commit ? row->commit
                                                       : "run");
        distinct &= !rb_is_listed(runs->names, name);
        RB_ADD(&runs->names, name);
    }
    for (size_t i = 0; i < runs->count && !distinct; i++) {
        runs->names.items[i] = rb_text("%zu: %s", i + 1, runs->names.items[i]);
    }
}

void rb_write_changes(rb_document *document) {
    rb_files files = {0};
    RB_EACH_AT(file, document->files) {
        if (file->rows.count > 0) {
            RB_ADD(&files, *file);
        }
    }
    RB_SORT(files, by_age);
    for (size_t number = 0; files.count > 1;) {
        rb_runs runs = {.number = number};
        rb_files rest = {0};
        RB_EACH_AT(file, files) {
            if (runs.count == 0 || repeats(&runs.items[runs.count - 1], file)) {
                RB_ADD(&runs, *file);
            } else {
                RB_ADD(&rest, *file);
            }
        }
        files = rest;
        if (runs.count > 1) {
            number++;
            name_runs(&runs);
            write_verdicts(rb_section_body(document), &runs);
            rb_add_commits_figure(&document->figures, &runs);
            rb_publish_figures(document);
        }
        if (runs.count > 2) {
            rb_write_history(document, &runs);
        }
    }
}
