// The gradients of the weights at a thread's positions, which it sums over its rows in registers.
#pragma once

#include <reducebench/device/normalize/row_chunk.cuh>

namespace rb::onepass::normalizing {

template <class Op>
class PositionSums {
    using R = typename Op::R;
    using State = typename Op::Fold::State;
    static constexpr int width = width_of<Op>;

  public:
    template <int N>
    __device__ __forceinline__ void add(const Op &op, const typename Op::Row &row,
                                        const Term<R> (&terms)[N], int item) {
#pragma unroll
        for (int k = 0; k < N; k++) {
            op.add_gradients(N == 1 ? edge : sums[item][k], row, terms[k]);
        }
    }

    // Writes one row of the partial sums. Teams in one block add theirs up in shared memory first.
    template <class Chunk>
    __device__ __forceinline__ void flush(const Params &p, const Chunk &chunk, int64_t partial,
                                          unsigned team) const {
        const bool is_shared = p.pieces.value == 1;
        R *shared = reinterpret_cast<R *>(tile_memory());
        __pipeline_wait_prior(0);
#pragma unroll
        for (int which = 0; which < Op::Traits::weight_sums; which++) {
            R *to = sums_of<R>(p, which) + partial * p.weights;
            __syncthreads();
            write(which, chunk, is_shared ? shared + team * p.weights : to);
            __syncthreads();
            const int weights = is_shared ? static_cast<int>(p.weights) : 0;
            const int teams =
                static_cast<int>(min(int64_t{p.per_block}, p.units - partial * p.per_block));
            for (unsigned weight = threadIdx.x; weight < weights; weight += blockDim.x) {
                R sum = 0;
#pragma unroll 4
                for (int k = 0; k < teams; k++) {
                    sum += shared[k * weights + weight];
                }
                to[weight] = sum;
            }
        }
    }

  private:
    State sums[tuning::summed_items][width] = {}, edge = {};

    template <class Chunk>
    __device__ __forceinline__ void write(int which, const Chunk &chunk, R *to) const {
        const auto of = [=](const State &sum) { return which == 0 ? sum.along : sum.plain; };
        constexpr int reals = Vector<R>::width;
        const int64_t stride = chunk.position_stride();
#pragma unroll
        for (int i = 0; i < tuning::summed_items; i++) {
#pragma unroll
            for (int j = 0; j < width && i < chunk.count; j += reals) {
                R *at = to + chunk.position(chunk.first + i * chunk.step() + j);
                R values[reals];
                for (int k = 0; k < reals; k++) {
                    values[k] = of(sums[i][j + k]);
                }
                if (stride == 1 && is_vector(at)) {
                    uint4 vector;
                    memcpy(&vector, values, vector_bytes);
                    *reinterpret_cast<uint4 *>(at) = vector;
                } else {
                    for (int k = 0; k < reals; k++) {
                        at[k * stride] = values[k];
                    }
                }
            }
        }
        if (chunk.lane < chunk.edges) {
            to[chunk.position(chunk.edge_element(chunk.lane))] = of(edge);
        }
    }
};

} // namespace rb::onepass::normalizing
