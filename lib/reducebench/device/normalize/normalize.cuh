// The call for softmax, the norms and cross-entropy.
#pragma once

#include <reducebench/device/normalize/column_plan.cuh>
#include <reducebench/device/normalize/columns.cuh>
#include <reducebench/device/normalize/row_plan.cuh>
#include <reducebench/device/normalize/rows.cuh>
#include <reducebench/device/normalize/short_rows.cuh>
#include <reducebench/device/scratch.cuh>

namespace rb::onepass {
namespace normalizing {

template <class Op>
Sizes sizes_of(const Gpu &gpu) {
    using Traits = typename Op::Traits;
    constexpr bool by_position = Traits::weights == Weights::position;
    Sizes sizes{};
    sizes.element_bytes = sizeof(InputOf<Op>);
    sizes.real_bytes = sizeof(typename Op::R);
    sizes.state_bytes = sizeof(typename Op::Fold::State);
    sizes.row_bytes = sizeof(typename Op::Row);
    sizes.inputs = Traits::inputs;
    sizes.weight_arrays = !by_position ? 0 : Traits::has_bias ? 2 : 1;
    sizes.weight_sums = Traits::weight_sums;
    sizes.weights = Traits::weights;
    sizes.has_positions = Traits::has_targets || by_position;
    sizes.folds = Traits::folds;
    sizes.emits = Traits::emits;
    sizes.row_threads = resident_row_threads<Op>;
    sizes.processors = gpu.processors;
    sizes.shared_bytes = static_cast<int>(gpu.max_shared_bytes);
    sizes.max_cluster = gpu.max_cluster();
    return sizes;
}

inline Plan plan_for(const Layout &layout, const Sizes &sizes, Aligned aligned) {
    if (layout.rows == 0 || layout.length == 0) {
        Plan empty;
        empty.first.params.weights = layout.weights;
        return empty;
    }
    const int inner = ColumnPlanner::count_inner_axes(layout, sizes);
    return inner >= 0 ? ColumnPlanner(layout, sizes, aligned, inner).plan()
                      : RowPlanner(layout, sizes, aligned).plan();
}

// With no output, it is the input that a row's vectors are aligned to.
template <class Op>
const InputOf<Op> *anchor_of(const Op &op) {
    return Op::Traits::emits ? op.output() : op.input(0);
}

template <class Op>
Aligned alignment_of(const Op &op) {
    bool weights = true;
    if constexpr (Op::Traits::weights == Weights::position) {
        weights = op.weight != nullptr && is_vector(op.weight);
        if constexpr (Op::Traits::has_bias) {
            weights = weights && op.bias != nullptr && is_vector(op.bias);
        }
    }
    return !is_vector(anchor_of(op)) ? Aligned::none
           : weights                 ? Aligned::output_and_weights
                                     : Aligned::output;
}

// See RowChunk.
template <class Op>
bool has_plain_rows(const Op &op, const Params &p) {
    const Place &row = p.kept.strides[0], &element = p.run.stride;
    bool is_plain = p.phase == Phase::whole && p.segments.count == 1 && p.kept.outermost == 0 &&
                    p.length < 1 << 30 && element.in == 1 && element.position <= 1 &&
                    (row.in - row.out) % width_of<Op> == 0;
    for (int k = 0; k < Op::Traits::inputs; k++) {
        is_plain &= (uintptr_t(op.input(k)) - uintptr_t(anchor_of(op))) % vector_bytes == 0;
    }
    return is_plain;
}

template <auto Kernel, class Op>
cudaError_t launch_teams(const Op &op, const Launch &launch, cudaStream_t stream) {
    const Params &p = launch.params;
    const bool in_clusters = Op::Traits::folds && p.phase == Phase::whole;
    const Grid grid(static_cast<int>(launch.blocks()),
                    in_clusters ? static_cast<int>(p.pieces.value) : 1);
    return launch_overlapped<Kernel>(grid, launch.block, launch.shared_bytes, stream, op, p);
}

// A block for each row of the split units.
template <auto Kernel, class... Arguments>
cudaError_t launch_between(const Params &p, cudaStream_t stream, const Arguments &...arguments) {
    const auto warps = std::min<int64_t>(divide_up(p.states_of_row, 4 * warp_size),
                                         tuning::max_threads / warp_size);
    return launch_overlapped<Kernel>(static_cast<int>(p.units * p.rows),
                                     static_cast<int>(warps) * warp_size, 0, stream, arguments...,
                                     p);
}

template <class Op>
cudaError_t launch_columns(const Op &op, const Launch &first, [[maybe_unused]] const Launch &second,
                           cudaStream_t stream) {
    if constexpr (Op::Traits::folds) {
        if (first.params.phase == Phase::fold) {
            cudaError_t error = launch_teams<normalize_columns<Op, Phase::fold>>(op, first, stream);
            if (error == cudaSuccess) {
                error = launch_between<finish_columns<Op>>(first.params, stream, op);
            }
            if constexpr (Op::Traits::emits) {
                if (error == cudaSuccess) {
                    error = launch_teams<normalize_columns<Op, Phase::emit>>(op, second, stream);
                }
            }
            return error;
        }
    }
    return launch_teams<normalize_columns<Op, Phase::whole>>(op, first, stream);
}

template <class Op>
cudaError_t launch_rows(const Op &op, const Plan &plan, Launch first, Launch second,
                        cudaStream_t stream) {
    constexpr auto kernel = normalize_rows<Op, false>;
    // The rows of images are seldom plain.
    if constexpr (Op::Traits::weights == Weights::none ||
                  Op::Traits::weights == Weights::position) {
        if (has_plain_rows(op, first.params)) {
            if constexpr (!sums_positions<Op>) {
                if (plan.is_short) {
                    first.shared_bytes = 0;
                    return launch_teams<normalize_short_rows<Op>>(op, first, stream);
                }
            }
            return launch_teams<normalize_rows<Op, true>>(op, first, stream);
        }
    }
    if (first.params.phase == Phase::in_turns) {
        size_t bytes = plan.sums_offset - plan.finished_offset;
        return rb::detail::Unzeroed{first.params.finished, bytes}.with_zeros(
            bytes, stream, [&](void *zeros) {
                first.params.counters = static_cast<unsigned *>(zeros);
                return launch_teams<kernel>(op, first, stream);
            });
    }
    cudaError_t error = launch_teams<kernel>(op, first, stream);
    if (error == cudaSuccess && plan.combines_apart) {
        error = launch_between<combine_states<typename Op::Fold>>(first.params, stream);
        second.params.states = first.params.finished;
    }
    return error == cudaSuccess && plan.is_split ? launch_teams<kernel>(op, second, stream) : error;
}

template <class Op>
cudaError_t launch_all(const Op &op, const Plan &plan, char *scratch,
                       [[maybe_unused]] int processors, cudaStream_t stream) {
    Launch first = plan.first, second = plan.second;
    for (int64_t start = 0; start < plan.units; start += plan.batch) {
        for (Params *p : {&first.params, &second.params}) {
            p->first_unit = start;
            p->units = std::min(plan.units - start, plan.batch);
            p->states = scratch;
            p->finished = scratch + plan.finished_offset;
            p->sums = scratch + plan.sums_offset;
        }
        if (const cudaError_t error = plan.by_columns
                                          ? launch_columns(op, first, second, stream)
                                          : launch_rows(op, plan, first, second, stream)) {
            return error;
        }
    }
    if constexpr (Op::Traits::weight_sums > 0) {
        return launch_weight_gradients(op, first.params, processors, stream);
    } else {
        return cudaSuccess;
    }
}

// Tests describe a smaller GPU, to reach every path with small inputs.
template <class Op>
cudaError_t normalize_on(const Gpu &gpu, void *scratch, size_t &bytes, const Op &op,
                         const Tensor &input, const Tensor &output, cudaStream_t stream) {
    using Traits = typename Op::Traits;
    int64_t groups = 1;
    if (!input.is_valid() || output.rank != input.rank ||
        !std::equal(input.extents, input.extents + input.rank, output.extents)) {
        return cudaErrorInvalidValue;
    }
    if constexpr (Traits::weights == Weights::channel) {
        groups = op.groups;
        if (input.rank < 2 || input.axes != (1U << input.rank) - 2 || groups < 1 ||
            input.extents[1] % groups != 0) {
            return cudaErrorInvalidValue;
        }
    }
    const Sizes sizes = sizes_of<Op>(gpu);
    const Layout layout(input, Traits::emits ? output : input, Traits::weights, sizes.has_positions,
                        groups);
    if (Traits::has_row_outputs && layout.length == 0 && layout.rows > 0) {
        return cudaErrorInvalidValue;
    }
    const Plan plan = plan_for(layout, sizes, alignment_of(op));
    size_t needed = plan.scratch_bytes;
    // The size must do wherever the operands lie, as it may be asked before they exist.
    if (scratch == nullptr) {
        for (const Aligned aligned :
             {Aligned::none, Aligned::output, Aligned::output_and_weights}) {
            needed = std::max(needed, plan_for(layout, sizes, aligned).scratch_bytes);
        }
    }
    return size_or_launch(scratch, bytes, needed, [&] {
        return launch_all(op, plan, static_cast<char *>(scratch), gpu.processors, stream);
    });
}

} // namespace normalizing

// `op` holds the operands. Its inputs for each element lie as `input`, whose axes are the reduced
// ones, and its output as `output`. As in CUB, a call with null scratch only sets `bytes`.
template <class Op>
cudaError_t normalize(void *scratch, size_t &bytes, const Op &op, const Tensor &input,
                      const Tensor &output, cudaStream_t stream = nullptr) {
    Gpu gpu{};
    if (const cudaError_t error = find_gpu<rb::detail::write_zeros<uint64_t>>(gpu)) {
        return error;
    }
    return normalizing::normalize_on(gpu, scratch, bytes, op, input, output, stream);
}

// For an output that lies as the input does.
template <class Op>
cudaError_t normalize(void *scratch, size_t &bytes, const Op &op, const Tensor &shape,
                      cudaStream_t stream = nullptr) {
    return normalize(scratch, bytes, op, shape, shape, stream);
}

} // namespace rb::onepass
