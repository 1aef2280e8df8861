// Where several blocks or threads share a bin, each leaves a Term in scratch, and a later launch
// combines them in a fixed order.
#pragma once

#include <reducebench/device/keyed/terms.cuh>
#include <reducebench/device/keyed/tuning.cuh>

namespace rb::onepass::keyed {

// Work that is cut into equal shares cuts some bins too. A bin's first part is the tail of one
// share, and its other parts are the heads of the next ones. Tail s and head s meet at the cut
// after share s, so a bin has tail `first`, and the heads from `first` to before `last`.
struct alignas(8) Span {
    unsigned first, last; // shares
};

// The terms of a result are *first, and then `count` at `rest`, which are `stride` apart. This
// combines every `team`th of them, from number `member` on.
template <class K>
__device__ __forceinline__ typename K::Whole::State
combine_terms(const typename K::Term *first, const typename K::Term *rest, int64_t stride,
              unsigned count, unsigned member = 0, unsigned team = 1) {
    constexpr int loads = sizeof(typename K::Term) <= 8 ? tuning::combine_loads : 2;
    auto total = K::Whole::identity();
    for (unsigned i = member; i <= count; i += loads * team) {
        typename K::Term terms[loads];
#pragma unroll
        for (int k = 0; k < loads; k++) {
            const unsigned at = i + k * team;
            terms[k] =
                at > count ? K::Part::identity() : *(at == 0 ? first : rest + (at - 1) * stride);
        }
#pragma unroll
        for (int k = 0; k < loads; k++) {
            if (i + k * team <= count) {
                total = K::Whole::combine(total, K::widen(terms[k]));
            }
        }
    }
    return total;
}

} // namespace rb::onepass::keyed
