// A block's bins in shared memory.
#pragma once

#include <reducebench/device/keyed/plan.cuh>
#include <reducebench/device/keyed/terms.cuh>
#include <reducebench/device/launch.cuh>

namespace rb::onepass::keyed {

// Terms with their bins, which count from the first bin of the block. An element that is to be
// ignored has the bin after the last.
template <class K, int N>
struct Batch {
    unsigned bins[N];
    typename K::Term terms[N];
};

// Atomics on one address take turns. So lanes use different copies of a bin where there is room,
// and otherwise each has a spare cell for the block's commonest bin.
template <class K>
class Table {
    using Term = typename K::Term;
    static constexpr unsigned no_bin = UINT32_MAX;

    unsigned *memory;
    TableLayout layout;
    typename K::Cells cells;
    unsigned bins, results;
    unsigned stride, offset; // this thread's cell of a bin is bin * stride + offset
    unsigned hot = no_bin;

    __device__ __forceinline__ unsigned spare_cell() const {
        return layout.results * layout.copies + lane_id();
    }

    static __device__ __forceinline__ unsigned &votes() {
        __shared__ unsigned count_and_bin;
        return count_and_bin;
    }

    __device__ __forceinline__ void clear() {
#pragma unroll 1
        for (int word = 0; word < layout.words; word++) {
            const unsigned empty = cells.initial(word);
            auto *vectors = reinterpret_cast<uint4 *>(memory + word * layout.plane);
#pragma unroll 1
            for (unsigned i = threadIdx.x; i < layout.plane / 4U; i += blockDim.x) {
                vectors[i] = {empty, empty, empty, empty};
            }
        }
        if (threadIdx.x == 0) {
            votes() = 0;
        }
        hot = no_bin;
    }

    // A sum or a mean is the sum of those of its rounds.
    template <class T>
    static __device__ __forceinline__ void put(T &to, T value, bool is_first) {
        if constexpr (K::Cells::has_rounds && std::is_floating_point_v<T>) {
            value = is_first ? value : to + value;
        } else if constexpr (K::Cells::has_rounds) {
            value.sum = is_first ? value.sum : to.sum + value.sum;
        }
        to = value;
    }

    // A team of lanes combines the copies of a result. Teams begin with different copies, which
    // lie in different banks.
    template <class Take>
    __device__ __forceinline__ void for_each_result(Take take) const {
        const int lanes_log =
            min(team_log(layout.results, static_cast<int>(blockDim.x)), __ffs(layout.copies) - 1);
        const unsigned team = 1 << lanes_log;
        const unsigned copies = layout.copies;
        for (unsigned thread = threadIdx.x; thread - lane_id() < results * team;
             thread += blockDim.x) {
            const unsigned result = min(thread >> lanes_log, results - 1);
            const unsigned first = result * copies / warp_size * team + (thread & (team - 1));
            Term term = K::Part::identity();
#pragma unroll 1
            for (unsigned copy = first; copy < first + copies; copy += team) {
                term = K::Part::combine(term, cells.read(result * copies + (copy & (copies - 1))));
            }
            term = team_reduce<typename K::Part>(term, static_cast<int>(team));
            if (thread == result * team) {
                take(result, term);
            }
        }
    }

  public:
    // Thread t adds to column t % columns, or nothing if it is past the last whole row of threads.
    // See ExactSums for the last two arguments.
    template <class Sample>
    __device__ __forceinline__ Table(unsigned *shared, TableLayout how, unsigned bin_count,
                                     unsigned columns, int terms_log, Sample sample)
        : memory(shared), layout(how), cells(shared, how.plane, how.words, terms_log, sample),
          bins(bin_count), results(bin_count * columns), stride(columns * how.copies),
          offset(threadIdx.x % columns * how.copies + (threadIdx.x / columns & (how.copies - 1))) {
        if ((threadIdx.x / columns + 1) * columns > blockDim.x) {
            bins = 0;
        }
    }

    // Every thread offers one bin, at most once a round. The table must have one column.
    __device__ __forceinline__ void choose_hot(unsigned bin) {
        const unsigned count = __popc(__match_any_sync(full_warp, bin));
        const unsigned best = whole_warp_reduce<Max<unsigned>>(bin < bins ? count << 24 | bin : 0);
        if (lane_id() == 0) {
            atomicMax(&votes(), best);
        }
        __syncthreads();
        hot = votes() & 0xffffff;
    }

    template <int N>
    __device__ __forceinline__ void add(const Batch<K, N> &batch) {
        unsigned cell[N];
        bool live[N];
#pragma unroll
        for (int i = 0; i < N; i++) {
            live[i] = batch.bins[i] < bins;
            cell[i] = batch.bins[i] == hot ? spare_cell() : batch.bins[i] * stride + offset;
        }
        cells.add(cell, live, batch.terms);
    }

    // For a histogram. Since Ampere, lanes that add 1 to one address do so at once. Ignored keys
    // go to the cells after the last bin's, which nothing reads.
    template <int N>
    __device__ __forceinline__ void count(const Batch<K, N> &batch) {
        auto *first = reinterpret_cast<char *>(memory + offset); // bytes save an instruction
#pragma unroll
        for (int i = 0; i < N; i++) {
            atomicAdd(reinterpret_cast<unsigned *>(first + batch.bins[i] * (4 * stride)), 1);
        }
    }

    // Every thread calls this. walk() adds all the block's terms. Result r then goes to
    // partials[place(r)], or with no partials to output[place(r)], unless its place is negative.
    template <class Walk, class Place>
    __device__ __forceinline__ void reduce(Walk walk, Place place, Term *partials,
                                           typename K::Output *output) {
        bool is_first = true;
        do {
            clear();
            __syncthreads();
            walk();
            __syncthreads();
            if (hot != no_bin) {
                if (threadIdx.x < warp_size) {
                    cells.absorb(hot * stride, spare_cell());
                }
                __syncthreads();
            }
            for_each_result([&](unsigned result, Term term) {
                if (const int64_t at = place(result); at >= 0 && partials != nullptr) {
                    put(partials[at], term, is_first);
                } else if (at >= 0) {
                    put(output[at], result_of<K>(term), is_first);
                }
            });
            is_first = false;
        } while (cells.next_round());
    }
};

} // namespace rb::onepass::keyed
