// Wide rows, or any operator. Once the positions are sorted by bin, a thread combines some columns
// of a chunk of the rows in registers. Chunks are equal, so the keys' skew does not matter.
#pragma once

#include <reducebench/device/keyed/sort.cuh>

namespace rb::onepass::keyed {

// The columns that a thread takes with one load, if the pointers and strides allow.
template <class K>
constexpr int gather_vector = std::is_void_v<typename K::Cells>
                                  ? 1
                                  : std::min<int>(vector_bytes / sizeof(typename K::Input),
                                                  std::max<int>(4, 32 / sizeof(typename K::Term)));

// Columns are numbered outer * width + column here.
template <class K>
struct Gathered {
    const Entry *entries;
    Span *spans; // the chunks that share each bin; an empty bin's first is after its last
    typename K::Term *heads, *tails; // [chunks - 1][columns]
    int chunk;
    int64_t chunks;
};

// The result of bin 0 in a column.
__device__ __forceinline__ int64_t first_result(const Keyed &shape, int64_t column) {
    return shape.outer == 1 ? column
                            : column + column / shape.width * (shape.bins - 1) * shape.width;
}

template <class K, int V>
__global__ void __launch_bounds__(tuning::gather_block, tuning::gather_blocks)
    gather_chunks(const typename K::Input *values, typename K::Output *output, Keyed shape,
                  Gathered<K> sorted) {
    using Term = typename K::Term;
    constexpr int Loads = tuning::gather_loads;
    const int64_t columns = shape.outer * shape.width;
    const int64_t chunk = thread_in_grid() / (columns / V);
    const int64_t column = thread_in_grid() * V - chunk * columns;
    const int64_t outer = column / shape.width;
    values += outer * shape.outer_stride + (column - outer * shape.width) * shape.column_stride;
    output += first_result(shape, column);
    grid_dependency_sync();
    if (chunk >= sorted.chunks) {
        return;
    }
    const Entry *entries = sorted.entries + chunk * sorted.chunk;
    const int64_t left = shape.positions - chunk * sorted.chunk;
    const int count = static_cast<int>(min(left, int64_t{sorted.chunk}));
    const auto bins = static_cast<unsigned>(shape.bins);
    unsigned bin = entries[0].bin;
    bool began_before = chunk > 0 && entries[-1].bin == bin;
    const unsigned following = count < left ? entries[count].bin : bins;

    Term terms[V];
    const auto reset = [&] {
        for (Term &term : terms) {
            term = K::Part::identity();
        }
    };
    const auto store = [&](bool goes_on) {
        if (column == 0 && !began_before) {
            sorted.spans[bin].first = static_cast<unsigned>(chunk);
        }
        if (column == 0 && !goes_on) {
            sorted.spans[bin].last = static_cast<unsigned>(chunk);
        }
        const auto put = [&](auto *to, auto convert) {
            Pack<std::remove_pointer_t<decltype(to)>, V> pack;
#pragma unroll
            for (int i = 0; i < V; i++) {
                pack.set(i, convert(terms[i]));
            }
            *reinterpret_cast<decltype(pack) *>(to) = pack;
        };
        if (began_before || goes_on) {
            put((began_before ? sorted.heads - columns : sorted.tails) + chunk * columns + column,
                [](Term term) { return term; });
        } else {
            put(output + bin * shape.width, [](Term term) { return result_of<K>(term); });
        }
    };

    reset();
    // Ignored keys are sorted to the end.
    for (int first = 0; first < count && bin < bins; first += Loads) {
        Entry own[Loads];
        Pack<typename K::Input, V> rows[Loads];
#pragma unroll
        for (int k = 0; k < Loads; k++) {
            own[k] = entries[min(first + k, count - 1)];
        }
#pragma unroll
        for (int k = 0; k < Loads; k++) {
            rows[k] = stream_pack<V>(values + own[k].position * shape.position_stride);
        }
#pragma unroll
        for (int k = 0; k < Loads; k++) {
            if (own[k].bin != bin) {
                store(false);
                reset();
                bin = own[k].bin;
                began_before = false;
            }
            if (first + k < count) {
#pragma unroll
                for (int i = 0; i < V; i++) {
                    terms[i] = K::Part::combine(terms[i], K::lift(rows[k][i], own[k].position));
                }
            }
        }
    }
    if (bin < bins) {
        store(following == bin);
    }
}

constexpr int cut_columns = 128; // that a warp combines at one cut
constexpr int fill_columns = 64; // that a warp fills in an empty bin

// A bin with many parts has as many warps, one at each cut. They then take fewer columns each, with
// more lanes to a column.
template <class K>
__device__ __forceinline__ void combine_at_cut(int64_t cut, int64_t first_column,
                                               typename K::Output *output, const Keyed &shape,
                                               const Gathered<K> &sorted) {
    const int64_t columns = shape.outer * shape.width;
    const Entry *next = sorted.entries + (cut + 1) * sorted.chunk;
    const unsigned bin = next->bin;
    if (next[-1].bin != bin || bin >= shape.bins) {
        return;
    }
    const Span span = sorted.spans[bin];
    const unsigned cuts = span.last - span.first;
    const typename K::Term *tails = sorted.tails + span.first * columns;
    const typename K::Term *heads = sorted.heads + span.first * columns;
    output += bin * shape.width;
    if (cuts == 1) {
        typename K::Term terms[2][cut_columns / warp_size];
#pragma unroll
        for (int i = 0; i < cut_columns / warp_size; i++) {
            const int64_t column = min(first_column + i * warp_size + lane_id(), columns - 1);
            terms[0][i] = tails[column];
            terms[1][i] = heads[column];
        }
#pragma unroll
        for (int i = 0; i < cut_columns / warp_size; i++) {
            if (const int64_t column = first_column + i * warp_size + lane_id(); column < columns) {
                output[first_result(shape, column)] =
                    K::finish(K::Whole::combine(K::widen(terms[0][i]), K::widen(terms[1][i])));
            }
        }
        return;
    }
    const int lanes_log = min(5, max(0, 29 - __clz(static_cast<int>(cuts))));
    const int team = 1 << lanes_log;
    const int at_once = warp_size >> lanes_log;
    const int64_t end = min(columns, first_column + cut_columns);
    for (int64_t first = first_column + (cut - span.first) * at_once; first < end;
         first += int64_t{cuts} * at_once) {
        const int64_t column = min(first + (lane_id() >> lanes_log), end - 1);
        const auto total =
            team_reduce<typename K::Whole>(combine_terms<K>(tails + column, heads + column, columns,
                                                            cuts, lane_id() & (team - 1), team),
                                           team);
        if (lane_id() == (column - first) * team) {
            output[first_result(shape, column)] = K::finish(total);
        }
    }
}

// A warp takes some columns of 32 rows of results, with a team of 2^lanes_log lanes for each row.
template <class K>
__device__ __forceinline__ void fill_empty_bins(int64_t first_row, int64_t first_column,
                                                typename K::Output *output, const Keyed &shape,
                                                const Span *spans, int lanes_log) {
    const int64_t row = first_row + lane_id();
    const Span span =
        row < shape.outer * shape.bins ? spans[shape.outer == 1 ? row : row % shape.bins] : Span{};
    const unsigned empties = __ballot_sync(full_warp, span.first > span.last);
    const int count = static_cast<int>(min(shape.width - first_column, int64_t{fill_columns}));
    const auto empty = K::finish(K::Whole::identity());
    for (int r = lane_id() >> lanes_log; r < warp_size && empties >> r != 0;
         r += warp_size >> lanes_log) {
        typename K::Output *to = output + (first_row + r) * shape.width + first_column;
        for (int i = lane_id() % (1 << lanes_log); (empties >> r & 1) != 0 && i < count;
             i += 1 << lanes_log) {
            to[i] = empty;
        }
    }
}

// The first `cut_blocks` blocks combine the bins that chunks share, and the others fill the empty
// bins. Neighbouring cuts go to different blocks, since those of a long bin have the most to do.
template <class K>
__global__ void __launch_bounds__(tuning::gather_block, tuning::gather_blocks)
    finish_bins(typename K::Output *output, Keyed shape, Gathered<K> sorted, unsigned cut_blocks,
                int fill_log) {
    const bool combines = blockIdx.x < cut_blocks;
    const int64_t warp = combines
                             ? int64_t{threadIdx.x / warp_size} * cut_blocks + blockIdx.x
                             : (thread_in_grid() - int64_t{cut_blocks} * blockDim.x) / warp_size;
    const int64_t tiles = combines ? (shape.outer * shape.width + cut_columns - 1) / cut_columns
                                   : (shape.width + fill_columns - 1) / fill_columns;
    const int64_t index = warp / tiles;
    const int64_t tile = warp - index * tiles;
    grid_dependency_sync();
    if (!combines) {
        fill_empty_bins<K>(index * warp_size, tile * fill_columns, output, shape, sorted.spans,
                           fill_log);
    } else if (index < sorted.chunks - 1) {
        combine_at_cut(index, tile * cut_columns, output, shape, sorted);
    }
}

template <class K, class Key>
cudaError_t launch_gather(char *scratch, const typename K::Input *values, const Key *keys,
                          typename K::Output *output, const Keyed &shape, const GatherPlan &plan,
                          int processors, cudaStream_t stream) {
    constexpr int V = gather_vector<K>;
    constexpr int block = tuning::gather_block;
    const Gathered<K> sorted = {reinterpret_cast<const Entry *>(scratch + plan.entries[0]),
                                reinterpret_cast<Span *>(scratch + plan.spans),
                                reinterpret_cast<typename K::Term *>(scratch + plan.heads),
                                reinterpret_cast<typename K::Term *>(scratch + plan.tails),
                                plan.chunk,
                                plan.chunks};
    if (const cudaError_t error = launch_sort(scratch, keys, shape, plan, processors, stream)) {
        return error;
    }
    const int64_t columns = shape.outer * shape.width;
    const bool has_vectors = shape.column_stride == 1 && shape.width % V == 0 &&
                             shape.position_stride % V == 0 && shape.outer_stride % V == 0 &&
                             is_packed<V>(values) && is_packed<V>(output);
    if (const cudaError_t error = has_vectors ? launch_overlapped<gather_chunks<K, V>>(
                                                    grid_for(plan.chunks * columns / V, block),
                                                    block, 0, stream, values, output, shape, sorted)
                                              : launch_overlapped<gather_chunks<K, 1>>(
                                                    grid_for(plan.chunks * columns, block), block,
                                                    0, stream, values, output, shape, sorted)) {
        return error;
    }
    const int cut_blocks =
        grid_for((plan.chunks - 1) * divide_up(columns, cut_columns), block / warp_size);
    const int fill_log = log2_up(std::min<int64_t>(shape.width, warp_size));
    const int64_t fill_warps =
        divide_up(shape.outer * shape.bins, warp_size) * divide_up(shape.width, fill_columns);
    return launch_overlapped<finish_bins<K>>(cut_blocks + grid_for(fill_warps, block / warp_size),
                                             block, 0, stream, output, shape, sorted,
                                             static_cast<unsigned>(cut_blocks), fill_log);
}

} // namespace rb::onepass::keyed
