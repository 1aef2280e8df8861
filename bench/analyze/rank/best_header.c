/* The best choices as a C header. */
#include "analyze/rank/best.h"

#include "analyze/cases/doubt.h"
#include "support/text.h"

#include <inttypes.h>

static const char opening[] =
    "/* The fastest strategy for each size range. Written by `reducebench best`. */\n"
    "#ifndef REDUCEBENCH_BEST_CHOICES_H\n"
    "#define REDUCEBENCH_BEST_CHOICES_H\n\n"
    "#include <stddef.h>\n#include <stdint.h>\n#include <stdlib.h>\n#include <string.h>\n\n"
    "typedef struct reducebench_choice {\n"
    "    const char *type, *op, *segment, *mode; /* segment is \"\" without rows */\n"
    "    int64_t from_n;                         /* holds up to the next entry's */\n"
    "    const char *strategy;                   /* NULL where none qualified */\n"
    "    int block, grid, items;                 /* 0 leaves it to the strategy */\n"
    "    const char *params;                     /* such as \"TILE=128 UNROLL=4\", or \"\" */\n"
    "    const char *shape, *axes;               /* \"\" unless the input is a tensor */\n"
    "    const char *strides;                    /* \"\" for C order */\n"
    "    const char *keys, *attrs;               /* such as \"zipf-256\" and \"key=i64\", or \"\" "
    "*/\n"
    "} reducebench_choice;\n\n";

static const char closing[] =
    "};\n\n"
    "static inline const reducebench_choice *reducebench_find(const char *type, const char *op,\n"
    "        const char *segment, int64_t n, const char *shape, const char *axes,\n"
    "        const char *strides, const char *keys, const char *attrs, const char *mode) {\n"
    "    size_t i = sizeof reducebench_choices / sizeof reducebench_choices[0];\n"
    "    while (i-- > 0) {\n"
    "        const reducebench_choice *it = &reducebench_choices[i];\n"
    "        if (it->from_n <= n && !strcmp(it->type, type) && !strcmp(it->op, op) &&\n"
    "            !strcmp(it->segment, segment) && !strcmp(it->shape, shape) &&\n"
    "            !strcmp(it->axes, axes) && !strcmp(it->strides, strides) &&\n"
    "            !strcmp(it->keys, keys) && !strcmp(it->attrs, attrs) && !strcmp(it->mode, mode)) "
    "{\n"
    "            return it->strategy ? it : NULL;\n"
    "        }\n"
    "    }\n"
    "    return NULL;\n"
    "}\n\n"
    "/* NULL if that reduction was not measured, or no strategy qualified at that size. */\n"
    "static inline const reducebench_choice *reducebench_choose(const char *type, const char *op,\n"
    "        const char *segment, const char *mode, int64_t n) {\n"
    "    return reducebench_find(type, op, segment, n, \"\", \"\", \"\", \"\", \"\", mode);\n"
    "}\n\n"
    "/* The same for any case with a shape, such as one with the keys \"zipf-256\". */\n"
    "static inline const reducebench_choice *reducebench_choose_case(const char *type,\n"
    "        const char *op, const char *shape, const char *axes, const char *strides,\n"
    "        const char *keys, const char *attrs, const char *mode) {\n"
    "    const int is_array = !strchr(shape, 'x') && !*strides; /* of one axis */\n"
    "    return reducebench_find(type, op, \"\", is_array ? strtoll(shape, NULL, 10) : 0,\n"
    "        is_array ? \"\" : shape, is_array ? \"\" : axes, strides, keys, attrs, mode);\n"
    "}\n\n"
    "/* For a tensor such as \"64x256\", with the axes \"0\" and the strides \"1 64\". */\n"
    "static inline const reducebench_choice *reducebench_choose_view(const char *type,\n"
    "        const char *op, const char *shape, const char *axes, const char *strides,\n"
    "        const char *mode) {\n"
    "    return reducebench_choose_case(type, op, shape, axes, strides, \"\", \"\", mode);\n"
    "}\n\n"
    "/* In C order, such as \"256x64x56x56\" with the axes \"0 2 3\". */\n"
    "static inline const reducebench_choice *reducebench_choose_tensor(const char *type,\n"
    "        const char *op, const char *shape, const char *axes, const char *mode) {\n"
    "    return reducebench_choose_view(type, op, shape, axes, \"\", mode);\n"
    "}\n\n#endif\n";

static void write_literal(FILE *stream, const char *text) {
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++) {
        /* A question mark could start a trigraph. */
        const bool plain = *byte >= ' ' && *byte <= '~' && !strchr("\"\\?", *byte);
        fprintf(stream, plain ? "%c" : "\\%03o", *byte);
    }
}

static long launch_number(const char *cell) {
    const long number = strtol(cell, NULL, 10);
    return number > 0 && number <= INT32_MAX ? number : 0;
}

static void write_choice(FILE *stream, const rb_row *first, const rb_best_range *range,
                         bool has_rival) {
    const rb_row *pick = range->pick;
    RB_FILL(stream, write_literal, "    {\"{}\", \"{}\", \"{}\", \"{}\", {}, ", first->type,
            first->op, first->segment, first->mode, rb_text("%" PRId64, range->from_n));
    if (pick) {
        RB_FILL(stream, write_literal, "\"{}\", {}, \"{}\", ", pick->strategy,
                rb_text("%ld, %ld, %ld", launch_number(pick->block), launch_number(pick->grid),
                        launch_number(pick->items)),
                pick->params);
    } else {
        fputs("NULL, 0, 0, 0, \"\", ", stream);
    }
    const bool is_tensor = rb_row_is_tensor(first);
    RB_FILL(stream, write_literal, "\"{}\", \"{}\", \"{}\", \"{}\", \"{}\"},{}\n",
            is_tensor ? first->shape : "", is_tensor ? first->axes : "", first->strides,
            first->keys, first->attrs, has_rival || !pick ? "" : " /* the only one measured */");
}

/* An entry stands for its range, and for those that follow with the same pick. */
static bool entry_has_rival(const rb_best *best, size_t first) {
    bool found = false;
    for (size_t i = first; i < best->count && (i == first || !best->items[i].takes_over); i++) {
        found |= !rb_range_is_unopposed(&best->items[i]);
    }
    return found;
}

bool rb_write_best_header(FILE *stream, rb_groups groups, rb_best_options options) {
    bool found = false;
    if (rb_groups_are_partial(groups)) {
        fputs("/* A run " RB_PARTIAL_TEXT ". */\n", stream);
    }
    fprintf(stream, "%s#define REDUCEBENCH_CHOICES_DEVICE ", opening);
    RB_FILL(stream, write_literal, "\"{}\"\n\n", groups.items->first->device);
    fputs("static const reducebench_choice reducebench_choices[] = {\n", stream);
    RB_EACH_AT(group, groups) {
        const rb_best best = rb_find_best(group->inputs, options);
        for (size_t j = 0; j < best.count; j++) {
            found |= best.items[j].pick != NULL;
            if (best.items[j].takes_over) {
                write_choice(stream, group->first, &best.items[j], entry_has_rival(&best, j));
            }
        }
    }
    fputs(closing, stream);
    return found;
}
