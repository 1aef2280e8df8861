/* Loops over any struct with `items` and `count`: over its values, or over their addresses. */
#pragma once

// NOLINTBEGIN(bugprone-macro-parentheses): `item` is declared
#define RB_EACH(item, list)                                                                        \
    for (__typeof__(*(list).items) *item##_at = (list).items, item;                                \
         item##_at < (list).items + (list).count && ((item = *item##_at), true); item##_at++)
#define RB_EACH_AT(item, list)                                                                     \
    for (__typeof__(*(list).items) *item = (list).items; item < (list).items + (list).count; item++)
// NOLINTEND(bugprone-macro-parentheses)
