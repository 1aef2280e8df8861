#include "cases/safetensors.h"

#include "model/names.h"
#include "support/memory.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LENGTH_BYTES = 8 };

/* After the first fault, `at` is NULL and nothing more is read. */
typedef struct json {
    const char *at;
} json;

typedef struct entry {
    rb_stored_array stored;
    char dtype[RB_MAX_TENSOR_NAME];
    int64_t offsets[2];
} entry;

static bool take(json *in, char mark) {
    if (!in->at) {
        return false;
    }
    in->at += strspn(in->at, " \t\r\n");
    const bool is_next = *in->at == mark;
    in->at += is_next;
    return is_next;
}

static void require(json *in, bool holds) {
    in->at = holds ? in->at : NULL;
}

/* Whether an object or a list has another item, given how many were read. */
static bool has_item(json *in, const char *brackets, size_t read) {
    require(in, read || take(in, brackets[0]));
    if (take(in, brackets[1])) {
        return false;
    }
    require(in, !read || take(in, ','));
    return in->at != NULL;
}

static uint32_t read_hex(json *in) {
    char digits[5];
    snprintf(digits, sizeof digits, "%.4s", in->at);
    in->at = strspn(digits, "0123456789abcdefABCDEF") == 4 ? in->at + 4 : NULL;
    return (uint32_t)strtoul(digits, NULL, 16);
}

/* What follows a backslash, as UTF-8. Returns how many bytes that is. */
static size_t read_escape(json *in, char bytes[4]) {
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    const char *letter = *in->at ? strchr(letters, *in->at) : NULL;
    if (*in->at++ != 'u') {
        require(in, letter != NULL);
        bytes[0] = meanings[letter ? letter - letters : 0];
        return 1;
    }
    uint32_t point = read_hex(in);
    if (in->at && point >> 10 == 0xd800 >> 10 && strncmp(in->at, "\\u", 2) == 0) {
        in->at += 2;
        point = 0x10000 + ((point & 0x3ff) << 10 | (read_hex(in) & 0x3ff));
    }
    const size_t count = 1U + (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    for (size_t i = count - 1; i > 0; i--, point >>= 6) {
        bytes[i] = (char)(0x80 | (point & 0x3f));
    }
    bytes[0] = (char)(count > 1 ? 0xff00U >> count | point : point);
    return count;
}

/* Keeps as much of it as fits. */
static void read_string(json *in, char text[RB_MAX_TENSOR_NAME]) {
    size_t used = 0;
    require(in, take(in, '"'));
    while (in->at && *in->at && *in->at != '"') {
        char bytes[4] = {*in->at++};
        const size_t count = bytes[0] == '\\' ? read_escape(in, bytes) : 1;
        for (size_t i = 0; i < count && used + 1 < RB_MAX_TENSOR_NAME; i++) {
            text[used++] = bytes[i];
        }
    }
    text[used] = '\0';
    require(in, take(in, '"'));
}

static void read_key(json *in, char key[RB_MAX_TENSOR_NAME]) {
    read_string(in, key);
    require(in, take(in, ':'));
}

static void skip_value(json *in) {
    char text[RB_MAX_TENSOR_NAME];
    size_t depth = 0;
    while (in->at && (depth || !strchr(",}", *in->at))) {
        if (*in->at == '"') {
            read_string(in, text);
        } else if (*in->at) {
            depth += *in->at == '{' || *in->at == '[';
            depth -= depth && (*in->at == '}' || *in->at == ']');
            in->at++;
        } else {
            in->at = NULL;
        }
    }
}

static int read_counts(json *in, int64_t *counts, size_t most) {
    size_t read = 0;
    for (; has_item(in, "[]", read); read++) {
        char *end = NULL;
        const int64_t count = strtoll(in->at, &end, 10);
        if (end == in->at || count < 0 || read == most) {
            in->at = NULL;
            break;
        }
        counts[read] = count;
        in->at = end;
    }
    return (int)read;
}

static void read_entry(json *in, entry *tensor) {
    int offsets = 0;
    tensor->stored.rank = -1;
    for (size_t read = 0; has_item(in, "{}", read); read++) {
        char key[RB_MAX_TENSOR_NAME];
        read_key(in, key);
        if (strcmp(key, "dtype") == 0) {
            read_string(in, tensor->dtype);
        } else if (strcmp(key, "shape") == 0) {
            tensor->stored.rank = read_counts(in, tensor->stored.extents, RB_MAX_STORED_RANK);
        } else if (strcmp(key, "data_offsets") == 0) {
            offsets = read_counts(in, tensor->offsets, 2);
        } else {
            skip_value(in);
        }
    }
    require(in, *tensor->dtype && tensor->stored.rank >= 0 && offsets == 2);
}

/* As many names as an error has room for. */
typedef struct name_list {
    char text[720];
    size_t count, left_out;
} name_list;

static void list_name(name_list *list, const char *name) {
    const size_t used = strlen(list->text);
    if (list->left_out || used + strlen(name) + sizeof ", " > sizeof list->text) {
        list->left_out++;
    } else {
        stpcpy(stpcpy(list->text + used, list->count ? ", " : ""), name);
    }
    list->count++;
}

static bool ask_for_name(const char *name, const name_list *all, const name_list *alike,
                         rb_error *error) {
    if (all->count == 0) {
        return rb_error_set(error, "it has no tensors");
    }
    const name_list *list = alike->count ? alike : all;
    char more[96] = "";
    if (list->left_out) {
        snprintf(more, sizeof more, " and %zu more; a part of a name lists those that have it",
                 list->left_out);
    }
    if (name) {
        return rb_error_set(error, "it has no tensor '%.100s'; choose with --tensor among %s%s",
                            name, list->text, more);
    }
    return rb_error_set(error, "it has %zu tensors; choose with --tensor among %s%s", all->count,
                        list->text, more);
}

static bool find_entry(const char *header, const char *name, entry *found, rb_error *error) {
    json in = {header};
    name_list all = {""}, alike = {""};
    size_t matches = 0;
    for (size_t read = 0; has_item(&in, "{}", read); read++) {
        entry next = {0};
        read_key(&in, next.stored.name);
        if (strcmp(next.stored.name, "__metadata__") == 0) {
            skip_value(&in);
            continue;
        }
        read_entry(&in, &next);
        list_name(&all, next.stored.name);
        if (name && strcasestr(next.stored.name, name)) {
            list_name(&alike, next.stored.name);
        }
        if (!name || strcmp(next.stored.name, name) == 0) {
            *found = next;
            matches++;
        }
    }
    if (!in.at || in.at[strspn(in.at, " \t\r\n")] || (name && matches > 1)) {
        return rb_error_set(error, "its header is damaged");
    }
    if (all.count == 1) {
        *found->stored.name = '\0';
    }
    return matches == 1 || ask_for_name(name, &all, &alike, error);
}

/* The format's names are ours in capitals, but for an underscore: BF16, F8_E4M3. */
static bool find_type(const char *dtype, rb_type *type, rb_error *error) {
    char name[16] = "";
    for (size_t i = 0, used = 0; dtype[i] && used + 1 < sizeof name; i++) {
        name[used] = (char)(dtype[i] == '_' ? 0 : tolower((unsigned char)dtype[i]));
        used += dtype[i] != '_';
    }
    for (*type = 0; (int)*type < RB_TYPE_COUNT; ++*type) {
        if (strcmp(name, rb_type_names[*type]) == 0) {
            return true;
        }
    }
    return rb_error_set(
        error, "dtype '%.32s' is not supported; `reducebench run --help` has the types", dtype);
}

bool rb_is_safetensors(const unsigned char *bytes, size_t size) {
    return size > LENGTH_BYTES && bytes[LENGTH_BYTES - 1] == 0 && bytes[LENGTH_BYTES] == '{';
}

bool rb_describe_safetensors(const unsigned char *bytes, size_t size, const char *name,
                             rb_stored_array *stored, rb_error *error) {
    size_t length = 0;
    for (size_t at = LENGTH_BYTES; at > 0; at--) {
        length = length << 8 | bytes[at - 1];
    }
    if (length > size - LENGTH_BYTES) {
        return rb_error_set(error, "the file is truncated inside its header");
    }
    char *header = memcpy(rb_allocate(length + 1, 1), bytes + LENGTH_BYTES, length);
    entry found = {0};
    const bool is_found = find_entry(header, name, &found, error);
    free(header);
    if (!is_found || !find_type(found.dtype, &found.stored.type, error)) {
        return false;
    }
    const int64_t taken = found.offsets[1] - found.offsets[0];
    const int64_t each = (int64_t)rb_type_size(found.stored.type);
    if (taken < 0 || taken % each != 0 || taken / each != rb_stored_count(&found.stored)) {
        return rb_error_set(
            error, "its header is damaged: the tensor's %" PRId64 " bytes don't fit its shape",
            taken);
    }
    *stored = found.stored;
    stored->start = LENGTH_BYTES + length + (size_t)found.offsets[0];
    return true;
}
