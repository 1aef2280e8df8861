/* The patterns of special values: NaNs, infinities, zeros, subnormals, ties and limits. They are
 * numbered from 0, and patterns.h says what each function means. */
#pragma once

#include "model/problem.h"

enum { RB_SPECIAL_COUNT = 35, RB_SPECIALS_FOR_KEYS = 1 }; /* those come last */

const char *rb_special_name(int number);
bool rb_special_leads_its_kind(int number);
int64_t rb_special_passes(int number, const rb_problem *problem);
rb_problem rb_special_problem(int number, const rb_problem *plain, rb_array *storage, int64_t pass);
