#include "analyze/cases/keys.h"

#include "model/keys.h"

/* The "-4096" of "zipf-4096". Only a file's name has a dot. */
static const char *suffix_of(const char *keys) {
    return keys + (strchr(keys, '.') ? strlen(keys) : strcspn(keys, "-"));
}

const char *rb_kind_of_keys(const rb_row *row) {
    return rb_text("%.*s", (int)(suffix_of(row->keys) - row->keys), row->keys);
}

int64_t rb_bins(const rb_row *row) {
    const char *given = rb_setting_value(row->attrs, "bins"), *suffix = suffix_of(row->keys);
    const int64_t bins = strtoll(given ? given : suffix + (*suffix == '-'), NULL, 10);
    return rb_row_is_keyed(row) && bins > 0 && bins <= RB_MOST_BINS ? bins : 0;
}

int rb_key_kind_order(const char *a, const char *b) {
    const unsigned first = (unsigned)rb_find_name(rb_key_kind_names, RB_KEY_KIND_COUNT, a);
    const unsigned second = (unsigned)rb_find_name(rb_key_kind_names, RB_KEY_KIND_COUNT, b);
    return first != second ? RB_ORDER(first, second) : strverscmp(a, b);
}
