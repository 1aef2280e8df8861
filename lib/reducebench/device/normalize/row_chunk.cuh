// A thread's share of a row. Its vectors are aligned as the output is. The few elements of a run
// before and after its vectors, the edges, are taken one by one.
#pragma once

#include <reducebench/device/normalize/gradients.cuh>
#include <reducebench/device/normalize/tuning.cuh>

namespace rb::onepass::normalizing {

// One element of each input.
template <class Op>
struct Edge {
    InputOf<Op> elements[2];
};

// Plain rows are whole, contiguous and evenly spaced, and their inputs are aligned as the output.
// Short ones can't afford the arithmetic of any other layout.
template <class Op, bool Plain>
class RowChunk {
    using T = InputOf<Op>;
    using R = Real<T>;
    using Traits = typename Op::Traits;
    static constexpr int width = width_of<Op>;
    static constexpr int weight_arrays = Traits::weights != Weights::position ? 0
                                         : Traits::has_bias                   ? 2
                                                                              : 1;

  public:
    using Index = std::conditional_t<Plain, int, int64_t>; // within a run

    Place segment = {};
    Index first; // element, of the first vector
    int count;   // of vectors
    int edges;   // of the run, if this chunk takes them
    const int lane;

    __device__ __forceinline__ RowChunk(const Op &of, const Params &params, const Place &row,
                                        Index member, bool exists)
        : lane(static_cast<int>(member) & ((1 << params.lanes_log) - 1)), op(of), p(params),
          part(member >> p.lanes_log) {
        if constexpr (!Plain) {
            exists = exists && part < p.chunks;
            if (p.segments.count > 1 && exists) {
                const auto number = static_cast<int64_t>(p.parts.quotient(part));
                part -= number * static_cast<int64_t>(p.parts.value);
                segment = p.segments[number];
            }
        }
        const T *start =
            Traits::emits ? op.output() + row.out + segment.out : op.input(0) + row.in + segment.in;
        const int before = static_cast<int>(reinterpret_cast<uintptr_t>(start) / sizeof(T));
        head = static_cast<int>(min(Index{-before & (p.peel - 1)}, extent()));
        const auto rest = static_cast<std::make_unsigned_t<Index>>(extent() - head);
        const Index vector = (part * p.items << p.lanes_log) + lane;
        const Index steps = ((static_cast<Index>(rest / width) - vector - 1) >> p.lanes_log) + 1;
        first = head + vector * width;
        count = exists ? static_cast<int>(max(Index{0}, min(steps, Index{p.items}))) : 0;
        edges = exists && part == 0 ? head + static_cast<int>(rest % width) : 0;
        part = exists ? part : -1;
    }

    __device__ __forceinline__ int step() const { return width << p.lanes_log; }

    __device__ __forceinline__ int64_t position_stride() const {
        return Plain ? 1 : p.run.stride.position;
    }
    __device__ __forceinline__ int64_t position(Index element) const {
        return segment.position + element * position_stride();
    }
    __device__ __forceinline__ Index edge_element(int edge) const {
        return edge < head ? edge : extent() - edges + edge;
    }
    __device__ __forceinline__ normalization::Origin origin(const Place &row) const {
        return {row.row, row.position + segment.position, p.length};
    }

    __device__ __forceinline__ void fetch(const Copies<Op> &copies, const Place &row) const {
        const bool is_needed = Plain || Traits::emits || p.phase != Phase::emit;
        copies.template fetch<Plain>(op, row.in + segment.in + first * stride(),
                                     {step() * stride(), stride(), is_needed ? count : 0, width});
    }

    // Finds the weights and the biases as vectors: where they are, or in a copy after the inputs'.
    __device__ __forceinline__ void fetch_weights() {
        if constexpr (weight_arrays > 0) {
            const bool is_staged = sums_positions<Op> || p.stages_weights;
            weight_step = is_staged ? static_cast<int>(blockDim.x) : 1 << p.lanes_log;
            uint4 *slots = own_slots(p.items * Traits::inputs * (sums_positions<Op> ? 2 : 1));
#pragma unroll
            for (int k = 0; k < weight_arrays; k++) {
                weights[k] =
                    is_staged ? slots + k * p.items * blockDim.x
                              : reinterpret_cast<const uint4 *>(weight_array(k) + position(first));
            }
#pragma unroll 1
            for (int k = 0; k < weight_arrays && is_staged; k++, slots += p.items * blockDim.x) {
                if (weight_array(k) != nullptr) {
                    copy_vectors(slots, weight_array(k) + position(first),
                                 {step() * position_stride(), position_stride(), count, width});
                } else {
                    fill(slots, Element<T>::narrow(k == 0 ? 1 : 0));
                }
            }
            __pipeline_commit();
        }
    }

    // The thread's first, which is loaded while the copies are in flight.
    __device__ __forceinline__ Edge<Op> load_edge(const Place &row) const {
        return lane < edges ? load_edge(row, lane) : Edge<Op>{};
    }

    // Calls visit(terms, their first element, the number of their vector).
    template <bool ToEmit, class Visit>
    __device__ __forceinline__ void for_each(const Copies<Op> &copies, Edge<Op> edge,
                                             const typename Op::Row &row, const Place &place,
                                             Visit visit) const {
        constexpr bool has_weights = weight_arrays > 0 && (ToEmit || sums_positions<Op>);
        const Index target = target_of(row);
        const auto take_vector = [&](int i) {
            const Index element = first + i * step();
            Term<R> terms[width];
            copies.read(i, terms);
            if constexpr (has_weights) {
                const uint4 weight = weights[0][i * weight_step];
                const uint4 bias = weights[weight_arrays - 1][i * weight_step];
#pragma unroll
                for (int k = 0; k < width; k++) {
                    terms[k].weight = widened<T>(weight, k);
                    terms[k].bias = widened<T>(bias, k);
                }
            }
            if (Traits::has_targets &&
                static_cast<std::make_unsigned_t<Index>>(target - element) < width) {
#pragma unroll
                for (int k = 0; k < width; k++) {
                    terms[k].is_target = static_cast<int>(target - element) == k;
                }
                visit(terms, element, i);
            } else {
                visit(terms, element, i);
            }
        };
        if constexpr (sums_positions<Op>) {
#pragma unroll
            for (int i = 0; i < tuning::summed_items; i++) {
                if (i < count) {
                    take_vector(i);
                }
            }
        } else {
#pragma unroll 2
            for (int i = 0; i < count; i++) {
                take_vector(i);
            }
        }
#pragma unroll 1
        for (int number = lane; number < edges;) {
            const Index element = edge_element(number);
            Term<R> terms[] = {{Element<T>::widen(edge.elements[0]),
                                Element<T>::widen(edge.elements[1]), 1, 0,
                                Traits::has_targets && element == target}};
            number += 1 << p.lanes_log;
            if (!sums_positions<Op> && number < edges) {
                edge = load_edge(place, number);
            }
            if constexpr (has_weights) {
                set_weight(op, position(element), terms[0]);
            }
            visit(terms, element, 0);
        }
    }

    // `sums` are those of the chunk, in its first lane.
    __device__ __forceinline__ void store_channel(const Place &row,
                                                  typename Op::Fold::State sums) const {
        if (lane == 0 && part >= 0) {
            const int64_t partial = segment.sharer * static_cast<int64_t>(p.parts.value) + part;
            store_sums<Op>(p, channel_index(p, partial, row.row, segment.position), sums);
        }
    }

  private:
    const Op &op;
    const Params &p;
    Index part; // of the run, or -1
    int head;   // edges before the vectors
    const uint4 *weights[2] = {};
    int weight_step = 0;

    __device__ __forceinline__ Index extent() const {
        return static_cast<Index>(Plain ? p.length : p.run.extent);
    }
    __device__ __forceinline__ int64_t stride() const { return Plain ? 1 : p.run.stride.in; }

    __device__ __forceinline__ const T *weight_array([[maybe_unused]] int k) const {
        if constexpr (Traits::has_bias) {
            return k == 0 ? op.weight : op.bias;
        } else {
            return op.weight;
        }
    }

    __device__ __forceinline__ void fill(uint4 *slots, T value) const {
#pragma unroll 1
        for (int i = 0; i < count; i++) {
            slots[i * blockDim.x] = gather(&value, 0, 1);
        }
    }

    __device__ __forceinline__ Edge<Op> load_edge(const Place &row, int number) const {
        Edge<Op> edge = {};
        for (int k = 0; k < Traits::inputs; k++) {
            edge.elements[k] = op.input(k)[row.in + segment.in + edge_element(number) * stride()];
        }
        return edge;
    }

    // As an element of the run, or -1.
    __device__ __forceinline__ Index target_of([[maybe_unused]] const typename Op::Row &row) const {
        if constexpr (Traits::has_targets) {
            const int64_t ahead = row.target - segment.position,
                          each = max(position_stride(), int64_t{1});
            const int64_t element = each == 1 ? ahead : ahead % each == 0 ? ahead / each : -1;
            return element >= 0 && element < extent() ? static_cast<Index>(element) : -1;
        } else {
            return -1;
        }
    }
};

} // namespace rb::onepass::normalizing
