// For plain rows of whole vectors that a team's registers hold. It has none of the set-up of
// rows.cuh, which is most of a small call's time, and of a short row's instructions.
#pragma once

#include <reducebench/device/normalize/team.cuh>
#include <reducebench/device/normalize/vectors.cuh>

namespace rb::onepass::normalizing {

template <class Op>
class ShortRow {
    using T = InputOf<Op>;
    using R = Real<T>;
    using Traits = typename Op::Traits;
    using Fold = typename Op::Fold;
    static constexpr int width = width_of<Op>, items = tuning::register_items;
    static constexpr bool has_weights = Traits::weights == Weights::position;
    static constexpr int early_items = has_weights ? 2 : 0; // whose weights are loaded with the row

  public:
    __device__ __forceinline__ ShortRow(const Op &of, const Params &params)
        : op(of), p(params), in_block(p.threads.quotient(threadIdx.x)),
          first(static_cast<int>(threadIdx.x - in_block * p.threads.value) * width),
          step(static_cast<int>(p.threads.value) * width) {}

    __device__ __forceinline__ void run() {
        const int64_t unit = int64_t{gridDim.x - 1 - blockIdx.x} * p.per_block + in_block;
        const bool exists = unit < p.units;
        const Place place = p.kept.strides[0] * (p.first_unit + (exists ? unit : 0));
        end = exists ? static_cast<int>(p.length) : 0;
        grid_dependency_sync();
        for_items([&](int i, int element) {
            for (int k = 0; k < Traits::inputs; k++) {
                vectors[i][k] = load(op.input(k) + place.in + element);
            }
            if (i < early_items) {
                load_weights(i, element);
            }
        });
        row = op.begin({place.row, 0, p.length});
        if constexpr (Traits::folds) {
            auto state = Fold::identity();
            for_terms([&](const auto &terms, int) { state = op.take(state, row, terms); });
            state = team_all_reduce<Fold>(state, p.threads.value, in_block, 0);
            op.finish(row, state, p.reciprocal_length<R>());
            if constexpr (Traits::has_row_outputs) {
                if (exists && first == 0) {
                    op.store(place.row, row, state);
                }
            }
        }
        if constexpr (Traits::emits) {
            for_items([&](int i, int element) {
                if (i >= early_items) {
                    load_weights(i, element);
                }
            });
            for_terms([&](const auto &terms, int element) {
                R values[width];
#pragma unroll
                for (int k = 0; k < width; k++) {
                    values[k] = op.emit(row, terms[k]);
                }
                store_vector(op.output() + place.out + element, values);
            });
        }
    }

  private:
    const Op &op;
    const Params &p;
    const unsigned in_block; // which of the block's teams
    const int first, step;   // elements
    int end = 0;
    typename Op::Row row = {};
    uint4 vectors[items][2] = {}, weights[items][2] = {};

    static __device__ __forceinline__ uint4 load(const T *from) {
        const Vector<T> vector = load_vector(from);
        return {vector.words[0], vector.words[1], vector.words[2], vector.words[3]};
    }

    __device__ __forceinline__ void load_weights([[maybe_unused]] int i,
                                                 [[maybe_unused]] int element) {
        if constexpr (has_weights) {
            weights[i][0] = load(op.weight + element);
            if constexpr (Traits::has_bias) {
                weights[i][1] = load(op.bias + element);
            }
        }
    }

    template <class Visit>
    __device__ __forceinline__ void for_items(Visit visit) const {
#pragma unroll
        for (int i = 0; i < items; i++) {
            if (first + i * step >= end) {
                break;
            }
            visit(i, first + i * step);
        }
    }

    template <class Visit>
    __device__ __forceinline__ void for_terms(Visit visit) const {
        for_items([&](int i, int element) {
            Term<R> terms[width];
#pragma unroll
            for (int k = 0; k < width; k++) {
                terms[k] = {widened<T>(vectors[i][0], k), widened<T>(vectors[i][1], k),
                            widened<T>(weights[i][0], k), widened<T>(weights[i][1], k), false};
                if constexpr (Traits::has_targets) {
                    // A target outside the row makes the outputs NaN, whatever it then matches.
                    terms[k].is_target = static_cast<unsigned>(row.target) - element == unsigned(k);
                }
            }
            visit(terms, element);
        });
    }
};

template <class Op>
__global__ void __launch_bounds__(tuning::max_threads,
                                  resident_row_threads<Op> / tuning::max_threads)
    normalize_short_rows(const __grid_constant__ Op op, const __grid_constant__ Params params) {
    ShortRow<Op>(op, params).run();
}

} // namespace rb::onepass::normalizing
