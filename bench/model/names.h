/* What types, operators and kinds of data are called on the command line and in results. */
#pragma once

#include "model/recipe.h"

extern const char *const rb_backend_names[2];
extern const char *const rb_type_names[RB_TYPE_COUNT];
extern const char *const rb_op_names[RB_OP_END]; /* NULL for RB_USER_OP */
extern const char *const rb_data_names[RB_DATA_COUNT];

typedef struct rb_name_text {
    char text[80];
} rb_name_text;

/* Our spelling of a name as C, NumPy or PyTorch has it, in any case: SUM, half, torch.bfloat16. */
rb_name_text rb_plain_name(const char *name);

/* In a list that is split at spaces, or NULL. */
bool rb_lists_word(const char *list, const char *word);

/* Its place among the names, in any such spelling, or -1. */
int rb_find_name(const char *const *names, size_t count, const char *name);

typedef struct rb_number_text {
    char text[32];
} rb_number_text;

/* Enough digits to read back to the same bits. */
rb_number_text rb_scalar_text(rb_type type, uint64_t bits);
