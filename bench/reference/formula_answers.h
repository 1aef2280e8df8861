/* A formula's right answers, in the form that results are checked against. */
#pragma once

#include "reference/answers.h"
#include "reference/formula.h"

/* Whether that output's answers have slacks. */
bool rb_has_slacks(const rb_problem *problem, int output);

rb_answers rb_room_for_answers(const rb_problem *problem, int output, int64_t count);
void rb_free_answers(const rb_answers *answers);

/* Sets `count` answers: those at `places`, less `into->first`. */
void rb_put_answers(const rb_problem *problem, const rb_bounded *right, const int64_t *places,
                    int64_t count, const rb_answers *into);

/* As rb_reference(). */
void rb_formula_answers(const rb_problem *problem,
                        void (*deliver)(const rb_answers *answers, void *context), void *context);
