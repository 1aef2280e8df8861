/* What comparison functions and their callers share. */
#pragma once

#include <stdlib.h>

/* -1, 0 or 1. */
#define RB_ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* Goes on to the next key if `order` is still 0. */
#define RB_THEN(order, next) ((order) = (order) ? (order) : (next))

/* For any struct with `items` and `count`. qsort must not get the NULL of an empty one. */
#define RB_SORT(list, compare)                                                                     \
    ((list).count                                                                                  \
         ? qsort((void *)(list).items, (list).count, sizeof(__typeof__(*(list).items)), compare)   \
         : (void)0)
