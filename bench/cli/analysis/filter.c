#include "cli/analysis/filter.h"

#include "cli/analysis/spelling.h"
#include "model/shape_text.h"
#include "model/sizes.h"
#include "options/lists.h"
#include "support/output_file.h"

#include <ctype.h>
#include <fnmatch.h>
#include <inttypes.h>

enum { MOST_VALUES_SHOWN = 12 };

/* How an option's words are read, and set against a row. */
typedef enum option_kind {
    PART_OF_NAME,
    NAMES,
    TYPES,
    STRATEGIES,
    COUNTS,
    ABOVE,
    UP_TO,
    SHAPES,
    AXES,
    CASES,
    NAMES_OR_COUNTS,
    LAUNCHES,
    KEYS,
    MOST_BINS,
    PARAMETERS, /* these two are NAME=LIST, and may be repeated */
    ATTRIBUTES
} option_kind;

typedef struct filter_option {
    const char *name, *value;
    option_kind kind;
    size_t field;
    const char *help;
} filter_option;

#define FIELD(name) offsetof(rb_row, name)
static const filter_option filter_options[] = {
    {"device", "TEXT", PART_OF_NAME, FIELD(device), "only devices whose name has this in it"},
    {"backend", "NAME", NAMES, FIELD(backend), "only cuda or cpu"},
    {"modes", "LIST", NAMES, FIELD(mode), "only these timing modes"},
    {"types", "LIST", TYPES, FIELD(type), "only these element types"},
    {"ops", "LIST", NAMES, FIELD(op), "only these operators"},
    {"data", "LIST", NAMES, FIELD(data), "only these kinds of data"},
    {"cases", "FILE.csv", CASES, 0, "only the cases that this file lists"},
    {"shapes", "LIST", SHAPES, 0, "only these shapes; '' for no tensors"},
    {"axes", "LIST", AXES, 0, "only these axes, such as -1 or 0+2+3"},
    {"segments", "LIST", NAMES_OR_COUNTS, FIELD(segment), "only these row lengths; '' for no rows"},
    {"keys", "LIST", KEYS, FIELD(keys),
     "only these keys, such as zipf-4096, or zipf for any bins; '' for none"},
    {"max-bins", "N", MOST_BINS, 0, "only reductions by key into at most so many bins"},
    {"attr", "NAME=LIST", ATTRIBUTES, 0, "only these values of an attribute; may be repeated"},
    {"offsets", "LIST", COUNTS, FIELD(offset), "only these offsets"},
    {"sizes", "LIST", COUNTS, FIELD(n), "only these numbers of elements"},
    {"above", "SIZE", ABOVE, FIELD(n), "only larger inputs: elements, or bytes as in 128MiB"},
    {"up-to", "SIZE", UP_TO, FIELD(n), "only inputs no larger, likewise"},
    {"strategies", "LIST", STRATEGIES, FIELD(strategy),
     "only these names or globs, and the yardsticks"},
    {"blocks", "LIST", LAUNCHES, FIELD(block), "only these block sizes, where there is a choice"},
    {"grids", "LIST", LAUNCHES, FIELD(grid), "only these grid sizes, likewise"},
    {"items", "LIST", LAUNCHES, FIELD(items), "only these items a thread, likewise"},
    {"param", "NAME=LIST", PARAMETERS, FIELD(params),
     "only these values of a parameter; may be repeated"},
};

typedef struct rb_condition {
    const filter_option *option;
    const char *text;    /* as typed */
    const char *setting; /* the NAME of NAME=LIST */
    rb_strings words;
} condition;

const rb_option *rb_with_filter(const rb_option *options, rb_filter *filter) {
    struct {
        rb_option *items;
        size_t count;
    } all = {0};
    for (; options->name; options++) {
        RB_ADD(&all, *options);
    }
    filter->typed = rb_arena_allocate(RB_COUNT(filter_options), sizeof *filter->typed);
    for (size_t i = 0; i < RB_COUNT(filter_options); i++) {
        const filter_option *option = &filter_options[i];
        rb_strings *typed = &filter->typed[i];
        const bool repeats = option->kind >= PARAMETERS;
        *typed = repeats ? *typed : (rb_strings){rb_arena_allocate(1, sizeof(char *)), 1};
        RB_ADD(&all, (rb_option){option->name, option->value, option->help, typed->items,
                                 repeats ? typed : NULL});
    }
    RB_ADD(&all, (rb_option){0});
    return all.items;
}

static void add_counts(rb_strings *words, const char *prefix, rb_numbers counts, bool takes_auto) {
    RB_EACH(count, counts) {
        RB_ADD(words, takes_auto && count == 0 ? "auto" : rb_text("%s%" PRId64, prefix, count));
    }
}

/* Words that may be counts, such as 2^10, ragged-1k and zipf-16..64, are taken both ways. */
static void add_if_counts(rb_strings *words, const char *item) {
    const char *word = strcmp(item, "ragged") == 0 ? "ragged-256" : item;
    const char *hyphen = isalpha((unsigned char)*word) ? strchr(word, '-') : NULL;
    const char *prefix = hyphen ? rb_text("%.*s", (int)(hyphen + 1 - word), word) : "";
    rb_numbers counts = {0};
    rb_error error;
    if (rb_parse_sizes(word + strlen(prefix), &counts, &error)) {
        add_counts(words, prefix, counts, false);
    }
    free(counts.items);
}

/* One item of a list, spelled as in the results. */
static const char *word_for(const filter_option *option, const char *item) {
    rb_tensor tensor;
    rb_axis_numbers numbers;
    rb_error error;
    if ((option->kind == SHAPES && !rb_parse_shape(item, &tensor, &error)) ||
        (option->kind == AXES && !rb_parse_axes(item, &numbers, &error))) {
        rb_fail(RB_EXIT_USAGE, "--%s: %s", option->name, error.message);
    }
    return option->kind == SHAPES ? rb_text("%s", rb_shape_text(&tensor).text)
           : option->kind == KEYS ? rb_plain_keys(item)
           : option->kind == TYPES || option->kind == ATTRIBUTES ? rb_plain_value(item)
                                                                 : item;
}

static rb_strings words_of(const filter_option *option, const char *text) {
    const option_kind kind = option->kind;
    rb_strings words = {0};
    if (kind == COUNTS || kind == LAUNCHES) {
        const bool launch = kind == LAUNCHES;
        add_counts(
            &words, "",
            rb_parse_counts(option->name, text, launch, launch ? INT32_MAX : RB_LARGEST_SIZE),
            launch);
        return words;
    }
    if (kind == CASES) {
        const rb_case_lines lines = rb_read_case_file(text);
        rb_protect_input(text);
        RB_EACH_AT(line, lines) {
            rb_add_case_line(&words, line);
        }
        return words;
    }
    const bool is_limit = kind == ABOVE || kind == UP_TO || kind == MOST_BINS;
    const char *end = text;
    if (is_limit &&
        (rb_read_count(&end) < 0 || (*end && (kind == MOST_BINS || strcmp(end, "B") != 0)))) {
        rb_fail(RB_EXIT_USAGE, "--%s: '%s' is not %s", option->name, text,
                kind == MOST_BINS ? "a count such as 4096" : "a size; write 2^20 or 128MiB");
    }
    if (kind == SHAPES) {
        rb_refuse_thousands(option->name, text, RB_LARGEST_SIZE);
    }
    const bool is_list = kind != PART_OF_NAME && !is_limit && (*text || kind == AXES);
    const rb_strings items = rb_split_list(option->name, is_list ? text : NULL);
    RB_EACH(item, items) {
        RB_ADD(&words, word_for(option, item));
        if (kind == NAMES_OR_COUNTS || kind == PARAMETERS || kind == KEYS) {
            add_if_counts(&words, item);
        }
    }
    /* The name of a user's file may have a comma in it, so the whole text is a word too. */
    RB_ADD(&words, text);
    return words;
}

static condition condition_of(const filter_option *option, const char *text) {
    if (option->kind < PARAMETERS) {
        return (condition){option, text, NULL, words_of(option, text)};
    }
    const char *equals = strchr(text, '=');
    if (!equals || equals == text) {
        rb_fail(RB_EXIT_USAGE, "--%s: '%s' is not NAME=LIST", option->name, text);
    }
    return (condition){option, text, rb_text("%.*s", (int)(equals - text), text),
                       words_of(option, equals + 1)};
}

void rb_parse_filter(rb_filter *filter) {
    for (size_t i = 0; i < RB_COUNT(filter_options); i++) {
        const filter_option *option = &filter_options[i];
        for (size_t j = 0; j < filter->typed[i].count && filter->typed[i].items[j]; j++) {
            const char *text = filter->typed[i].items[j];
            filter->names_modes |= option->field == FIELD(mode);
            /* Within a longer list, `all` is the operator. */
            if (!((option->kind == NAMES || option->kind == TYPES) && !strcasecmp(text, "all"))) {
                RB_ADD(filter, condition_of(option, text));
            }
        }
    }
}

/* Spelled as the words are. NULL if the option has no say over the row. */
static const char *value_of(const condition *self, const rb_row *row) {
    const void *cell = (const char *)row + self->option->field;
    const char *const *text = cell;
    switch (self->option->kind) {
    case COUNTS:
    case ABOVE:
    case UP_TO: return rb_text("%" PRId64, *(const int64_t *)cell);
    case SHAPES: return rb_shape_of_row(row);
    case AXES: return rb_axes_of_row(row);
    case CASES: return rb_case_line_of_row(row);
    case STRATEGIES: return row->status == RB_LIMIT ? NULL : *text;
    case LAUNCHES: return **text && row->status != RB_LIMIT ? *text : NULL;
    case MOST_BINS: return rb_bins(row) ? rb_text("%" PRId64, rb_bins(row)) : "";
    case PARAMETERS: return rb_setting_value(*text, self->setting);
    case ATTRIBUTES: return rb_attribute_of_row(row, self->setting);
    default: return *text;
    }
}

/* -1 is another axis in each shape, so the word is read for each row. */
static bool are_axes(const char *word, const char *value, const rb_row *row) {
    rb_tensor tensor = rb_flat_tensor(row->n);
    rb_axis_numbers numbers;
    rb_error error;
    return (!rb_row_is_tensor(row) || rb_parse_shape(row->shape, &tensor, &error)) &&
           !strchr(word, ',') && rb_parse_axes(word, &numbers, &error) &&
           rb_choose_axes(&tensor, &numbers, &error) &&
           strcmp(rb_axes_text(&tensor, " ").text, value) == 0;
}

/* Positive if the row's input is larger than a size such as 2^20 or 128MiB. */
static double excess_over(const char *size, const rb_row *row) {
    const double limit = (double)rb_read_count(&size);
    return (*size ? rb_input_bytes(row) : (double)row->n) - limit;
}

static bool matches(option_kind kind, const char *word, const char *value, const rb_row *row) {
    switch (kind) {
    case PART_OF_NAME: return strcasestr(value, word) != NULL;
    case NAMES:
    case TYPES: return strcasecmp(word, value) == 0;
    case STRATEGIES:
        return !strcmp(word, value) || !fnmatch(word, value, FNM_CASEFOLD) || !strcmp(word, "all");
    case ABOVE: return excess_over(word, row) > 0;
    case UP_TO: return excess_over(word, row) <= 0;
    case SHAPES: return *word ? strcmp(word, value) == 0 : !rb_row_is_tensor(row);
    case KEYS: return strcmp(word, value) == 0 || strcmp(word, rb_kind_of_keys(row)) == 0;
    case MOST_BINS: return *value && rb_bins(row) <= rb_read_count(&word);
    case AXES: return are_axes(word, value, row);
    default: return strcmp(word, value) == 0;
    }
}

static _Noreturn void refuse(const condition *failed, const rb_files *files, bool is_narrowed) {
    rb_strings values = {0};
    for (size_t i = 0; i < files->all.count && values.count <= MOST_VALUES_SHOWN; i++) {
        const char *value = value_of(failed, &files->all.items[i]);
        rb_add_once(&values, !value ? "" : *value ? value : "''");
    }
    if (values.count > MOST_VALUES_SHOWN) {
        values.items[MOST_VALUES_SHOWN] = "and more";
    }
    rb_fail(RB_EXIT_USAGE, "none of the %zu rows %s %s matches --%s '%s'; they have %s",
            files->all.count, is_narrowed ? "that the other options leave of" : "of",
            files->count == 1 ? files->items->path : "the files", failed->option->name,
            failed->text, values.count ? rb_join(", ", values) : "no such setting");
}

static void keep_rows(rb_files *files, const bool *kept) {
    rb_rows *all = &files->all;
    all->count = 0;
    RB_EACH_AT(file, *files) {
        const size_t start = all->count;
        RB_EACH(row, file->rows) {
            if (*kept++) {
                all->items[all->count++] = row;
            }
        }
        file->rows = (rb_rows){all->items + start, all->count - start};
    }
}

void rb_apply_filter(const rb_filter *filter, rb_files *files) {
    const size_t read = files->all.count;
    bool *kept = rb_arena_allocate(read, sizeof *kept);
    RB_EACH_AT(self, *filter) {
        bool any_matches = false;
        for (size_t i = 0, mark = rb_arena_mark(); i < files->all.count; i++) {
            const rb_row *row = &files->all.items[i];
            const char *value = value_of(self, row);
            kept[i] = !value;
            for (size_t k = 0; k < self->words.count && !kept[i]; k++) {
                kept[i] = matches(self->option->kind, self->words.items[k], value, row);
                any_matches |= kept[i];
            }
            rb_arena_release(mark);
        }
        if (!any_matches) {
            refuse(self, files, files->all.count < read);
        }
        keep_rows(files, kept);
    }
}
