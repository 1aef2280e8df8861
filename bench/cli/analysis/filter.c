#include "cli/analysis/filter.h"

#include "analyze/cases/group.h"
#include "cases/case_file.h"
#include "model/names.h"
#include "model/shape_text.h"
#include "model/sizes.h"
#include "options/lists.h"
#include "support/output_file.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_VALUES_SHOWN = 12 };

typedef struct value_text {
    char text[256];
} value_text;

typedef struct rb_condition condition;

/* The row's value, spelled as the words are. NULL if the option has no say over the row. */
typedef const char *value_reader(const condition *self, const rb_row *row, value_text *room);
typedef bool word_test(const char *word, const char *value, const rb_row *row);
typedef void word_reader(rb_strings *words, const char *option, const char *text);

struct rb_condition {
    const char *option, *text;
    word_reader *read;
    value_reader *value_of;
    word_test *matches;
    size_t field;          /* of a row, for the readers that take any */
    const char *parameter; /* its name, for --param */
    rb_strings words;
};

static const char *text_cell(const condition *self, const rb_row *row, value_text *room) {
    (void)room;
    return *(const char *const *)((const char *)row + self->field);
}

static const char *strategy_cell(const condition *self, const rb_row *row, value_text *room) {
    return row->status == RB_LIMIT ? NULL : text_cell(self, row, room);
}

static const char *launch_cell(const condition *self, const rb_row *row, value_text *room) {
    const char *cell = text_cell(self, row, room);
    return *cell && row->status != RB_LIMIT ? cell : NULL;
}

static const char *count_cell(const condition *self, const rb_row *row, value_text *room) {
    snprintf(room->text, sizeof room->text, "%" PRId64,
             *(const int64_t *)((const char *)row + self->field));
    return room->text;
}

static const char *parameter_value(const condition *self, const rb_row *row, value_text *room) {
    snprintf(room->text, sizeof room->text, "%s", rb_parameter_value(row, self->parameter).text);
    return *room->text ? room->text : NULL;
}

/* A whole array has the shape n and the axis 0. Rows from --segments have neither. */
static const char *shape_value(const condition *self, const rb_row *row, value_text *room) {
    return rb_row_is_tensor(row) ? row->shape : *row->segment ? "" : count_cell(self, row, room);
}

static const char *axes_value(const condition *self, const rb_row *row, value_text *room) {
    (void)self, (void)room;
    return rb_row_is_tensor(row) ? row->axes : *row->segment ? "" : "0";
}

static const char *case_value(const condition *self, const rb_row *row, value_text *room) {
    value_text shape;
    snprintf(room->text, sizeof room->text, "%.40s %.40s %.100s %.40s", row->op, row->type,
             shape_value(self, row, &shape), axes_value(self, row, room));
    return room->text;
}

static bool is_equal(const char *word, const char *value, const rb_row *row) {
    (void)row;
    return strcmp(word, value) == 0;
}

static bool is_name(const char *word, const char *value, const rb_row *row) {
    (void)row;
    return strcasecmp(word, value) == 0;
}

static bool is_glob_of(const char *word, const char *value, const rb_row *row) {
    return is_equal(word, value, row) || fnmatch(word, value, FNM_CASEFOLD) == 0 ||
           strcmp(word, "all") == 0;
}

static bool is_part_of(const char *word, const char *value, const rb_row *row) {
    (void)row;
    return strcasestr(value, word) != NULL;
}

static bool is_shape(const char *word, const char *value, const rb_row *row) {
    return *word ? strcmp(word, value) == 0 : !rb_row_is_tensor(row);
}

/* -1 is another axis in each shape, so the word is read for each row. */
static bool are_axes(const char *word, const char *value, const rb_row *row) {
    rb_tensor tensor = rb_flat_tensor(row->n);
    rb_axis_numbers numbers;
    rb_error error;
    return (!rb_row_is_tensor(row) || rb_parse_shape(row->shape, &tensor, &error)) &&
           rb_parse_axes(word, &numbers, &error) && rb_choose_axes(&tensor, &numbers, &error) &&
           strcmp(rb_axes_text(&tensor, " ").text, value) == 0;
}

/* Positive if the row's input is larger than a size such as 2^20 or 128MiB. */
static double excess_over(const char *size, const rb_row *row) {
    const double limit = (double)rb_read_count(&size);
    return (*size ? rb_input_bytes(row) : (double)row->n) - limit;
}

static bool is_above(const char *word, const char *value, const rb_row *row) {
    (void)value;
    return excess_over(word, row) > 0;
}

static bool is_up_to(const char *word, const char *value, const rb_row *row) {
    (void)value;
    return excess_over(word, row) <= 0;
}

static void as_it_is(rb_strings *words, const char *option, const char *text) {
    (void)option;
    RB_APPEND(words, text);
}

/* The name of a user's file may have a comma in it, so the whole text is a word too. */
static void as_names(rb_strings *words, const char *option, const char *text) {
    const rb_strings items = rb_split_list(option, *text ? text : NULL);
    for (size_t i = 0; i < items.count; i++) {
        RB_APPEND(words, items.items[i]);
    }
    rb_list_once(words, text);
    if (!*text) {
        RB_APPEND(words, text);
    }
}

static void as_types(rb_strings *words, const char *option, const char *text) {
    const rb_strings items = rb_split_list(option, text);
    for (size_t i = 0; i < items.count; i++) {
        RB_APPEND(words, rb_keep(rb_format("%s", rb_plain_name(items.items[i]).text)));
    }
}

static void add_counts(rb_strings *words, const char *prefix, rb_numbers counts, bool takes_auto) {
    for (size_t i = 0; i < counts.count; i++) {
        RB_APPEND(words, takes_auto && counts.items[i] == 0
                             ? "auto"
                             : rb_keep(rb_format("%s%" PRId64, prefix, counts.items[i])));
    }
}

static void as_counts(rb_strings *words, const char *option, const char *text) {
    add_counts(words, "", rb_parse_counts(option, text, 0, RB_LARGEST_SIZE), false);
}

static void as_launches(rb_strings *words, const char *option, const char *text) {
    add_counts(words, "", rb_parse_counts(option, text, 1, INT32_MAX), true);
}

/* Words that may be counts, such as 2^10 and ragged-1k, are taken both ways. */
static void as_names_or_counts(rb_strings *words, const char *option, const char *text) {
    as_names(words, option, text);
    for (size_t i = words->count; i-- > 0;) {
        const char *word = strcmp(words->items[i], "ragged") == 0 ? "ragged-256" : words->items[i];
        const char *prefix = strncmp(word, "ragged-", strlen("ragged-")) == 0 ? "ragged-" : "";
        rb_numbers counts = {0};
        rb_error error;
        if (!strchr(word, ',') && rb_parse_sizes(word + strlen(prefix), &counts, &error)) {
            add_counts(words, prefix, counts, false);
        }
        free(counts.items);
    }
}

static void as_limit(rb_strings *words, const char *option, const char *text) {
    const char *end = text;
    if (rb_read_count(&end) < 0 || (*end && strcmp(end, "B") != 0)) {
        rb_fail(RB_EXIT_USAGE, "--%s: '%s' is not a size; write 2^20 or 128MiB", option, text);
    }
    RB_APPEND(words, text);
}

static void as_shapes(rb_strings *words, const char *option, const char *text) {
    rb_refuse_thousands(option, text, RB_LARGEST_SIZE);
    const rb_strings items = rb_split_list(option, *text ? text : NULL);
    for (size_t i = 0; i < items.count; i++) {
        rb_tensor tensor;
        rb_error error;
        if (!rb_parse_shape(items.items[i], &tensor, &error)) {
            rb_fail(RB_EXIT_USAGE, "--%s: %s", option, error.message);
        }
        RB_APPEND(words, rb_keep(rb_format("%s", rb_shape_text(&tensor).text)));
    }
    if (!*text) {
        RB_APPEND(words, text);
    }
}

static void as_axes(rb_strings *words, const char *option, const char *text) {
    const rb_strings items = rb_split_list(option, text);
    for (size_t i = 0; i < items.count; i++) {
        rb_axis_numbers numbers;
        rb_error error;
        if (!rb_parse_axes(items.items[i], &numbers, &error)) {
            rb_fail(RB_EXIT_USAGE, "--%s: %s", option, error.message);
        }
        RB_APPEND(words, items.items[i]);
    }
}

static void as_cases(rb_strings *words, const char *option, const char *path) {
    (void)option;
    const rb_case_lines lines = rb_read_case_file(path);
    rb_protect_input(path);
    for (const rb_case_line *line = lines.items; line < lines.items + lines.count; line++) {
        RB_APPEND(words, rb_keep(rb_format("%s %s %s %s", line->op, line->type,
                                           rb_shape_text(&line->tensor).text,
                                           rb_axes_text(&line->tensor, " ").text)));
    }
}

static void add(rb_conditions *conditions, condition next, const char *list) {
    next.read(&next.words, next.option, list);
    rb_keep((void *)next.words.items);
    RB_APPEND(conditions, next);
}

rb_conditions rb_parse_filter(const rb_filter *filter) {
#define FIELD(name) offsetof(rb_row, name)
    const condition options[] = {
        {"device", filter->device, as_it_is, text_cell, is_part_of, FIELD(device)},
        {"backend", filter->backend, as_names, text_cell, is_name, FIELD(backend)},
        {"modes", filter->modes, as_names, text_cell, is_name, FIELD(mode)},
        {"types", filter->types, as_types, text_cell, is_name, FIELD(type)},
        {"ops", filter->ops, as_names, text_cell, is_name, FIELD(op)},
        {"data", filter->data, as_names, text_cell, is_name, FIELD(data)},
        {"cases", filter->cases, as_cases, case_value, is_equal, FIELD(n)},
        {"shapes", filter->shapes, as_shapes, shape_value, is_shape, FIELD(n)},
        {"axes", filter->axes, as_axes, axes_value, are_axes},
        {"segments", filter->segments, as_names_or_counts, text_cell, is_equal, FIELD(segment)},
        {"offsets", filter->offsets, as_counts, count_cell, is_equal, FIELD(offset)},
        {"sizes", filter->sizes, as_counts, count_cell, is_equal, FIELD(n)},
        {"above", filter->above, as_limit, count_cell, is_above, FIELD(n)},
        {"up-to", filter->up_to, as_limit, count_cell, is_up_to, FIELD(n)},
        {"strategies", filter->strategies, as_names, strategy_cell, is_glob_of, FIELD(strategy)},
        {"blocks", filter->blocks, as_launches, launch_cell, is_equal, FIELD(block)},
        {"grids", filter->grids, as_launches, launch_cell, is_equal, FIELD(grid)},
        {"items", filter->items, as_launches, launch_cell, is_equal, FIELD(items)},
    };
    rb_conditions conditions = {0};
    for (size_t i = 0; i < RB_COUNT(options); i++) {
        /* Within a longer list, `all` is the operator. */
        if (options[i].text &&
            !(options[i].matches == is_name && strcasecmp(options[i].text, "all") == 0)) {
            add(&conditions, options[i], options[i].text);
        }
    }
    rb_keep((void *)filter->parameters.items);
    for (size_t i = 0; i < filter->parameters.count; i++) {
        const char *text = filter->parameters.items[i], *equals = strchr(text, '=');
        if (!equals || equals == text) {
            rb_fail(RB_EXIT_USAGE, "--param: '%s' is not NAME=LIST", text);
        }
        const char *name = rb_keep(rb_format("%.*s", (int)(equals - text), text));
        add(&conditions,
            (condition){"param", text, as_names_or_counts, parameter_value, is_equal,
                        .parameter = name},
            equals + 1);
    }
    rb_keep(conditions.items);
    return conditions;
}

static _Noreturn void refuse(const condition *failed, const rb_table *table, const bool *kept,
                             const char *source) {
    rb_strings values = {0};
    size_t rows = 0;
    for (size_t i = 0; i < table->count; i++) {
        value_text room;
        const char *value = kept[i] ? failed->value_of(failed, &table->items[i], &room) : NULL;
        rows += kept[i];
        if (value && values.count <= MOST_VALUES_SHOWN) {
            value = *value ? value : "''";
            if (!rb_is_listed(values, value)) {
                RB_APPEND(&values, rb_keep(rb_format("%s", value)));
            }
        }
    }
    rb_keep((void *)values.items);
    const char *list = values.count ? "" : "no such setting";
    for (size_t i = 0; i < values.count; i++) {
        list = rb_keep(rb_format("%s%s%s", list, i ? ", " : "",
                                 i < MOST_VALUES_SHOWN ? values.items[i] : "and more"));
    }
    rb_fail(RB_EXIT_USAGE, "none of the %zu rows %s %s matches --%s '%s'; they have %s", rows,
            rows < table->count ? "that the other options leave of" : "of", source, failed->option,
            failed->text, list);
}

const bool *rb_match_rows(const rb_table *table, rb_conditions conditions, const char *source) {
    bool *kept = rb_keep(rb_allocate(table->count, sizeof *kept));
    bool *passes = rb_keep(rb_allocate(table->count, sizeof *passes));
    memset(kept, true, table->count * sizeof *kept);
    for (const condition *self = conditions.items; self < conditions.items + conditions.count;
         self++) {
        bool any_matches = false;
        for (size_t i = 0; i < table->count; i++) {
            value_text room;
            const char *value = kept[i] ? self->value_of(self, &table->items[i], &room) : NULL;
            passes[i] = kept[i] && !value;
            for (size_t k = 0; value && k < self->words.count && !passes[i]; k++) {
                passes[i] = self->matches(self->words.items[k], value, &table->items[i]);
                any_matches |= passes[i];
            }
        }
        if (!any_matches) {
            refuse(self, table, kept, source);
        }
        memcpy(kept, passes, table->count * sizeof *kept);
    }
    return kept;
}
