/* Seeded bits that the host and the GPU compute alike. */
#pragma once

#include <stdint.h>

#ifdef __CUDACC__
#define RB_SHARED static inline __host__ __device__
#else
#define RB_SHARED static inline
#endif

/* Output number `index` of the SplitMix64 sequence that starts at `seed`. */
RB_SHARED uint64_t rb_random_at(uint64_t seed, uint64_t index) {
    uint64_t bits = seed + (index + 1) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

RB_SHARED uint64_t rb_random_next(uint64_t *state) {
    *state = rb_random_at(*state, 0);
    return *state;
}
