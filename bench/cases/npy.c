#include "cases/npy.h"

#include "model/names.h"
#include "support/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The header is a Python dictionary. Returns the text of a key's value, or "". */
static const char *value_of(const char *dictionary, const char *key) {
    const char *at = strstr(dictionary, key);
    return at ? at + strlen(key) + strspn(at + strlen(key), "'\" :") : "";
}

#define DTYPE(_, constant, name, of_class, width, precision, sum, storage, cuda, numpy) numpy,
static const char *const dtypes[RB_TYPE_COUNT] = {RB_TYPE_TABLE(DTYPE, )};

/* Only ways that keep every value. */
static const char *advice_for(const char *code) {
    switch (*code) {
    case '[': return "; save one of its fields";
    case 'c': return "; save its .real or its .imag";
    case 'f': return "; none of them holds its values exactly";
    case 'm':
    case 'M': return "; .view('int64') gives its ticks";
    default: return "";
    }
}

static bool refuse_dtype(const char *dtype, const char *code, rb_error *error) {
    char names[RB_TYPE_COUNT * sizeof ", float64"] = "";
    for (unsigned type = 0; type < RB_TYPE_COUNT; type++) {
        const size_t used = strlen(names);
        const char *comma = used ? ", " : "";
        if (rb_is_bool(type)) {
            snprintf(names + used, sizeof names - used, "%sbool", comma);
        } else if (*dtypes[type]) {
            const char *integer = rb_has_negatives(type) ? "int" : "uint";
            snprintf(names + used, sizeof names - used, "%s%s%d", comma,
                     rb_is_float(type) ? "float" : integer, rb_width(type));
        }
    }
    return rb_error_set(error,
                        "%s is not supported: the array must be one of %s, or ml_dtypes' bfloat16, "
                        "float8_e4m3fn or float8_e5m2%s",
                        dtype, names, advice_for(code));
}

/* ml_dtypes saves the types that NumPy lacks as so many bytes, with nothing to say which. */
static bool name_bytes(int size, const char *named, rb_type *type, rb_error *error) {
    const int asked = named ? rb_find_name(rb_type_names, RB_TYPE_COUNT, named) : -1;
    char choices[RB_TYPE_COUNT * sizeof " or f8e4m3"] = "";
    for (*type = 0; (int)*type < RB_TYPE_COUNT; ++*type) {
        if (!*dtypes[*type] && rb_width(*type) == 8 * size) {
            if ((int)*type == asked) {
                return true;
            }
            const size_t used = strlen(choices);
            snprintf(choices + used, sizeof choices - used, "%s%s", used ? " or " : "",
                     rb_type_names[*type]);
        }
    }
    return rb_error_set(error,
                        "dtype 'V%d' doesn't say what its bytes are; name the one type "
                        "that was saved, with --types %s",
                        size, choices);
}

static bool parse_dtype(const char *text, const char *named, rb_stored_array *stored,
                        rb_error *error) {
    const size_t length = strcspn(text, "'\"");
    const char *code = text + strspn(text, "<>|=");
    stored->big_endian = *text == '>';
    if (code + 2 == text + length) {
        if (*code == 'V' && strchr("12", code[1])) {
            return name_bytes(code[1] - '0', named, &stored->type, error);
        }
        for (stored->type = 0; (int)stored->type < RB_TYPE_COUNT; stored->type++) {
            /* The one type that ml_dtypes gives the kind of a float. */
            if (strncmp(code, stored->type == RB_F8E5M2 ? "f1" : dtypes[stored->type], 2) == 0) {
                return true;
            }
        }
    }
    char dtype[48];
    snprintf(dtype, sizeof dtype, "dtype '%.*s'", length < 32 ? (int)length : 32, text);
    return refuse_dtype(*text == '[' ? "a structured dtype" : dtype, code, error);
}

static bool parse_shape(const char *text, rb_stored_array *stored, rb_error *error) {
    if (*text != '(') {
        return rb_error_set(error, "its header has no shape");
    }
    for (text += 1 + strspn(text + 1, " "); *text != ')'; stored->rank++) {
        char *end = NULL;
        const int64_t extent = strtoll(text, &end, 10);
        if (end == text || extent < 0 || stored->rank == RB_MAX_STORED_RANK) {
            return rb_error_set(error, "the shape in its header is damaged");
        }
        stored->extents[stored->rank] = extent;
        text = end + strspn(end, "L, "); /* Python 2 wrote 3L */
    }
    return true;
}

static bool parse_order(const char *text, rb_stored_array *stored, rb_error *error) {
    stored->fortran_order = strncmp(text, "True", 4) == 0;
    return stored->fortran_order || strncmp(text, "False", 5) == 0 ||
           rb_error_set(error, "its header is damaged");
}

/* The dtype comes first, as a structured one may have fields named like the other keys. */
static bool parse_header(const char *text, const char *type, rb_stored_array *stored,
                         rb_error *error) {
    if (!*value_of(text, "descr")) {
        return rb_error_set(error, "its header is damaged");
    }
    return parse_dtype(value_of(text, "descr"), type, stored, error) &&
           parse_order(value_of(text, "fortran_order"), stored, error) &&
           parse_shape(value_of(text, "shape"), stored, error);
}

bool rb_is_npy(const unsigned char *bytes, size_t size) {
    return size > 0 && memcmp(bytes, "\x93NUMPY", size < 6 ? size : 6) == 0;
}

bool rb_describe_npy(const unsigned char *bytes, size_t size, const char *type,
                     rb_stored_array *stored, rb_error *error) {
    const int version = size > 6 ? bytes[6] : 1;
    if (version < 1 || version > 3) {
        return rb_error_set(error, ".npy format version %d is not supported", version);
    }
    const size_t start = version == 1 ? 10 : 12;
    size_t length = 0;
    for (size_t at = start; at > 8 && start <= size; at--) {
        length = length << 8 | bytes[at - 1];
    }
    if (start + length > size) {
        return rb_error_set(error, "the file is truncated inside its header");
    }
    if (length && bytes[start + length - 1] == '\r') {
        return rb_error_set(error,
                            "its line ends were converted as if it were text, which damages it");
    }
    char *text = memcpy(rb_allocate(length + 1, 1), bytes + start, length);
    *stored = (rb_stored_array){.start = start + length};
    const bool understood = parse_header(text, type, stored, error);
    free(text);
    return understood;
}
