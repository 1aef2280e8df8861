#include "model/names.h"

#include "support/memory.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

const char *const rb_backend_names[2] = {"cuda", "cpu"};
#define TYPE_NAME(_, constant, name, ...) [constant] = #name,
const char *const rb_type_names[RB_TYPE_COUNT] = {RB_TYPE_TABLE(TYPE_NAME, )};
#define OP_NAME(_, constant, number, name, ...) [constant] = #name,
const char *const rb_op_names[RB_OP_END] = {RB_OP_TABLE(OP_NAME, )};
const char *const rb_data_names[RB_DATA_COUNT] = {"uniform", "signed", "normal", "ones",
                                                  "ramp",    "wide",   "cancel"};

static const char *after(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0 ? text + strlen(start) : NULL;
}

static const char *without_module(const char *name) {
    static const char *const modules[] = {"torch.", "numpy.", "np.", "cupy.",
                                          "cp.",    "jnp.",   "tl.", "std::"};
    for (size_t i = 0; i < RB_COUNT(modules); i++) {
        name = after(name, modules[i]) ? after(name, modules[i]) : name;
    }
    return name;
}

/* Not float or int, which have 32 bits to C and PyTorch, and 64 to NumPy. */
static const char *type_called(const char *word) {
    static const char *const synonyms[][2] = {{"half", "f16"},
                                              {"single", "f32"},
                                              {"double", "f64"},
                                              {"short", "i16"},
                                              {"bool_", "bool"},
                                              {"boolean", "bool"},
                                              {"e4m3", "f8e4m3"},
                                              {"e5m2", "f8e5m2"},
                                              {"float8_e4m3fn", "f8e4m3"},
                                              {"float8_e5m2", "f8e5m2"},
                                              {"fp8_e4m3", "f8e4m3"},
                                              {"fp8_e5m2", "f8e5m2"},
                                              {"__half", "f16"},
                                              {"__nv_bfloat16", "bf16"},
                                              {"__nv_fp8_e4m3", "f8e4m3"},
                                              {"__nv_fp8_e5m2", "f8e5m2"}};
    static const char *const stems[][2] = {
        {"float", "f"}, {"fp", "f"}, {"bfloat", "bf"}, {"int", "i"}, {"uint", "u"}};
    for (size_t i = 0; i < RB_COUNT(synonyms); i++) {
        if (strcmp(word, synonyms[i][0]) == 0) {
            return synonyms[i][1];
        }
    }
    for (size_t i = 0; i < RB_COUNT(stems) * RB_TYPE_COUNT; i++) {
        const char *type = rb_type_names[i / RB_COUNT(stems)];
        const char *given = after(word, stems[i % RB_COUNT(stems)][0]);
        const char *width = after(type, stems[i % RB_COUNT(stems)][1]);
        const char *rest = given && width ? after(given, width) : NULL;
        if (rest && (!*rest || strcmp(rest, "_t") == 0)) {
            return type;
        }
    }
    return word;
}

rb_name_text rb_plain_name(const char *name) {
    rb_name_text lower = {""};
    for (size_t i = 0; name[i] && i + 1 < sizeof lower.text; i++) {
        lower.text[i] = (char)tolower((unsigned char)name[i]);
    }
    rb_name_text plain;
    snprintf(plain.text, sizeof plain.text, "%s", type_called(without_module(lower.text)));
    return plain;
}

bool rb_lists_word(const char *list, const char *word) {
    const size_t length = strlen(word);
    for (const char *at = list; at && (at = strstr(at, word)); at++) {
        if ((at == list || at[-1] == ' ') && (at[length] == ' ' || !at[length])) {
            return true;
        }
    }
    return false;
}

static int place_of(const char *const *names, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++) {
        if (names[i] && strcasecmp(names[i], name) == 0) {
            return (int)i;
        }
    }
    return -1;
}

/* A user's operator may be named "half". */
int rb_find_name(const char *const *names, size_t count, const char *name) {
    const int place = place_of(names, count, name);
    return place >= 0 ? place : place_of(names, count, rb_plain_name(name).text);
}

rb_number_text rb_scalar_text(rb_type type, uint64_t bits) {
    rb_number_text number;
    if (!rb_is_float(type)) {
        const uint64_t integer = rb_extended(type, bits);
        const bool negative = (integer & rb_sign_bit(type)) != 0;
        snprintf(number.text, sizeof number.text, "%s%" PRIu64, negative ? "-" : "",
                 negative ? 0 - integer : integer);
        return number;
    }
    const double value = rb_real_of(type, bits);
    snprintf(number.text, sizeof number.text, "%.*g", rb_width(type) == 64 ? 17 : 9,
             isnan(value) ? NAN : value);
    return number;
}
