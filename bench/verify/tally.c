#include "verify/tally.h"

#include "model/names.h"
#include "support/memory.h"

#include <inttypes.h>
#include <stdlib.h>

/* In the order of the RB_HOLDS_ bits, then of the forms, then of classes_of(). */
enum { VALUE_CLASSES = 6, FORM_CLASSES = RB_KEYED + 1 };
static const char *const class_names[] = {"negative values",
                                          "NaN",
                                          "infinities",
                                          "subnormals",
                                          "empty rows",
                                          "huge or tiny values",
                                          "whole arrays",
                                          "rows",
                                          "ragged rows",
                                          "whole scans",
                                          "scans of rows",
                                          "scans of ragged rows",
                                          "outer axes",
                                          "scans along outer axes",
                                          "keys",
                                          "odd lengths",
                                          "round lengths",
                                          "rows longer than 256",
                                          "rows longer than 65536",
                                          "more than 65535 rows",
                                          "a batch of one row",
                                          "a shorter last row",
                                          "misaligned starts",
                                          "permuted views",
                                          "views with gaps",
                                          "reversed views",
                                          "broadcast views",
                                          "more than 2^20 elements",
                                          "more than 2^31 elements",
                                          "more than 2^32 elements",
                                          "keys outside the bins",
                                          "unsorted keys"};

/* A formula is no scan, though its outputs may have the shape of one. */
static rb_shape form_of(const rb_problem *problem) {
    const rb_shape form = problem->shape.form;
    if (!problem->operation->formula || !problem->shape.scans) {
        return form;
    }
    return form == RB_AXIS_SCAN ? RB_AXES : form - RB_SCAN + RB_WHOLE;
}

static uint32_t classes_of(const rb_problem *problem, uint32_t holds) {
    const rb_geometry *shape = &problem->shape;
    const int64_t length = rb_shape_longest_row(shape);
    const bool has_gaps = shape->span > shape->n;
    const bool is_view = !rb_shape_is_contiguous(shape) && rb_order_of(&shape->given) != RB_C_ORDER;
    const bool is_reversed = is_view && rb_shape_is_reversed(shape);
    const bool is_one_row = rb_form_among(shape, 0) != shape->form;
    const bool is_in[] = {length > 1 && length % 2,
                          length > 0 && length % 32 == 0,
                          length > 256,
                          length > 65536,
                          shape->rows > 65535,
                          is_one_row,
                          rb_shape_has_short_last_row(shape),
                          problem->offset > 0,
                          is_view && shape->span == shape->n && !is_reversed,
                          has_gaps,
                          is_reversed,
                          rb_shape_is_broadcast(shape),
                          shape->n > 1 << 20,
                          shape->n > INT32_MAX,
                          shape->n > UINT32_MAX,
                          holds & RB_HOLDS_OUTSIDE_KEY,
                          holds & RB_HOLDS_UNSORTED_KEYS};
    _Static_assert(VALUE_CLASSES + FORM_CLASSES + RB_COUNT(is_in) == RB_COUNT(class_names),
                   "a name each");
    /* A batch of one row has a class of its own, as it may be taken for either of two forms. */
    uint32_t classes = holds & (RB_BIT(VALUE_CLASSES) - 1);
    classes |= is_one_row ? 0 : RB_BIT(VALUE_CLASSES + form_of(problem));
    for (size_t i = 0; i < RB_COUNT(is_in); i++) {
        classes |= (uint32_t)is_in[i] << (VALUE_CLASSES + FORM_CLASSES + i);
    }
    return classes;
}

/* Users' operators share the place past the last operation. */
static int place_of(const rb_operation *operation) {
    int place = 0;
    while (rb_operations[place] &&
           (operation->user || rb_operations[place]->name != operation->name)) {
        place++;
    }
    return place;
}

static const char *name_at(int place) {
    return rb_operations[place] ? rb_operations[place]->name : "your operators";
}

static void cover(rb_coverage *coverage, rb_coverage more) {
    coverage->offered |= more.offered;
    coverage->tried |= more.tried;
}

void rb_tally_input(rb_tally *tally, const rb_problem *problem, uint32_t holds, bool was_tried) {
    const uint32_t classes = classes_of(problem, holds);
    const uint32_t type = RB_BIT(problem->recipe.type);
    const int operation = place_of(problem->operation);
    cover(&tally->classes[operation], (rb_coverage){classes, was_tried ? classes : 0});
    cover(&tally->types, (rb_coverage){type, was_tried ? type : 0});
}

void rb_tally_declined(rb_tally *tally, const char *reason, int64_t count) {
    for (size_t i = 0; i < RB_MOST_REASONS; i++) {
        char *text = tally->reasons[i].text;
        if (tally->reasons[i].count == 0) {
            snprintf(text, sizeof tally->reasons[i].text, "%s", reason);
        }
        if (strncmp(text, reason, sizeof tally->reasons[i].text - 1) == 0) {
            tally->reasons[i].count += count;
            return;
        }
    }
}

void rb_add_tally(rb_tally *total, const rb_tally *part) {
    total->passed += part->passed;
    total->declined += part->declined;
    total->too_slow += part->too_slow;
    total->no_room += part->no_room;
    total->failures += part->failures;
    for (size_t i = 0; i < RB_MOST_REASONS && part->reasons[i].count; i++) {
        rb_tally_declined(total, part->reasons[i].text, part->reasons[i].count);
    }
    cover(&total->types, part->types);
    for (int operation = 0; operation < RB_TALLIED_OPERATIONS; operation++) {
        cover(&total->classes[operation], part->classes[operation]);
    }
}

/* Types, operators, and the classes that some operator never met. */
static rb_strings untried(const rb_tally *tally) {
    rb_strings names = {0};
    for (int type = 0; type < RB_TYPE_COUNT; type++) {
        if (tally->types.offered & ~tally->types.tried & RB_BIT(type)) {
            RB_APPEND(&names, rb_type_names[type]);
        }
    }
    uint32_t classes = 0;
    for (int operation = 0; operation < RB_TALLIED_OPERATIONS; operation++) {
        const rb_coverage *coverage = &tally->classes[operation];
        if (coverage->tried) {
            classes |= coverage->offered & ~coverage->tried;
        } else if (coverage->offered) {
            RB_APPEND(&names, name_at(operation));
        }
    }
    for (size_t i = 0; i < RB_COUNT(class_names); i++) {
        if (classes & RB_BIT(i)) {
            RB_APPEND(&names, class_names[i]);
        }
    }
    return names;
}

bool rb_has_untried_class(const rb_tally *tally) {
    const rb_strings names = untried(tally);
    free((void *)names.items);
    return names.count > 0;
}

static const char *outcome_of(const rb_tally *tally) {
    if (tally->failures || !tally->passed) {
        return tally->failures ? "FAILED" : "untried";
    }
    return rb_has_untried_class(tally) ? "partial" : "passed";
}

static void print_count(FILE *stream, int64_t count, const char *what) {
    if (count) {
        fprintf(stream, ", %" PRId64 " %s", count, what);
    }
}

void rb_print_tally(FILE *stream, const char *title, const rb_tally *tally, bool quick) {
    fprintf(stream, "%-8s %-28s %" PRId64 " cases right", outcome_of(tally), title, tally->passed);
    print_count(stream, tally->declined, "declined");
    print_count(stream, tally->too_slow, "too slow to try");
    print_count(stream, tally->no_room, "too large for memory");
    fputs(quick ? " (quick battery: no 32-bit index can show)\n" : "\n", stream);
    if (tally->failures) {
        return;
    }
    int64_t unexplained = tally->declined;
    for (size_t i = 0; i < RB_MOST_REASONS && tally->reasons[i].count; i++) {
        fprintf(stream, "%8s declined %" PRId64 ": %s\n", "", tally->reasons[i].count,
                tally->reasons[i].text);
        unexplained -= tally->reasons[i].count;
    }
    if (unexplained) {
        fprintf(stream, "%8s declined %" PRId64 " for other reasons\n", "", unexplained);
    }
    const rb_strings names = untried(tally);
    for (size_t i = 0; i < names.count && tally->passed; i++) {
        fprintf(stream, "%s%s%s", i ? ", " : "         not tried: ", names.items[i],
                i + 1 < names.count ? "" : "\n");
    }
    free((void *)names.items);
}
