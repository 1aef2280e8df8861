// How a scan's prefixes get to memory. L2 is slow to join the parts of a 32-byte sector, above all
// if they come from different blocks, so every store covers whole sectors where it can.
#pragma once

#include <reducebench/device/scan/tile.cuh>

namespace rb::onepass::scans {

// The scan never reads a prefix back, so L2 may drop it first. Only built-in types have that store.
template <class Op>
__device__ __forceinline__ void store_prefix(Results<typename Op::Output> to, int64_t i,
                                             typename Op::State prefix) {
#ifdef __NVCC__ // clang has no __stcs
    if constexpr (is_addition<Op>) {
        __stcs(to.value + i, prefix);
    } else
#endif
    {
        store_result<Op>(to, i, prefix);
    }
}

// The whole block stores `count` neighbouring prefixes, each as finish() leaves it.
template <class Op, class Finish>
__device__ __forceinline__ void store_contiguous(Results<typename Op::Output> to, int64_t first,
                                                 const typename Op::State *prefixes, int count,
                                                 Finish finish) {
    constexpr int batch = 4;
    const int threads = static_cast<int>(blockDim.x);
    const int skew = static_cast<int>(first & (warp_size - 1));
    int i = static_cast<int>(threadIdx.x) - skew;
    if (skew != 0) {
        if (i >= 0 && i < count) {
            store_prefix<Op>(to, first + i, finish(prefixes[i]));
        }
        i += threads;
    }
    // A warp takes `batch` consecutive lines, so that one address serves them all.
    const int whole = (count - (i - static_cast<int>(threadIdx.x))) / (batch * threads);
    int at = i + (batch - 1) * (static_cast<int>(threadIdx.x) - lane_id());
#pragma unroll 2
    for (int step = 0; step < whole; step++, at += batch * threads, i += batch * threads) {
        typename Op::State loaded[batch];
#pragma unroll
        for (int k = 0; k < batch; k++) {
            loaded[k] = prefixes[at + k * warp_size];
        }
#pragma unroll
        for (int k = 0; k < batch; k++) {
            store_prefix<Op>(to, first + at + k * warp_size, finish(loaded[k]));
        }
    }
#pragma unroll 1
    for (; i < count; i += threads) {
        store_prefix<Op>(to, first + i, finish(prefixes[i]));
    }
}

// At each y, a tile stores a range as wide as its strip, shifted back to start on a sector. Returns
// that range's first column in the tile. `first` is the index of column 0 at that y.
__device__ __forceinline__ int aligned_start(int64_t first, const Tile &tile,
                                             const Tiling &tiling) {
    return tile.halo - (static_cast<int>(first) & max(tiling.halo - 1, 0));
}

// The groups of threads take the values of y in turn.
template <class Op>
__device__ __forceinline__ void store_strip(Results<typename Op::Output> to,
                                            const unsigned char *prefixes, const Tile &tile,
                                            const Tiling &tiling, int group, int column) {
    using State = typename Op::State;
    constexpr int batch = 4;
    const int64_t step = tiling.groups * tiling.matrix.width;
#pragma unroll 1
    for (int slot = column; slot < tiling.strip_width && group < tiling.groups;
         slot += static_cast<int>(blockDim.x)) {
        int64_t first = tile.first + group * tiling.matrix.width;
#pragma unroll 1
        for (int y = group; y < tile.height; y += batch * tiling.groups) {
            State loaded[batch];
            int x[batch];
#pragma unroll
            for (int k = 0; k < batch; k++) {
                const int own_y = y + k * tiling.groups;
                x[k] =
                    own_y < tile.height ? aligned_start(first + k * step, tile, tiling) + slot : -1;
                if (static_cast<unsigned>(x[k]) < static_cast<unsigned>(tile.columns)) {
                    loaded[k] =
                        reinterpret_cast<const State *>(prefixes + own_y * tiling.pitch)[x[k]];
                }
            }
#pragma unroll
            for (int k = 0; k < batch; k++, first += step) {
                if (static_cast<unsigned>(x[k]) < static_cast<unsigned>(tile.columns)) {
                    store_prefix<Op>(to, first + x[k], loaded[k]);
                }
            }
        }
    }
}

} // namespace rb::onepass::scans
