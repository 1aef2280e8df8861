#include "table/read/marks.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A spreadsheet may leave 5.9e-08 as text, so its mark says nothing of the others'. */
static bool shows_mark(const char *text, const rb_real *real) {
    return real->mark && !strpbrk(text, "eE");
}

/* True once a number shows it for sure. Until then, one that reads two ways is a fraction. */
static bool find_mark_in_row(const rb_header *header, const rb_record *record, char *decimal) {
    RB_EACH_AT(place, *header) {
        const char *text = rb_record_cell(record, place->cell);
        rb_real real;
        if (place->column->kind != RB_CELL_REAL || rb_read_real(text, &real) ||
            !shows_mark(text, &real)) {
            continue;
        }
        if (!real.reads_two_ways || !*decimal) {
            *decimal = real.mark;
        }
        if (!real.reads_two_ways) {
            return true;
        }
    }
    return false;
}

rb_marks rb_find_marks(const rb_header *header, const char *start, const char *limit) {
    rb_marks marks = {0};
    rb_record record = {0};
    rb_header next = {0};
    const rb_placed_column *n = rb_header_column(header, "n");
    for (const char *at = start, *end; n && at < limit; at = end) {
        if (rb_record_split(&record, at, limit, header->separator) ||
            find_mark_in_row(header, &record, &marks.decimal)) {
            break;
        }
        end = record.end;
        /* A file that is joined to this one may have another mark. */
        if (!isdigit((uint8_t)*rb_record_cell(&record, n->cell)) &&
            rb_header_find(&next, &record, at, limit)) {
            break;
        }
    }
    free(next.items);
    rb_record_free(&record);
    return marks;
}

static void note(char doubtful[16], const char *text) {
    if (!*doubtful) {
        snprintf(doubtful, 16, "%s", text);
    }
}

static double value_of(const rb_marks *marks, const rb_real *real) {
    const bool is_thousands =
        real->reads_two_ways && marks->decimal && real->mark != marks->decimal;
    return is_thousands ? round(1000 * real->value) : real->value;
}

const char *rb_read_marked_real(rb_marks *marks, const char *text, double *value) {
    rb_real real;
    const char *fault = rb_read_real(text, &real);
    if (!fault && real.reads_two_ways) {
        note(marks->doubtful_real, text);
    } else if (!fault && real.mark != marks->decimal && shows_mark(text, &real)) {
        marks->has_other_decimal = true;
    }
    *value = value_of(marks, &real);
    return fault;
}

const char *rb_read_marked_integer(rb_marks *marks, const char *text, int64_t *value) {
    const char *fault = rb_read_integer(text, value);
    rb_real real;
    if (fault && marks->decimal && !rb_read_real(text, &real) && real.reads_two_ways) {
        note(marks->doubtful_integer, text);
        *value = (int64_t)value_of(marks, &real);
        return NULL;
    }
    /* In 1.024 and 1.048.576 it can only be a separator. */
    const char *mark = marks->decimal ? strchr(text, marks->decimal) : NULL;
    marks->groups_with_decimal |= mark && mark[1 + strspn(mark + 1, "0")] && !strpbrk(mark, "eE");
    return fault;
}

bool rb_check_marks(const rb_marks *marks, rb_error *error) {
    const bool spoils_integers = marks->has_other_decimal || marks->groups_with_decimal;
    const char *doubtful = marks->has_other_decimal && *marks->doubtful_real ? marks->doubtful_real
                           : spoils_integers ? marks->doubtful_integer
                                             : "";
    return !*doubtful || rb_error_set(error,
                                      "numbers have both points and commas, so '%s' reads two "
                                      "ways; save the file without thousands separators",
                                      doubtful);
}
