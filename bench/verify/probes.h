/* Evidence about a failure, from trying the strategy again with one thing changed. */
#pragma once

#include "verify/examine.h"

typedef struct rb_evidence {
    bool repeats; /* the same case fails again */
    /* It is right when aligned, in its own launch shape, or on far fewer than 2^31 elements. */
    bool needs_offset, needs_launch, needs_size;
    /* By key: it is right when every key names a bin, or when no two are equal. */
    bool needs_outside_key, needs_equal_keys;
    bool needs_values; /* a formula is right on normally distributed ones */
    bool needs_needle; /* and on large ones, but not where one element decides a sum */
    /* The rest are about its shape, with other values. A needle is a row's only element that is not
     * the background, and is lost if the row gives the background's answer. */
    bool fails_needles, loses_elements;
    bool loses_first, loses_last; /* of a lone row */
    bool takes_other_elements;    /* as many as it should, since a sum of ones is right */
    bool loses_bits;              /* needles are right, but not those that need every bit */
} rb_evidence;

/* Leaves another input staged. */
rb_evidence rb_probe(rb_examiner *examiner, const rb_verify_case *failing);
