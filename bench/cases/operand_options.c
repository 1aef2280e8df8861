#include "cases/operand_options.h"

#include "cases/array_file.h"
#include "model/shape_text.h"
#include "model/sizes.h"
#include "options/lists.h"
#include "options/settings.h"
#include "support/output_file.h"
#include "support/paths.h"
#include "support/quote.h"

#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

static bool parse_count(const char *text, int64_t most, int64_t *count) {
    *count = rb_read_count(&text);
    return !*text && *count >= 1 && *count <= most;
}

static const rb_key_file *load_key_file(const char *path, rb_error *error) {
    static struct {
        const rb_key_file **items;
        size_t count;
    } loaded;
    for (size_t i = 0; i < loaded.count; i++) {
        if (strcmp(loaded.items[i]->path, path) == 0) {
            return loaded.items[i];
        }
        if (strcmp(rb_file_name(loaded.items[i]->path), rb_file_name(path)) == 0) {
            rb_error_set(error, "results would show both %.70s and %.70s as %.70s",
                         loaded.items[i]->path, path, rb_file_name(path));
            return NULL;
        }
    }
    rb_array array;
    rb_error fault;
    if (!rb_load_array(path, (rb_array_request){RB_AS_KEYS}, &array, &fault)) {
        rb_error_set(error, "%.100s: %.150s", path, fault.message);
        return NULL;
    }
    free(array.name);
    rb_key_file *file = rb_keep(rb_allocate(1, sizeof *file));
    *file = (rb_key_file){rb_keep(rb_format("%s", path)), array.type, array.count,
                          .data = rb_keep(array.data)};
    for (int64_t i = 0; i < array.count; i++) {
        int64_t key = (int64_t)rb_extended(array.type, rb_load_bits(array.type, array.data, i));
        key = key < 0 && !rb_has_negatives(array.type) ? INT64_MAX : key;
        file->least = key < file->least ? key : file->least;
        file->most = key > file->most ? key : file->most;
    }
    rb_protect_input(file->path);
    RB_APPEND(&loaded, file);
    return file;
}

bool rb_parse_keys(const char *word, rb_key_source *source, rb_error *error) {
    if (rb_names_file(word)) {
        const rb_key_file *file = load_key_file(word, error);
        *source = (rb_key_source){.file = file};
        source->range = file ? (file->most < RB_MOST_BINS ? file->most : RB_MOST_BINS) + 1 : 0;
        return file != NULL;
    }
    const size_t length = strcspn(word, "-");
    for (rb_key_kind kind = 0; kind < RB_KEY_KIND_COUNT && word[length]; kind++) {
        if (strlen(rb_key_kind_names[kind]) == length &&
            strncasecmp(word, rb_key_kind_names[kind], length) == 0) {
            *source = (rb_key_source){kind};
            return parse_count(word + length + 1, RB_MOST_BINS, &source->range) ||
                   rb_error_set(error, "'%.80s' needs a number of bins from 1 to 2^32", word);
        }
    }
    return rb_error_set(error,
                        "'%.80s' is not a .npy file, or a kind of keys and a number of bins, such "
                        "as uniform-4096, zipf-1e6, hot-1000 or sorted-2^20",
                        word);
}

/* NULL for a value that it can't have. */
static const char *checked_value(const rb_attribute *attribute, const char *value,
                                 rb_error *error) {
    if (!attribute->choices && !attribute->most) {
        char *end = NULL;
        const double number = strtod(value, &end);
        if (*value && !*end && isfinite(number) && number >= attribute->least) {
            return rb_keep(rb_format("%s", rb_attribute_text(number).text));
        }
        rb_error_set(error, "%s is '%.60s', and must be a finite number%s", attribute->name, value,
                     attribute->least == 0 ? " that is not negative" : "");
        return NULL;
    }
    int64_t count = 0;
    const rb_name_text word = rb_plain_name(value);
    if (attribute->choices ? rb_lists_word(attribute->choices, word.text)
                           : parse_count(value, attribute->most, &count)) {
        return rb_keep(attribute->choices ? rb_format("%s", word.text)
                                          : rb_format("%" PRId64, count));
    }
    rb_error_set(error, "%s is '%.60s', and must be %s%s", attribute->name, value,
                 attribute->choices ? "one of " : "a count from 1 to ",
                 attribute->choices ? attribute->choices : rb_count_text(attribute->most).text);
    return NULL;
}

static bool refuse_attribute(const char *name, const char *owner, bool is_known, rb_error *error) {
    return is_known ? rb_error_set(error, "%.60s is an attribute of keys, and there are none", name)
                    : rb_error_set(error, "%s has no attribute '%.60s'", owner, name);
}

bool rb_parse_attributes(const char *words, const rb_operation *operation, bool is_keyed,
                         const char **checked, rb_error *error) {
    const rb_strings each = rb_split_at_spaces(words);
    const char *all = "";
    for (size_t i = 0; i < each.count; i++) {
        const size_t length = strcspn(each.items[i], "=");
        const char *name = rb_keep(rb_format("%.*s", (int)length, each.items[i]));
        const rb_attribute *attribute = rb_find_attribute(operation, name);
        if (!each.items[i][length] || *rb_attribute_value(all, name).text) {
            return rb_error_set(error, "'%.80s' must give each name one value, as in key=i64",
                                words);
        }
        if (!attribute || (attribute->is_of_keys && !is_keyed)) {
            return refuse_attribute(name, operation->name, attribute, error);
        }
        const char *value = checked_value(attribute, each.items[i] + length + 1, error);
        if (!value) {
            return false;
        }
        all = rb_keep(rb_format("%s%s=%s ", all, name, value));
    }
    *checked = rb_keep(rb_format("%s", rb_attributes_of(operation, is_keyed, all, NULL).text));
    return true;
}

bool rb_check_keyed_tensor(const rb_tensor *tensor, const rb_key_source *keys, rb_error *error) {
    const rb_geometry shape = rb_tensor_geometry(tensor, false);
    const rb_short_text name = rb_shape_text(tensor);
    if (__builtin_popcount(tensor->axes) != 1) {
        return rb_error_set(error, "keys go along one axis of %.80s, not several", name.text);
    }
    if (rb_shape_is_broadcast(&shape)) {
        return rb_error_set(error, "a reduction by key takes no broadcast view");
    }
    if (keys->file && keys->file->count != shape.length) {
        return rb_error_set(error,
                            "%.100s has %" PRId64 " keys, but axis %d of %.80s needs %" PRId64,
                            keys->file->path, keys->file->count, __builtin_ctz(tensor->axes),
                            name.text, shape.length);
    }
    return shape.length <= UINT32_MAX || (!keys->file && keys->kind == RB_ONE_KEY) ||
           rb_error_set(error, "the reference sorts fewer than 2^32 keys; one-BINS may have more");
}

/* A name that only some of the operations have leaves the others as they are. */
static rb_settings read_attributes(const rb_request *request) {
    rb_settings settings = {0};
    for (size_t i = 0; i < request->given.attributes.count; i++) {
        rb_setting setting = rb_read_words(request->given.attributes.items[i], "attr");
        const rb_attribute *attribute = NULL;
        for (size_t k = 0; k < request->operations.count && !attribute; k++) {
            attribute = rb_find_attribute(&request->operations.items[k], setting.name);
        }
        rb_error error;
        bool is_right = attribute && (request->given.keys || !attribute->is_of_keys);
        if (!is_right) {
            refuse_attribute(setting.name, "the chosen operation", attribute, &error);
        }
        for (size_t k = 0; is_right && k < setting.values.count; k++) {
            is_right = (setting.values.items[k] =
                            checked_value(attribute, setting.values.items[k], &error));
        }
        if (!is_right) {
            rb_fail(RB_EXIT_USAGE, "--attr: %s", error.message);
        }
        rb_add_setting(&settings, setting, "--attr");
    }
    rb_keep(settings.items);
    if (rb_combination_count(&settings) > RB_MOST_VARIANTS) {
        rb_fail(RB_EXIT_USAGE, "--attr: there are more than %d combinations", RB_MOST_VARIANTS);
    }
    return settings;
}

/* `all` means those that can. Without shapes, the battery brings keys of its own. */
static void keep_suitable_operations(rb_request *request) {
    size_t kept = 0;
    for (size_t i = 0; i < request->operations.count; i++) {
        const rb_operation operation = request->operations.items[i];
        if (request->given.keys ? rb_takes_keys(&operation)
                                : rb_parts_of(&operation) > 0 || request->shapes.count == 0) {
            request->operations.items[kept++] = operation;
        } else if (!request->has_every_operation) {
            rb_fail(RB_EXIT_USAGE,
                    request->given.keys
                        ? "%s takes no --keys; sum, mean, min, max, count and histogram do"
                        : "%s needs --keys, such as uniform-256",
                    operation.name);
        }
    }
    request->operations.count = kept;
}

/* Without --axes the keys go along the first, and without sizes a file of them gives the size. */
static rb_listed_shape with_keys(const rb_request *request, rb_listed_shape shape,
                                 const char *word) {
    const rb_request_texts *given = &request->given;
    rb_error error;
    const bool is_read = rb_parse_keys(word, &shape.keys, &error);
    if (is_read && shape.keys.file && !given->sizes && !given->shapes && !given->input) {
        shape.tensor = rb_flat_tensor(shape.keys.file->count);
    }
    shape.tensor.axes = given->axes ? shape.tensor.axes : 1;
    for (size_t i = 0; i < request->operations.count && !request->has_every_operation; i++) {
        if (rb_parts_of(&request->operations.items[i]) == 0 && shape.tensor.rank > 1) {
            rb_fail(RB_EXIT_USAGE, "%s takes one axis of keys, not %s",
                    request->operations.items[i].name, rb_shape_text(&shape.tensor).text);
        }
    }
    if (!is_read || !rb_check_keyed_tensor(&shape.tensor, &shape.keys, &error)) {
        rb_fail(RB_EXIT_USAGE, "--keys: %s", error.message);
    }
    return shape;
}

/* A range of bins, as in zipf-2^4..2^20:4, stands for each of them. */
static rb_strings key_words(const char *list) {
    const rb_strings given = rb_split_list("keys", list);
    rb_strings words = {0};
    for (size_t i = 0; i < given.count; i++) {
        const char *word = given.items[i];
        const char *bins = strchr(word, '-');
        if (rb_names_file(word) || !bins || !strstr(bins, "..")) {
            RB_APPEND(&words, word);
            continue;
        }
        const rb_numbers counts = rb_parse_counts("keys", bins + 1, 0, RB_MOST_BINS);
        for (size_t k = 0; k < counts.count; k++) {
            RB_APPEND(&words, rb_keep(rb_format("%.*s-%" PRId64, (int)(bins - word), word,
                                                counts.items[k])));
        }
    }
    rb_keep((void *)words.items);
    return words;
}

void rb_cross_with_operands(rb_request *request) {
    keep_suitable_operations(request);
    const rb_settings attributes = read_attributes(request);
    const rb_strings keys = key_words(request->given.keys);
    const size_t kinds = keys.count ? keys.count : 1;
    const rb_listed_shapes plain = request->shapes;
    for (size_t i = 0; i < rb_combination_count(&attributes); i++) {
        RB_APPEND(&request->attributes, rb_combination(&attributes, i));
    }
    rb_keep((void *)request->attributes.items);
    if (keys.count == 0 && attributes.count == 0) {
        return;
    }
    request->shapes = (rb_listed_shapes){0};
    for (size_t i = 0; i < rb_combination_count(&attributes) * kinds * plain.count; i++) {
        rb_listed_shape shape = plain.items[i % plain.count];
        shape.attributes = request->attributes.items[i / plain.count / kinds];
        rb_list_shape(&request->shapes,
                      keys.count ? with_keys(request, shape, keys.items[i / plain.count % kinds])
                                 : shape);
    }
    rb_keep(request->shapes.items);
}
