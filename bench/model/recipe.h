/* Generated inputs. An element is a function of the recipe and its index alone, so the GPU fills
 * its memory while the host derives the answer without ever holding the array. No expression here
 * adds to a float product: a compiler could fuse the two on one side only. */
#pragma once

#include "model/scalar.h"

typedef enum rb_data {
    RB_UNIFORM,
    RB_SIGNED,
    RB_NORMAL,
    RB_ONES,
    RB_RAMP,
    RB_WIDE,
    RB_CANCEL,
    RB_DATA_COUNT,
    /* The rest are for proofs, and have no name on the command line. */
    RB_CONSTANT,     /* `fill` everywhere */
    RB_SPACED_STEPS, /* small non-zero steps at even spaces and at both ends; else `fill` */
    RB_DIFFERENCES,  /* non-zero differences, so that every stretch has a small sum */
    RB_SUBNORMALS,   /* small multiples of the least positive value */
    RB_CLUSTER       /* a few times `step` to either side of `center` */
} rb_data;

enum { RB_MAX_PLANTED = 4, RB_DENSE_EDGE = 1024 };

typedef struct rb_recipe {
    rb_type type;
    rb_data kind;
    uint64_t seed;
    int64_t count;
    uint64_t fill;
    int64_t stride, phase; /* spaced steps are at the indices equal to `phase` modulo `stride` */
    uint32_t levels;       /* magnitudes run from 1 to this; RB_WIDE skips as many exponents */
    uint32_t both_signs;   /* spaced steps and subnormals */
    double center, step;   /* a cluster's; the step is a power of two, so its products are exact */
    bool has_zeros;        /* this share of the elements, out of 2^64, is zero, and no other is */
    uint64_t zero_share;
    int64_t planted; /* elements that override the kind */
    int64_t planted_at[RB_MAX_PLANTED];
    uint64_t planted_bits[RB_MAX_PLANTED];
} rb_recipe;

/* Floats in [0, 1), and integers from 0 to the largest. */
RB_SHARED uint64_t rb_uniform_bits(rb_type type, uint64_t random) {
    const int dropped = 64 - rb_precision(type);
    if (!rb_is_float(type)) {
        return random >> dropped;
    }
    return rb_bits_of(type, (double)(int64_t)(random >> dropped << (dropped - 1)) * 0x1p-63);
}

/* All ones or zero. A branch on a random bit would double the cost of an element on the host. */
RB_SHARED uint64_t rb_coin_mask(uint64_t random) {
    return 0 - (random & 1);
}

RB_SHARED uint64_t rb_signed_bits(rb_type type, uint64_t random) {
    return rb_uniform_bits(type, random) ^ (rb_coin_mask(random) & rb_sign_bit(type));
}

/* The sum of 16 random nibbles and a random fraction: within 6.5 deviations, and near Gaussian. */
RB_SHARED uint64_t rb_normal_bits(rb_type type, uint64_t random) {
    const uint64_t nibbles = 0x0f0f0f0f0f0f0f0fU;
    const uint64_t sum = ((random & nibbles) + (random >> 4 & nibbles)) * 0x0101010101010101U >> 56;
    const uint64_t fixed = (sum << 55 | rb_random_at(random, 0) >> 9) - ((uint64_t)241 << 54);
    const double deviations = (double)(int64_t)fixed * (0x1p-55 / 18.4413);
    if (rb_is_float(type) || rb_is_bool(type)) {
        return rb_bits_of(type, rb_is_bool(type) ? deviations > 0 : deviations);
    }
    /* Integers lie around the middle of their range. */
    const uint64_t half_range = (uint64_t)1 << (rb_width(type) - 1);
    return rb_bits_of(type, deviations * (double)(half_range >> 3)) +
           (rb_has_negatives(type) ? 0 : half_range);
}

/* Any normal exponent, less the top 40 where there are as many as in f32, so that a sum stays
 * finite, and less the lowest `skipped`. */
RB_SHARED uint64_t rb_wide_bits(rb_type type, uint64_t random, uint64_t skipped) {
    const uint64_t choice = rb_random_at(random, 0) >> 32;
    if (!rb_has_negatives(type)) {
        return rb_uniform_bits(type, random) >> (choice * (uint64_t)rb_precision(type) >> 32);
    }
    if (!rb_is_float(type)) {
        const int64_t integer = (int64_t)rb_extended(type, random);
        return (uint64_t)(integer >> (choice * (uint64_t)rb_width(type) >> 32));
    }
    const int fraction_bits = rb_precision(type) - 1;
    const int bias = rb_exponent_bias(type);
    const uint64_t exponents = (uint64_t)(2 * bias - (bias < RB_SINGLE_BIAS ? 0 : 40));
    const uint64_t kept = rb_sign_bit(type) | (((uint64_t)1 << fraction_bits) - 1);
    return (random & kept) | (1 + skipped + (choice * (exponents - skipped) >> 32))
                                 << fraction_bits;
}

/* Nearly all the precision of the float's sums, if its exponent reaches that far. */
RB_SHARED double rb_cancel_scale(rb_type type) {
    const int wanted = rb_width(type) == 64 ? 48 : 22;
    const int bias = rb_exponent_bias(type);
    return (double)((int64_t)1 << (wanted < bias ? wanted : bias));
}

/* Large values that cancel their mirror images, leaving only the small ones among them. */
RB_SHARED uint64_t rb_cancel_bits(const rb_recipe *recipe, int64_t i) {
    const rb_type type = recipe->type;
    const int64_t mirror = recipe->count - 1 - i;
    const uint64_t random = rb_random_at(recipe->seed, (uint64_t)(i < mirror ? i : mirror));
    const uint64_t uniform = rb_uniform_bits(type, random);
    if (i == mirror || random % 8 == 0) {
        return rb_is_float(type) ? uniform : uniform % 8;
    }
    const uint64_t large = rb_is_float(type)
                               ? rb_bits_of(type, rb_real_of(type, uniform) * rb_cancel_scale(type))
                               : uniform;
    return ((random & 8) != 0) == (i < mirror) ? large : rb_negated(type, large);
}

/* Quarters in floats, which shows up a kernel that converts to integers. */
RB_SHARED uint64_t rb_steps_bits(rb_type type, int64_t steps) {
    return rb_bits_of(type, (double)steps * (rb_is_float(type) ? 0.25 : 1));
}

/* How many elements between steps start at `i`. */
RB_SHARED int64_t rb_gap_at(const rb_recipe *recipe, int64_t i) {
    const int64_t to_edge = recipe->count - RB_DENSE_EDGE - i;
    if (recipe->stride == 1 || i < RB_DENSE_EDGE || to_edge <= 0) {
        return 0;
    }
    const int64_t past_step = (i + recipe->stride - recipe->phase) % recipe->stride;
    const int64_t gap = past_step ? recipe->stride - past_step : 0;
    return gap < to_edge ? gap : to_edge;
}

RB_SHARED uint64_t rb_level(const rb_recipe *recipe, uint64_t random) {
    return 1 + ((random >> 32) * recipe->levels >> 32);
}

RB_SHARED uint64_t rb_cluster_bits(const rb_recipe *recipe, uint64_t random) {
    const double distance = (double)rb_level(recipe, random) * recipe->step;
    return rb_bits_of(recipe->type, recipe->center + (random & 1 ? -distance : distance));
}

RB_SHARED uint64_t rb_small_bits(const rb_recipe *recipe, uint64_t random) {
    const uint64_t level = rb_level(recipe, random);
    const uint64_t bits =
        recipe->kind == RB_SUBNORMALS ? level : rb_steps_bits(recipe->type, (int64_t)level);
    const uint64_t other = recipe->both_signs ? rb_negated(recipe->type, bits) : bits;
    return bits ^ ((bits ^ other) & rb_coin_mask(random));
}

/* Neighbours differ in their last bit, so no difference is zero. The type holds each exactly. */
RB_SHARED int64_t rb_running_level(const rb_recipe *recipe, int64_t i) {
    const uint64_t random = rb_random_at(recipe->seed, (uint64_t)i);
    return (int64_t)(random & 0x3e & rb_precision_mask(recipe->type)) | (i & 1);
}

RB_SHARED uint64_t rb_drawn_bits(const rb_recipe *recipe, int64_t i, uint64_t random) {
    const rb_type type = recipe->type;
    switch (recipe->kind) {
    case RB_UNIFORM: return rb_uniform_bits(type, random);
    case RB_SIGNED: return rb_signed_bits(type, random);
    case RB_NORMAL: return rb_normal_bits(type, random);
    case RB_ONES: return rb_bits_of(type, 1);
    case RB_RAMP: return rb_bits_of(type, (double)((uint64_t)i & rb_precision_mask(type)));
    case RB_WIDE: return rb_wide_bits(type, random, recipe->levels);
    case RB_CANCEL: return rb_cancel_bits(recipe, i);
    case RB_SPACED_STEPS:
        return rb_gap_at(recipe, i) ? recipe->fill : rb_small_bits(recipe, random);
    case RB_SUBNORMALS: return rb_small_bits(recipe, random);
    case RB_CLUSTER: return rb_cluster_bits(recipe, random);
    case RB_DIFFERENCES:
        return rb_steps_bits(type, rb_running_level(recipe, i + 1) - rb_running_level(recipe, i));
    default: return recipe->fill;
    }
}

/* A float that becomes zero keeps its sign. */
RB_SHARED uint64_t rb_zeroed_bits(const rb_recipe *recipe, uint64_t bits, uint64_t random) {
    const rb_type type = recipe->type;
    if (rb_random_at(random, 1) < recipe->zero_share) {
        return rb_is_float(type) ? bits & rb_sign_bit(type) : 0;
    }
    return rb_is_zero(type, bits) ? rb_bits_of(type, 1) : bits;
}

RB_SHARED uint64_t rb_recipe_bits(const rb_recipe *recipe, int64_t i) {
    for (int k = 0; k < RB_MAX_PLANTED && k < recipe->planted; k++) {
        if (recipe->planted_at[k] == i) {
            return recipe->planted_bits[k];
        }
    }
    const uint64_t random = rb_random_at(recipe->seed, (uint64_t)i);
    const uint64_t bits = rb_drawn_bits(recipe, i, random);
    return recipe->has_zeros ? rb_zeroed_bits(recipe, bits, random) : bits;
}

/* At least this many equal elements start at `i`, which lets the reference take them at once. */
RB_SHARED int64_t rb_recipe_repeats(const rb_recipe *recipe, int64_t i) {
    int64_t repeats = 1;
    if (recipe->kind == RB_ONES || recipe->kind == RB_CONSTANT) {
        repeats = recipe->count - i;
    } else if (recipe->kind == RB_SPACED_STEPS) {
        repeats = rb_gap_at(recipe, i);
    }
    for (int k = 0; k < RB_MAX_PLANTED && k < recipe->planted; k++) {
        const int64_t distance = recipe->planted_at[k] - i;
        repeats = distance >= 0 && distance < repeats ? distance : repeats;
    }
    return repeats > 1 ? repeats : 1;
}
